"""Graphs to colour, in any form that paths take or as a file of the second DIMACS Challenge (`.col`)."""

from array import array
from typing import Any

import numpy as np

from engine.constraints.domains.coloring import Coloring
from engine.errors import Invalid, quote
from schemas import base
from schemas.base import array_of
from schemas.constraints.family import OBJECTIVE_FIELDS, ConstraintSchema, solution_fields
from schemas.paths.graph.edges import Edges, edges_with_weights
from schemas.paths.graph.network import ADJACENCY, EDGES, NODES, read_network
from schemas.paths.graph.nodes import NODE, Ids, NodeList

MOST_COLORS = 4_096
MOST_NODES_WITHOUT_EDGES = 100_000  # A short file must not be able to ask for gigabytes.


def read_dimacs(text: str, warnings: list[str]) -> tuple[Edges, Ids]:
    """Return the edges and the nodes. Some published graphs have loops, which their known colourings ignore."""
    weighs_nodes = False
    ends = array("q")
    declared: tuple[int, int] | None = None
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), start=1):
        words = line.lower().split()
        try:
            if len(words) == 3 and words[0] == "e" and declared:
                ends.extend((int(words[1]), int(words[2])))
                if not (1 <= ends[-2] <= declared[0] and 1 <= ends[-1] <= declared[0]):
                    raise Invalid(f"Line {number}: the nodes run from 1 to {quote(declared[0])}, not {quote(line)}.")
            elif len(words) == 4 and words[0] == "p" and words[1] in ("edge", "edges", "col") and not declared:
                declared = int(words[2]), int(words[3])
            elif words and words[0] == "n":
                weighs_nodes = True
            elif words and words[0][0] != "c":
                raise ValueError
        except (ValueError, OverflowError):
            expected = "'e NODE NODE'" if declared else "'p edge NODES EDGES'"
            raise Invalid(f"Line {number}: expected {expected} or a comment ('c …'), not {quote(line)}.") from None
    if declared is None:
        raise Invalid("The file needs a line 'p edge NODES EDGES'.")
    (nodes, edges), listed = declared, len(ends) // 2
    pairs = np.array(ends, np.int64).reshape(-1, 2)
    is_loop = pairs[:, 0] == pairs[:, 1]
    loops = int(is_loop.sum())
    # Files count an edge once or from both ends, and a loop once, twice or not at all.
    if not any(count in (edges, 2 * edges) or 2 * count == edges for count in (listed, listed - loops, listed + loops)):
        raise Invalid(f"The 'p' line declares {quote(edges)} edges, but the file has {listed}.")
    if not 0 <= nodes <= 2 * listed + MOST_NODES_WITHOUT_EDGES:
        raise Invalid(f"The 'p' line declares {quote(nodes)} nodes, which does not fit its {listed} edges.")
    if loops:
        warnings.append(
            f"Edges from a node to itself were left out: {loops:,}, such as at node {pairs[is_loop][0, 0]}."
        )
    if weighs_nodes:
        warnings.append("The weights on the 'n' lines were not used: each node gets one colour.")
    sources, targets = pairs[~is_loop].T
    return edges_with_weights(sources, targets, [], lambda _: ()), np.arange(1, nodes + 1)


class ColoringSchema(ConstraintSchema):
    """A graph whose nodes are to be coloured so that no edge joins two of a colour."""

    kind = "coloring"
    interface = "ConstraintModel"
    result_fields = solution_fields(array_of(array_of(NODE, 2))) | OBJECTIVE_FIELDS

    edges = base.Field("Pairs of nodes, or edges in any form that a `graph` takes. Weights do not matter.", EDGES)
    links = base.Field("NetworkX's older name for `edges`.", EDGES)
    adjacency = base.Field("Each node's neighbours.", ADJACENCY)
    nodes = base.Field("Nodes that no edge need mention.", NODES, NodeList)
    directed = base.boolean("Written by NetworkX. The ends of an edge differ whichever way it runs.")
    multigraph = base.boolean("Written by NetworkX. Parallel edges are always allowed.")
    graph = base.Field("Written by NetworkX: the graph's own attributes, which are not used.", {})
    dimacs = base.text("The text of a `.col` file.")
    colors = base.integer("How many colours may be used. Left out, the fewest are sought.", 1, MOST_COLORS)

    def build(self, fields: dict[str, Any]) -> Coloring:
        if "dimacs" in fields and "nodes" in fields:
            raise Invalid("A DIMACS file declares its own nodes.", "nodes")
        warnings: list[str] = []
        network = read_network(fields, lambda text: read_dimacs(text, warnings))
        edges = np.column_stack([network.sources, network.targets]).astype(np.int64)
        every = np.arange(len(network.names))
        mentions = every if "dimacs" in fields else np.concatenate([network.listed, edges.ravel(), every])
        first = np.full_like(every, len(mentions))
        np.minimum.at(first, mentions, np.arange(len(mentions)))
        order = first.argsort()  # A solution lists the nodes in the order of their first mention.
        names = [network.names.name(node) for node in order.tolist()]
        coloring = Coloring(names, order.argsort()[edges], fields.get("colors"))
        coloring.warn(*network.warnings, *warnings)
        return coloring
