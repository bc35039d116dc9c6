"""Sudoku of side 4, 9, 16 or 25."""

import functools
import math
from collections.abc import Sequence
from typing import Any

from engine.constraints.draft import Draft
from engine.constraints.model import Model
from engine.constraints.problem import ConstraintProblem, read_value
from engine.constraints.search import Question

SIDES = (4, 9, 16, 25)


@functools.cache
def empty_grid(side: int) -> Model:
    """All puzzles of a size share one model, and differ in their pins."""
    draft, box = Draft(), math.isqrt(side)
    rows = [[draft.variable(range(1, side + 1)) for _ in range(side)] for _ in range(side)]
    corners = [(top, left) for top in range(0, side, box) for left in range(0, side, box)]
    boxes = [[cell for row in rows[top : top + box] for cell in row[left : left + box]] for top, left in corners]
    for unit in (*rows, *zip(*rows, strict=True), *boxes):
        draft.require(draft.terms.distinct(unit))
    return Model(draft)


class Sudoku(ConstraintProblem):
    kind = "sudoku"

    def __init__(self, cells: Sequence[int]) -> None:
        """`cells` run row after row, with 0 for an empty one."""
        self.side = math.isqrt(len(cells))
        self.clues = [(cell, digit) for cell, digit in enumerate(cells) if digit]
        self.model = empty_grid(self.side)

    def question(self, listing: bool) -> Question:
        return Question(self.model, self.clues, listing=listing)

    def describe(self, values: Sequence[int]) -> list[list[int]]:
        return [list(values[first : first + self.side]) for first in range(0, len(values), self.side)]

    def read(self, solution: Any) -> list[int]:
        return read_value(solution, range(1, self.side + 1), (self.side, self.side))

    def admits(self, values: Sequence[int]) -> bool:
        return all(values[cell] == digit for cell, digit in self.clues)

    def remarks(self, conflict: Sequence[int]) -> list[str]:
        clues = dict(self.clues)
        for group in self.model.draft.groups:
            seen: dict[int, int] = {}
            for cell, _ in group.members:
                if cell in clues and seen.setdefault(clues[cell], cell) != cell:
                    places = (
                        f"row {at // self.side + 1}, column {at % self.side + 1}" for at in (seen[clues[cell]], cell)
                    )
                    return [f"The clue {clues[cell]} is both in {' and in '.join(places)}."]
        return []
