"""The `graph` problem type."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, within
from engine.paths.domains.graph import Graph, GraphProblem, Names, NodeId
from schemas import base, values
from schemas.base import array_of
from schemas.paths.dimacs import read_dimacs
from schemas.paths.edges import Edges, Weighting, read_adjacency, read_edges
from schemas.paths.nodes import NODE, Ids, NodeList, find_key, find_node, number_nodes, read_id
from schemas.paths.results import path_result_fields
from schemas.problem_schema import ProblemSchema

STRAIGHT_LINES = ("euclidean", "haversine")
EDGE_FORMS = ("edges", "links", "adjacency", "dimacs")

NUMBER = {"type": "number"}
WEIGHT = {"type": "number", "minimum": 0}


def _object(required: list[str], **properties: base.JsonSchema) -> base.JsonSchema:
    return {"type": "object", "properties": properties, "required": required}


EDGES = {
    "anyOf": [
        array_of({"type": "array", "prefixItems": [NODE, NODE, WEIGHT], "minItems": 2, "maxItems": 3}),
        array_of(_object(["source", "target"], source=NODE, target=NODE, weight=WEIGHT)),
        _object(["source", "target"], source=array_of(NODE), target=array_of(NODE), weight=array_of(WEIGHT)),
    ]
}
NEIGHBOURS = {"anyOf": [{"type": "object", "additionalProperties": {"anyOf": [WEIGHT, _object([])]}}, array_of(NODE)]}
NODES = {
    "anyOf": [
        array_of({"anyOf": [NODE, _object(["id"], id=NODE, x=NUMBER, y=NUMBER)]}),
        _object(["id"], id=array_of(NODE), x=array_of(NUMBER), y=array_of(NUMBER)),
    ]
}
HEURISTIC = {
    "anyOf": [{"type": "string", "enum": list(STRAIGHT_LINES)}, {"type": "object", "additionalProperties": WEIGHT}]
}


def _read_goals(value: Any) -> list[NodeId]:
    if not values.sequence(value):
        raise Invalid("List at least one goal.")
    return values.each(value, read_id)


def _read_heuristic(value: Any) -> Any:
    if not isinstance(value, dict | str):
        raise Invalid(f'Expected a table such as {{"A": 10.4}}, "euclidean" or "haversine", not {quote(value)}.')
    return value if isinstance(value, dict) else values.choice(value, STRAIGHT_LINES)


class GraphSchema(ProblemSchema):
    """The cheapest way through a network. The output of NetworkX's `node_link_data` works as it is."""

    kind = "graph"
    query_fields = ("start", "goal", "goals")
    result_fields = path_result_fields(NODE)

    edges = base.Field("Rows [from, to, weight], objects or columns. If none has a weight, each is 1.", EDGES)
    links = base.Field("NetworkX's older name for `edges`.", EDGES)
    adjacency = base.Field(
        "Each node's neighbours, with or without weights.",
        {"type": "object", "additionalProperties": NEIGHBOURS},
        values.mapping,
    )
    dimacs = base.text("The text of a DIMACS `.gr` file.")
    directed = base.boolean("Default false for `edges`, true for `adjacency` and `dimacs`.")
    weight = base.text("The attribute that holds an edge's weight; null to count each edge as 1.", nullable=True)
    nodes = base.Field("Ids, objects {id, x, y} or columns of them.", NODES, NodeList)
    heuristic = base.Field("Estimates by node (0 if missing), or a distance by x and y.", HEURISTIC, _read_heuristic)
    start = base.Field("The node to start from.", NODE, read_id, required=True)
    goal = base.Field("The node to reach.", NODE, read_id)
    goals = base.Field("Several goals, of which the cheapest to reach wins.", array_of(NODE), _read_goals)
    multigraph = base.boolean("Written by NetworkX. Parallel edges are always allowed.")
    graph = base.Field("Written by NetworkX: the graph's own attributes, which are not used.", {})

    def build(self, fields: dict[str, Any]) -> Graph:
        form = base.one_of(fields, *EDGE_FORMS)
        nodes: NodeList = fields.get("nodes") or NodeList([])
        with within(form):
            edges, implied = _read_form(form, fields, nodes.ids)
        names, (listed, _, sources, targets) = number_nodes(nodes.ids, implied, edges.sources, edges.targets)
        with within("nodes"):
            nodes.check_distinct(listed, names)

        heuristic, table, points = fields.get("heuristic"), None, None
        if isinstance(heuristic, dict):
            with within("heuristic"):
                table = _read_table(heuristic, names)
        elif heuristic:
            with within("nodes"):
                points = _read_points(heuristic, nodes, listed, names)
        directed = fields.get("directed", form in ("adjacency", "dimacs"))
        return Graph(names, sources, targets, edges.weights, directed, table, points)

    def pose(self, built: Graph, query: dict[str, Any]) -> GraphProblem:
        if "goal" not in query and "goals" not in query:
            raise Invalid("A graph needs a goal, or goals.", "goal")
        found = _find_ends(built.names, query)
        return GraphProblem(built, found["start"], found["goals"] if "goals" in found else [found["goal"]])

    def merge_queries(self, stored: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
        replaced = ("goal", "goals") if "goal" in sent or "goals" in sent else ()
        return {name: value for name, value in stored.items() if name not in replaced} | sent

    def check_stored_query(self, built: Graph, query: dict[str, Any]) -> None:
        _find_ends(built.names, query)


def _read_form(form: str, fields: dict[str, Any], listed: Ids) -> tuple[Edges, Ids]:
    """Return the edges, and any nodes that the form declares beside them."""
    weighting = Weighting(fields.get("weight", "weight"), named="weight" in fields)
    if form == "adjacency":
        return read_adjacency(fields[form], weighting, listed)
    if form == "dimacs":
        edges, declared = read_dimacs(fields[form])
        if weighting.attribute is None:
            edges.weights[:] = 1
        return edges, declared
    return read_edges(fields[form], weighting), np.empty(0, np.int64)


def _find_ends(names: Names, query: Mapping[str, Any]) -> dict[str, Any]:
    if "goal" in query:
        base.one_of(query, "goal", "goals")
    found: dict[str, Any] = {}
    for field, sent in query.items():
        with within(field):
            found[field] = (
                values.each(sent, lambda name: find_node(names, name)) if field == "goals" else find_node(names, sent)
            )
    return found


def _read_table(estimates: dict[str, Any], names: Names) -> NDArray[np.float64]:
    table = np.zeros(len(names))
    for key, estimate in estimates.items():
        try:
            table[find_key(names, key)] = values.number(estimate, 0) + 0.0
        except Invalid as error:
            error.move_below(key)
            raise
    return table


def _read_points(heuristic: str, nodes: NodeList, listed: NDArray[np.int32], names: Names) -> NDArray[np.float64]:
    if len(listed) < len(names):
        missing = names.name(np.setdiff1d(np.arange(len(names)), listed)[0])
        raise Invalid(f"The {heuristic} heuristic needs every node here with its x and y. {quote(missing)} is missing.")
    if heuristic == "euclidean":
        axes = [nodes.coordinate(axis, values.LARGEST_NUMBER) for axis in "xy"]
    else:
        longitude, latitude = np.radians(nodes.coordinate("x", 360)), np.radians(nodes.coordinate("y", 90))
        axes = [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    points = np.empty((len(names), len(axes)))
    points[listed] = np.column_stack(axes)
    return points
