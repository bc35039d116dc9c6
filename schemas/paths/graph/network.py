"""The nodes and edges of a graph, in whichever form they came. Paths and colouring both read theirs here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import within
from engine.paths.domains.graph.names import NodeNames, quote_id
from schemas import base
from schemas.base import array_of
from schemas.paths.graph.adjacency import read_adjacency
from schemas.paths.graph.edges import Edges, read_edges
from schemas.paths.graph.nodes import NODE, Ids, NodeList, number_nodes

FORMS = ("edges", "links", "adjacency", "dimacs")

NUMBER = {"type": ["number", "string"]}
WEIGHT = {"type": ["number", "string", "null"]}


def _object(required: list[str], **properties: base.JsonSchema) -> base.JsonSchema:
    return {"type": "object", "properties": properties, "required": required}


ROW = {"type": "array", "items": {}, "minItems": 2, "maxItems": 4}
EDGES = {
    "anyOf": [
        array_of(ROW),
        array_of(_object(["source", "target"], source=NODE, target=NODE, weight=WEIGHT)),
        _object(["source", "target"], source=array_of(NODE), target=array_of(NODE), weight=array_of(WEIGHT)),
    ]
}
ADJACENCY = {"anyOf": [{"type": "object", "additionalProperties": True}, array_of(array_of({}))]}
NODES = {
    "anyOf": [
        array_of({"anyOf": [NODE, _object(["id"], id=NODE, x=NUMBER, y=NUMBER)]}),
        _object(["id"], id=array_of(NODE), x=array_of(NUMBER), y=array_of(NUMBER)),
    ]
}


@dataclass(frozen=True)
class GraphInput:
    """`listed`, `sources` and `targets` are node numbers. `integer_keys` marks the keys that may stand for integers."""

    form: str
    names: NodeNames
    nodes: NodeList
    edges: Edges
    listed: NDArray[np.int32]
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    integer_keys: NDArray[np.bool_] | None
    warnings: list[str]


def read_network(fields: Mapping[str, Any], read_dimacs: Callable[[str], tuple[Edges, Ids]]) -> GraphInput:
    form = base.one_of(fields, *FORMS)
    nodes: NodeList = fields.get("nodes") or NodeList([])
    keys: list[str] = []
    with within(form):
        if form == "adjacency":
            edges, declared, keys = read_adjacency(fields[form], nodes.ids, fields.get("multigraph"))
        elif form == "dimacs":
            edges, declared = read_dimacs(fields[form])
        else:
            edges, declared = read_edges(fields[form]), np.empty(0, np.int64)
    names, (listed, _, sources, targets) = number_nodes(nodes.ids, declared, edges.sources, edges.targets)

    integer_keys = None
    if keys:
        integer_keys = np.zeros(len(names), bool)
        integer_keys[np.array([names.find(key) for key in keys])] = True
    warnings = []
    if (twin := names.integer_twin()) is not None:
        warnings.append(f'Both {twin} and "{twin}" occur, and they are different nodes. Write each id in one way.')
    if form != "dimacs" and (stray := _position_used_as_id(names, listed, edges)) is not None:
        warnings.append(
            f"The edges seem to count into the list of nodes: one has the end {stray}, which is no id there. It was "
            f"read as a node of its own. If {quote_id(names.name(listed[stray]))} is meant, write the ends as ids."
        )
    return GraphInput(form, names, nodes, edges, listed, sources, targets, integer_keys, warnings)


def _position_used_as_id(names: NodeNames, listed: NDArray[np.int32], edges: Edges) -> int | None:
    """D3 and early NetworkX write an end as its place in `nodes`. Return one that can only be such a place."""
    if len(listed) in (0, len(names)) or isinstance(edges.sources, list) or isinstance(edges.targets, list):
        return None
    ends = np.concatenate([edges.sources, edges.targets])
    if not len(ends) or ends.min() < 0 or ends.max() >= len(listed):
        return None
    unlisted = np.ones(len(names), bool)
    unlisted[listed] = False
    strays = (names.name(node) for node in np.flatnonzero(unlisted).tolist())
    return next((name for name in strays if isinstance(name, int) and 0 <= name < len(listed)), None)
