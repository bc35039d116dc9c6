"""The `graph` problem type."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, within
from engine.paths.domains.graph.graph import EdgeTable, Graph, GraphIndex
from engine.paths.domains.graph.names import IntegerKeys, NodeId, NodeNames, quote_id
from engine.paths.domains.graph.problem import GraphProblem
from schemas import base, values
from schemas.base import array_of
from schemas.paths.graph.dimacs import read_dimacs
from schemas.paths.graph.network import ADJACENCY, EDGES, NODES, NUMBER, read_network
from schemas.paths.graph.nodes import NODE, NodeList, find_key, find_node, read_id
from schemas.paths.graph.numbers import read_number
from schemas.paths.graph.weights import read_weights
from schemas.paths.results import path_result_fields
from schemas.problem_schema import IndexedSchema

STRAIGHT_LINES = ("euclidean", "haversine")
HEURISTIC = {
    "anyOf": [{"type": "string", "enum": list(STRAIGHT_LINES)}, {"type": "object", "additionalProperties": NUMBER}]
}


def _read_goals(value: Any) -> list[NodeId]:
    if not values.sequence(value):
        raise Invalid("List at least one goal.")
    return values.each(value, read_id)


def _read_heuristic(value: Any) -> Any:
    if not isinstance(value, dict | str):
        raise Invalid(f'Expected a table such as {{"A": 10.4}}, "euclidean" or "haversine", not {quote(value)}.')
    return value if isinstance(value, dict) else values.choice(value, STRAIGHT_LINES)


class GraphSchema(IndexedSchema):
    """The cheapest way through a network. NetworkX's `node_link_data` and `adjacency_data` work as they are."""

    kind = "graph"
    interface = "Space"
    index_type, whole_type = GraphIndex, Graph
    query_fields = ("start", "goal", "goals")
    result_fields = path_result_fields(NODE)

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
    start = base.Field("The node to start from.", NODE, read_id, required=True)
    goal = base.Field("The node to reach.", NODE, read_id)
    goals = base.Field("Several goals, of which the cheapest to reach wins.", array_of(NODE), _read_goals)
    multigraph = base.boolean("Written by NetworkX. Parallel edges are always allowed.")
    graph = base.Field("Written by NetworkX: the graph's own attributes, which are not used.", {})

    def build(self, fields: dict[str, Any]) -> Graph:
        network = read_network(fields, read_dimacs)
        names, nodes, listed, ends = network.names, network.nodes, network.listed, (network.sources, network.targets)
        directed = fields.get("directed", network.form in ("adjacency", "dimacs"))
        with within(network.form):
            weights = read_weights(network.edges, ends, fields, directed)
        with within("nodes"):
            nodes.check_distinct(listed, names)

        heuristic, table, points = fields.get("heuristic"), None, None
        if isinstance(heuristic, dict):
            with within("heuristic"):
                table = _read_table(heuristic, names)
        elif heuristic:
            with within("nodes"):
                points = _read_points(heuristic, nodes, listed, names)
        edges = EdgeTable(*ends, weights.forward, weights.backward, directed)
        index = GraphIndex(
            names,
            network.integer_keys,
            consistent_goals=table == 0 if table is not None and edges.is_consistent(table) else None,
            has_straight_line=points is not None,
            long_integers=edges.has_long_integers(),
            large_integers=weights.large_integers,
            warnings=network.warnings + weights.warnings,
        )
        return Graph(index, edges, table, points)

    def pose_by_index(self, index: GraphIndex, load: Callable[[], Graph], query: dict[str, Any]) -> GraphProblem:
        if "goal" not in query and "goals" not in query:
            raise Invalid("A graph needs a goal, or goals.", "goal")
        found = _find_ends(index, query)
        nodes = [found["start"], *(found["goals"] if "goals" in found else [found["goal"]])]
        sent = dict(zip(nodes, [query["start"], *(query.get("goals") or [query["goal"]])], strict=True))
        names, keys = index.names, index.integer_keys
        if keys is not None and any(keys[node] and isinstance(name, int) for node, name in sent.items()):
            names = IntegerKeys(names, keys, sent)
        return GraphProblem(index, load, nodes[0], nodes[1:], names)

    def merge_queries(self, stored: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
        replaced = ("goal", "goals") if "goal" in sent or "goals" in sent else ()
        return {name: value for name, value in stored.items() if name not in replaced} | sent

    def check_stored_query(self, built: Graph, query: dict[str, Any]) -> None:
        _find_ends(built.index, query)


def _find_ends(index: GraphIndex, query: Mapping[str, Any]) -> dict[str, Any]:
    def find(name: NodeId) -> int:
        return find_node(index.names, name, index.integer_keys)

    if "goal" in query:
        base.one_of(query, "goal", "goals")
    found: dict[str, Any] = {}
    for field, sent in query.items():
        with within(field):
            found[field] = values.each(sent, find) if field == "goals" else find(sent)
    return found


def _read_table(estimates: dict[str, Any], names: NodeNames) -> NDArray[np.float64]:
    table = np.zeros(len(names))
    for key, estimate in estimates.items():
        try:
            table[find_key(names, key)] = read_number(estimate, 0) + 0.0
        except Invalid as error:
            error.move_below(key)
            raise
    return table


def _read_points(heuristic: str, nodes: NodeList, listed: NDArray[np.int32], names: NodeNames) -> NDArray[np.float64]:
    if len(listed) < len(names):
        missing = names.name(np.setdiff1d(np.arange(len(names)), listed)[0])
        raise Invalid(
            f"The {heuristic} heuristic needs every node here with its x and y. {quote_id(missing)} is missing."
        )
    if heuristic == "euclidean":
        axes = [nodes.coordinate(axis, values.LARGEST_NUMBER) for axis in "xy"]
    else:
        longitude, latitude = np.radians(nodes.coordinate("x", 360)), np.radians(nodes.coordinate("y", 90))
        axes = [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    points = np.empty((len(names), len(axes)))
    points[listed] = np.column_stack(axes)
    return points
