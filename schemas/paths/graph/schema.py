"""The `graph` problem type."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, within
from engine.paths.domains.graph.graph import EdgeTable, Graph, GraphIndex
from engine.paths.domains.graph.names import IntegerKeys, NodeNames, quote_id
from engine.paths.domains.graph.problem import GraphProblem
from engine.paths.domains.graph.query import MapPoint
from schemas import base, values
from schemas.base import array_of
from schemas.paths.graph.dimacs import read_dimacs
from schemas.paths.graph.edge_names import read_edge_names
from schemas.paths.graph.network import ADJACENCY, EDGES, NODES, NUMBER, GraphInput, read_network
from schemas.paths.graph.nodes import NODE, NodeList, find_key, find_node
from schemas.paths.graph.numbers import read_number
from schemas.paths.graph.query import (
    MOST_CHANGES,
    MOST_TABLE_PLACES,
    MOST_VIA,
    PLACE,
    PLACE_FIELDS,
    QUERY_FIELDS,
    REPLACED,
    check_complete,
    find_query,
    list_of,
    read_edge_name,
    read_edge_weight,
    read_place,
)
from schemas.paths.graph.weights import read_weights
from schemas.paths.results import path_result_fields, road_result_fields
from schemas.problem_schema import IndexedSchema
from schemas.refusals import pointer

STRAIGHT_LINES = ("euclidean", "haversine")
GEOGRAPHIC_CRS = re.compile(r"\b(4326|CRS84|longlat)\b", re.IGNORECASE)
PLACES = array_of(PLACE)
HEURISTIC = {
    "anyOf": [{"type": "string", "enum": list(STRAIGHT_LINES)}, {"type": "object", "additionalProperties": NUMBER}]
}


def _read_heuristic(value: Any) -> Any:
    if not isinstance(value, dict | str):
        raise Invalid(f'Expected a table such as {{"A": 10.4}}, "euclidean" or "haversine", not {quote(value)}.')
    return value if isinstance(value, dict) else values.choice(value, STRAIGHT_LINES)


class GraphSchema(IndexedSchema):
    """The cheapest way through a network. NetworkX's `node_link_data` and `adjacency_data` work as they are."""

    kind = "graph"
    interface = "Space"
    index_type, whole_type = GraphIndex, Graph
    query_fields = QUERY_FIELDS
    result_fields = path_result_fields(NODE) | road_result_fields(NODE)

    edges = base.Field("Rows [from, to, weight], objects or columns. If none has a weight, each is 1.", EDGES)
    links = base.Field("NetworkX's older name for `edges`.", EDGES)
    adjacency = base.Field("Each node's neighbours, with or without weights.", ADJACENCY)
    dimacs = base.text("The text of a DIMACS `.gr` file.")
    directed = base.boolean("Default false for `edges`, true for `adjacency` and `dimacs`.")
    weight = base.text("The attribute that holds an edge's weight; null to count each edge as 1.", nullable=True)
    oneway = base.text(
        "The attribute that marks an edge forward only (true, `yes`, 1) or backward only (-1).", nullable=True
    )
    reverse_weight = base.text(
        "The attribute that holds an edge's weight backward: negative or null if that way is closed.", nullable=True
    )
    nodes = base.Field("Ids, objects {id, x, y} or columns of them.", NODES, NodeList)
    heuristic = base.Field("Estimates by node (0 if missing), or a distance by x and y.", HEURISTIC, _read_heuristic)
    coordinates = base.choice(
        "What x and y are. Default: `degrees` with the haversine heuristic or a `crs` of EPSG:4326 in `graph`.",
        ("degrees", "planar"),
    )
    start = base.Field("The node to start from, or {x, y} for the nearest one.", PLACE, read_place)
    goal = base.Field("The node to reach.", PLACE, read_place)
    goals = base.Field(
        "Several goals, of which the cheapest to reach wins.", PLACES, list_of(read_place, "goal", 1, math.inf)
    )
    via = base.Field("Nodes to pass, in order.", PLACES, list_of(read_place, "node", 0, MOST_VIA))
    sources = base.Field(
        "Instead of a start and a goal: the rows of a table of costs.",
        PLACES,
        list_of(read_place, "source", 1, MOST_TABLE_PLACES),
    )
    targets = base.Field(
        "The table's columns. Default: the sources.", PLACES, list_of(read_place, "target", 1, MOST_TABLE_PLACES)
    )
    within = base.number("Instead of a goal: list the nodes that cost at most this much to reach.", 0)
    closed = base.Field(
        "Edges to leave out of this query, by `id` or else by their place from 0.",
        array_of(NODE),
        list_of(read_edge_name, "edge", 0, MOST_CHANGES),
    )
    weights = base.Field(
        "Pairs [edge, weight] for this query.",
        array_of(array_of({}, 2)),
        list_of(read_edge_weight, "weight", 0, MOST_CHANGES),
    )
    multigraph = base.boolean("Written by NetworkX. Parallel edges are always allowed.")
    graph = base.Field("Written by NetworkX: the graph's own attributes, of which only `crs` is used.", {})

    def build(self, fields: dict[str, Any]) -> Graph:
        network = read_network(fields, read_dimacs)
        names, nodes, listed, ends = network.names, network.nodes, network.listed, (network.sources, network.targets)
        directed = fields.get("directed", network.form in ("adjacency", "dimacs"))
        with within(network.form):
            weights = read_weights(network.edges, ends, fields, directed)
        with within("nodes"):
            nodes.check_distinct(listed, names)

        heuristic, table = fields.get("heuristic"), None
        if isinstance(heuristic, dict):
            with within("heuristic"):
                table = _read_table(heuristic, names)
        straight_line = heuristic if isinstance(heuristic, str) else None
        with within("nodes"):
            coordinates, why_no_places = _read_geometry(network, fields, straight_line)
        edge_names = read_edge_names(network, directed)
        edges = EdgeTable(*ends, weights.forward, weights.backward, directed)
        index = GraphIndex(
            names,
            network.integer_keys,
            consistent_goals=table == 0 if table is not None and edges.is_consistent(table) else None,
            has_straight_line=straight_line is not None,
            long_integers=edges.has_long_integers(),
            large_integers=weights.large_integers,
            warnings=network.warnings + weights.warnings,
            in_degrees=_is_in_degrees(fields),
            why_no_places=why_no_places,
            edge_count=len(network.edges),
            edge_ids=edge_names.ids,
            why_no_edge_names=edge_names.why_none,
        )
        return Graph(index, edges, table, straight_line, coordinates, edge_names.groups)

    def pose_by_index(self, index: GraphIndex, load: Callable[[], Graph], query: dict[str, Any]) -> GraphProblem:
        check_complete(query)
        found = find_query(index, query)
        return GraphProblem(index, load, found, _names_for(index, query))

    def merge_queries(self, stored: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
        replaced = {other for name in sent for other in REPLACED.get(name, ())}
        return {name: value for name, value in stored.items() if name not in replaced} | sent

    def check_stored_query(self, built: Graph, query: dict[str, Any]) -> None:
        find_query(built.index, query)


def _names_for(index: GraphIndex, query: Mapping[str, Any]) -> NodeNames:
    """A query that calls a key by its integer gets integers back."""
    names, keys = index.names, index.integer_keys
    if keys is None:
        return names
    listed = [
        query[field] if isinstance(query[field], list) else [query[field]] for field in PLACE_FIELDS if field in query
    ]
    ids = [place for places in listed for place in places if not isinstance(place, MapPoint)]
    sent = {find_node(names, name, keys): name for name in ids}
    calls_by_integer = any(keys[node] and isinstance(name, int) for node, name in sent.items())
    return IntegerKeys(names, keys, sent) if calls_by_integer else names


def _read_table(estimates: dict[str, Any], names: NodeNames) -> NDArray[np.float64]:
    table = np.zeros(len(names))
    for key, estimate in estimates.items():
        try:
            table[find_key(names, key)] = read_number(estimate, 0) + 0.0
        except Invalid as error:
            error.move_below(key)
            raise
    return table


def _is_in_degrees(fields: Mapping[str, Any]) -> bool:
    if "coordinates" in fields:
        return bool(fields["coordinates"] == "degrees")
    attributes = fields.get("graph")
    crs = attributes.get("crs") if isinstance(attributes, dict) else None
    return fields.get("heuristic") == "haversine" or (isinstance(crs, str) and GEOGRAPHIC_CRS.search(crs) is not None)


def _read_coordinates(network: GraphInput, in_degrees: bool, user: str) -> NDArray[np.float64]:
    """`user` is what needs them, for the start of a message."""
    names, listed = network.names, network.listed
    if len(listed) < len(names):
        missing = names.name(np.setdiff1d(np.arange(len(names)), listed)[0])
        raise Invalid(f"{user} needs every node here with its x and y. {quote_id(missing)} is missing.")
    limits = (360, 90) if in_degrees else (values.LARGEST_NUMBER,) * 2
    coordinates = np.empty((len(names), 2))
    for column, axis in enumerate("xy"):
        coordinates[listed, column] = network.nodes.coordinate(axis, limits[column], user)
    return coordinates


def _read_geometry(
    network: GraphInput, fields: Mapping[str, Any], straight_line: str | None
) -> tuple[NDArray[np.float64] | None, str | None]:
    """Return the coordinates, or why there are none. That is an error only if a field calls for them."""
    if straight_line or "coordinates" in fields:
        user = f"The {straight_line} heuristic" if straight_line else "The field `coordinates`"
        coordinates = _read_coordinates(
            network, straight_line == "haversine" or fields.get("coordinates") == "degrees", user
        )
    elif not len(network.listed):
        return None, 'The graph has no "nodes" with coordinates.'
    else:
        try:
            coordinates = _read_coordinates(network, _is_in_degrees(fields), "That")
        except Invalid as error:
            return None, f"At /nodes{pointer(error.findings[0][0])}: {error}"
    return coordinates, None if len(network.sources) else "The graph has no edges."
