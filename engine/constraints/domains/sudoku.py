"""Sudoku of side 4, 9, 16 or 25."""

import functools
import math
from collections.abc import Sequence
from typing import Any

from engine.constraints.model.builder import ModelBuilder
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.query import Query
from engine.constraints.problem import ConstraintProblem, read_value

SIDES = (4, 9, 16, 25)


@functools.cache
def empty_grid(side: int) -> ConstraintModel:
    """All puzzles of a size share one model, and differ in their fixed values."""
    builder, box = ModelBuilder(), math.isqrt(side)
    rows = [[builder.variable(range(1, side + 1)) for _ in range(side)] for _ in range(side)]
    corners = [(top, left) for top in range(0, side, box) for left in range(0, side, box)]
    boxes = [[cell for row in rows[top : top + box] for cell in row[left : left + box]] for top, left in corners]
    for unit in (*rows, *zip(*rows, strict=True), *boxes):
        builder.require(builder.terms.distinct(unit))
    return ConstraintModel(builder)


class Sudoku(ConstraintProblem):
    kind = "sudoku"

    def __init__(self, cells: Sequence[int]) -> None:
        """`cells` run row after row, with 0 for an empty one."""
        self.side = math.isqrt(len(cells))
        self.clues = [(cell, digit) for cell, digit in enumerate(cells) if digit]
        self.model = empty_grid(self.side)

    def query(self, listing: bool) -> Query:
        return Query(self.model, self.clues, listing=listing)

    def describe(self, values: Sequence[int]) -> list[list[int]]:
        return [list(values[first : first + self.side]) for first in range(0, len(values), self.side)]

    def read(self, solution: Any) -> list[int]:
        return read_value(solution, range(1, self.side + 1), (self.side, self.side))

    def admits(self, values: Sequence[int]) -> bool:
        return all(values[cell] == digit for cell, digit in self.clues)

    def infeasibility_warnings(self, conflict: Sequence[int]) -> list[str]:
        clues = dict(self.clues)
        for group in self.model.builder.groups:
            seen: dict[int, int] = {}
            for cell, _ in group.members:
                if cell in clues and seen.setdefault(clues[cell], cell) != cell:
                    places = (
                        f"row {at // self.side + 1}, column {at % self.side + 1}" for at in (seen[clues[cell]], cell)
                    )
                    return [f"The clue {clues[cell]} is both in {' and in '.join(places)}."]
        return []
