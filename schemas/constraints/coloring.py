"""Graphs to colour, as pairs or as a file of the second DIMACS Challenge (`.col`)."""

import itertools
from array import array
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.constraints.domains.coloring import Coloring, Name
from engine.errors import Invalid, quote, within
from schemas import base, values
from schemas.base import array_of
from schemas.constraints.family import OBJECTIVE_FIELDS, ConstraintSchema, solution_fields
from schemas.paths.nodes import NODE, read_id

MOST_COLORS = 4_096
MOST_NODES_WITHOUT_EDGES = 100_000  # A short file must not be able to ask for gigabytes.


def _read_pairs(sent: Any) -> list[Name]:
    """Return the two ends of each edge, one edge after another."""
    rows = values.sequence(sent)
    if set(map(type, rows)) <= {list} and set(map(len, rows)) <= {2}:
        ends = list(itertools.chain.from_iterable(rows))
        kinds = set(map(type, ends))
        if kinds <= {str} or (kinds == {int} and max(-min(ends), max(ends)) <= values.LARGEST_INTEGER):
            return ends
    return [end for row in values.each(rows, lambda row: values.each(row, read_id, 2)) for end in row]


def read_dimacs(text: str) -> tuple[list[Name], NDArray[np.int64]]:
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
            elif words and words[0][0] != "c" and words[0] != "n":  # An `n` line weighs a node.
                raise ValueError
        except (ValueError, OverflowError):
            expected = "'e NODE NODE'" if declared else "'p edge NODES EDGES'"
            raise Invalid(f"Line {number}: expected {expected} or a comment ('c …'), not {quote(line)}.") from None
    if declared is None:
        raise Invalid("The file needs a line 'p edge NODES EDGES'.")
    (nodes, edges), listed = declared, len(ends) // 2
    if listed != edges and 2 * listed != edges and listed != 2 * edges:  # Files count an edge once, or from both ends.
        raise Invalid(f"The 'p' line declares {quote(edges)} edges, but the file has {listed}.")
    if not 0 <= nodes <= 2 * listed + MOST_NODES_WITHOUT_EDGES:
        raise Invalid(f"The 'p' line declares {quote(nodes)} nodes, which does not fit its {listed} edges.")
    return list(range(1, nodes + 1)), np.array(ends, np.int64).reshape(-1, 2) - 1


class ColoringSchema(ConstraintSchema):
    """A graph whose nodes are to be coloured so that no edge joins two of a colour."""

    kind = "coloring"
    result_fields = solution_fields(array_of(array_of(NODE, 2))) | OBJECTIVE_FIELDS

    edges = base.Field("Pairs of nodes.", array_of(array_of(NODE, 2)), _read_pairs)
    nodes = base.Field(
        "With `edges`: nodes that no edge need mention.", array_of(NODE), lambda sent: values.each(sent, read_id)
    )
    dimacs = base.text("The text of a `.col` file.")
    colors = base.integer("How many colours may be used. Left out, the fewest are sought.", 1, MOST_COLORS)

    def build(self, fields: dict[str, Any]) -> Coloring:
        if base.one_of(fields, "edges", "dimacs") == "dimacs":
            if "nodes" in fields:
                raise Invalid("A DIMACS file declares its own nodes.", "nodes")
            with within("dimacs"):
                names, edges = read_dimacs(fields["dimacs"])
        else:
            numbers: dict[Name, int] = defaultdict(itertools.count().__next__)  # In the order of first mention.
            listed = fields.get("nodes", ())
            mentions = np.fromiter(map(numbers.__getitem__, itertools.chain(listed, fields["edges"])), np.int64)
            names, edges = list(numbers), mentions[len(listed) :].reshape(-1, 2)
        return Coloring(names, edges, fields.get("colors"))
