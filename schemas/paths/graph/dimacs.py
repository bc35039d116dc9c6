"""Reads a shortest-path file of the ninth DIMACS Challenge (`.gr`)."""

from array import array

import numpy as np

from engine.errors import Invalid, quote
from schemas.paths.graph.edges import Edges, edges_with_weights
from schemas.paths.graph.nodes import Ids
from schemas.values import LARGEST_NUMBER

MOST_NODES_WITHOUT_ARCS = 1_000_000  # A short file must not be able to ask for gigabytes.


def read_dimacs(text: str) -> tuple[Edges, Ids]:
    """Return the arcs, and the nodes that the `p` line declares. That line may be left out."""
    sources, targets = array("q"), array("q")
    weights: list[float] = []
    declared: tuple[int, int] | None = None
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), start=1):
        words = line.split()
        try:
            if len(words) == 4 and words[0] in ("a", "A"):
                sources.append(int(words[1]))
                targets.append(int(words[2]))
                weights.append(weight := int(words[3]) if words[3].isdigit() else float(words[3]))
                if not 0 <= weight <= LARGEST_NUMBER:
                    raise Invalid(f"Line {number}: a weight is a finite number, zero or more, not {quote(words[3])}.")
            elif len(words) == 4 and [word.lower() for word in words[:2]] == ["p", "sp"] and declared is None:
                declared = int(words[2]), int(words[3])
            elif words and words[0][0] not in "cC":
                raise ValueError
        except (ValueError, OverflowError):
            expected = "'a FROM TO WEIGHT', a comment ('c …') or one 'p sp NODES ARCS'"
            raise Invalid(f"Line {number}: expected {expected}, not {quote(line)}.") from None

    ends = np.array([sources, targets], np.int64)
    edges = edges_with_weights(ends[0], ends[1], weights, lambda _: ())
    if declared is None:
        return edges, np.empty(0, np.int64)
    nodes, arcs = declared
    if arcs != len(weights):
        raise Invalid(f"The 'p' line declares {quote(arcs)} arcs, but the file has {len(weights)}.")
    if not 0 <= nodes <= 2 * arcs + MOST_NODES_WITHOUT_ARCS:
        raise Invalid(f"The 'p' line declares {quote(nodes)} nodes, which does not fit its {arcs} arcs.")
    first = 0 if (ends == 0).any() else 1
    strays = ends[(ends < first) | (ends >= first + nodes)]
    if len(strays):
        raise Invalid(f"The 'p' line declares nodes {first} to {first + nodes - 1}, but an arc has node {strays[0]}.")
    return edges, np.arange(first, first + nodes)
