"""A grid as a Space. A state is the cell `y * width + x`, and a move is a direction."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import INFINITY, lowest_bit
    from engine.paths.space import Space

    Step: Any
    DIRECTIONS: cython.int
    STRAIGHT_DIRECTIONS: cython.int
else:
    from cython.cimports.engine.native import INFINITY, lowest_bit
    from cython.cimports.engine.paths.space import Space

# North, east, south, west; then the diagonals, number 4 + d lying between d and the next.
COMPASS = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))

DIAGONAL_EXTRA = cython.declare(cython.double, math.sqrt(2) - 1)
# Open ground has a great many equal paths. Rounding would break their ties at random, and all would be explored; this
# breaks them towards the goal. It is far less than the difference between any two unequal paths.
TIE_BREAK = 1 + 5e-13
MOST_GOALS_ESTIMATED = 64  # Beyond this, the estimate measures the way to the rectangle that holds them all.


@cython.cclass
class GridSpace(Space):
    if TYPE_CHECKING:  # Arrays by direction, declared in space.pxd.
        dx: Any
        dy: Any
        offset: Any
        length: Any

    def __init__(
        self,
        grid: Any,
        start: tuple[int, int],
        goals: list[tuple[int, int]],
        straight_length: float = 1,
        diagonal_length: float = math.sqrt(2),
    ) -> None:
        """`straight_length` and `diagonal_length` may differ from the defaults only in a space without goals."""
        uniform = grid.uniform and not grid.diagonal
        super().__init__(size=grid.width * grid.height, label_bytes=150, uniform=uniform, consistent=True)
        self.width, self.diagonal, self.exits = grid.width, grid.diagonal, grid.exits.ravel()
        self.has_costs = grid.costs is not None
        if self.has_costs:
            self.costs = grid.costs.ravel()
        self.unit = grid.cheapest * (TIE_BREAK if grid.uniform and grid.diagonal else 1)
        cells = sorted((y * grid.width + x, x, y) for x, y in goals)
        self.goals = np.array([(x, y, cell) for cell, x, y in cells], np.int32).reshape(-1, 3)
        self.goal_count = len(goals)
        boxes = [(x, y, x, y) for x, y in goals]
        if len(goals) > MOST_GOALS_ESTIMATED:
            boxes = [(*np.min(goals, axis=0), *np.max(goals, axis=0))]
        self.boxes = np.array(boxes, np.int32).reshape(-1, 4)
        self.start[0] = start[1] * grid.width + start[0]
        for direction, (dx, dy) in enumerate(COMPASS):
            self.dx[direction], self.dy[direction] = dx, dy
            self.offset[direction] = dy * grid.width + dx
            self.length[direction] = diagonal_length if dx and dy else straight_length

    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        untried: cython.int = self.exits[state[0]] >> (step.move + 1)
        if not untried:
            return False
        step.move += 1 + lowest_bit(untried)
        step.state[0] = state[0] + self.offset[step.move]
        step.cost = self.length[step.move] * self.costs[step.state[0]] if self.has_costs else self.length[step.move]
        return True

    def is_goal(self, state: cython.p_ulonglong) -> cython.bint:
        cell: cython.int = state[0]
        low: cython.int = 0
        count: cython.int = self.goal_count
        while count > 1:  # Binary search for the last goal that is not beyond the cell.
            half: cython.int = count >> 1
            low += half if self.goals[low + half, 2] <= cell else 0
            count -= half
        return count == 1 and self.goals[low, 2] == cell

    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        """Return the cost of the way to the nearest goal if there were no walls and every cell were the cheapest."""
        cell: cython.int = state[0]
        x, y = cell % self.width, cell // self.width
        nearest: cython.double = INFINITY
        i: cython.Py_ssize_t
        for i in range(self.boxes.shape[0]):
            across: cython.int = max(x - self.boxes[i, 2], self.boxes[i, 0] - x, 0)
            down: cython.int = max(y - self.boxes[i, 3], self.boxes[i, 1] - y, 0)
            nearest = min(nearest, max(across, down) + min(across, down) * (DIAGONAL_EXTRA if self.diagonal else 1))
        return self.unit * nearest

    def label(self, state: cython.p_ulonglong) -> Any:
        return [state[0] % self.width, state[0] // self.width]


def number_regions(exits: NDArray[np.uint8]) -> NDArray[np.int32]:
    """Give the same number to cells that can reach one another. Straight steps are enough to tell."""
    regions = np.arange(exits.size, dtype=np.int32)
    parent: cython.int[::1] = regions
    ways: cython.uchar[::1] = exits.ravel()
    width: cython.int = exits.shape[1]
    cell: cython.int
    for cell in range(len(ways)):  # Union-find, in which a cell always points to an earlier one.
        if ways[cell] & 8:  # West
            parent[cell] = parent[cell - 1]
        if ways[cell] & 1:  # North
            here, above = find_root(parent, cell), find_root(parent, cell - width)
            parent[max(here, above)] = min(here, above)
    for cell in range(len(ways)):
        parent[cell] = parent[parent[cell]]
    return regions.reshape(exits.shape)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def find_root(parent: cython.int[::1], cell: cython.int) -> cython.int:
    while parent[cell] != cell:
        parent[cell] = parent[parent[cell]]
        cell = parent[cell]
    return cell
