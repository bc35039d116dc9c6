"""A map of square cells that lasts from one query to the next, and one query on it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.paths.algorithms.precision import check_exact
from engine.paths.domains.grid.space import COMPASS, GridSpace, number_regions
from engine.paths.problem import PathProblem
from engine.paths.space import Space

Cell = tuple[int, int]

MOST_CELLS = 1 << 24


class Grid:
    """Arrays are indexed `[y, x]`. `costs` is the cost of entering each open cell, or None if that is always 1."""

    large_integers = False  # Costs were sent as integers that may add up to more than a double holds exactly.

    def __init__(self, is_open: NDArray[np.bool_], costs: NDArray[np.float64] | None, diagonal: bool) -> None:
        self.is_open, self.costs, self.diagonal = is_open, costs, diagonal
        self.height, self.width = is_open.shape
        paid = np.ones(1) if costs is None or not is_open.any() else costs[is_open]
        self.cheapest = float(paid.min())
        self.uniform = bool(paid.max() == self.cheapest)
        self.long_integers = bool(not diagonal and paid.sum() >= 1e12 and (paid == paid.round()).all())
        self.jumps: NDArray[np.int16] | None = None  # Built by the first search that wants them.
        self.landmarks: Any = None  # Likewise.

    @cached_property
    def exits(self) -> NDArray[np.uint8]:
        """For each cell, a bit for each direction in which it can be left."""
        walled = np.pad(self.is_open, 1)

        def open_at(dx: int, dy: int) -> NDArray[np.bool_]:
            return walled[1 + dy : 1 + dy + self.height, 1 + dx : 1 + dx + self.width]

        exits = np.zeros(self.is_open.shape, np.uint8)
        for direction, (dx, dy) in enumerate(COMPASS if self.diagonal else COMPASS[:4]):
            exits |= (self.is_open & open_at(dx, dy) & open_at(dx, 0) & open_at(0, dy)).view(np.uint8) << direction
        return exits

    @cached_property
    def regions(self) -> NDArray[np.int32]:
        return number_regions(self.exits)

    @property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values())

    def without(self, cells: Sequence[Cell]) -> "Grid":
        """Return a copy in which these cells are walls."""
        is_open = self.is_open.copy()
        xs, ys = np.array(cells).T
        is_open[ys, xs] = False
        return Grid(is_open, self.costs, self.diagonal)

    def reachable(self, start: Cell, goals: Sequence[Cell]) -> list[Cell]:
        region = self.regions[start[::-1]]
        return [goal for goal in goals if self.regions[goal[::-1]] == region]

    def nearest_reachable(self, start: Cell, goals: Sequence[Cell]) -> list[Cell]:
        """Return the cells within reach of `start` that are nearest to a goal, looking in ever larger squares."""
        radius = 4
        while True:
            near = [self._nearest_within(self.regions[start[::-1]], goal, radius) for goal in goals]
            least = min(square for square, _ in near)
            if least <= radius**2:
                return list(dict.fromkeys(cell for square, cells in near if square == least for cell in cells))
            radius *= 2

    def _nearest_within(self, region: int, goal: Cell, radius: int) -> tuple[float, list[Cell]]:
        """Return the least squared distance from the goal to a cell of the region, and the cells that have it."""
        x, y = goal
        left, top = max(0, x - radius), max(0, y - radius)
        ys, xs = np.nonzero(self.regions[top : y + radius + 1, left : x + radius + 1] == region)
        if not len(xs):
            return np.inf, []
        squares: NDArray[Any] = (xs + left - x) ** 2 + (ys + top - y) ** 2
        nearest = squares == squares.min()
        return squares.min(), list(zip((xs[nearest] + left).tolist(), (ys[nearest] + top).tolist(), strict=True))


class GridProblem(PathProblem):
    """`whole` is the grid that other queries share, and `grid` is that without this one's `blocked` cells."""

    kind = "grid"

    def __init__(self, whole: Grid, start: Cell, goals: Sequence[Cell], blocked: Sequence[Cell]) -> None:
        self.whole, self.start, self.goals, self.blocked = whole, start, list(dict.fromkeys(goals)), blocked
        self.integer_costs = whole.long_integers

    @cached_property
    def grid(self) -> Grid:
        return self.whole.without(self.blocked) if self.blocked else self.whole

    def check_searchable(self) -> None:
        if self.whole.large_integers:
            check_exact(GridSpace(self.grid, self.start, []), [y * self.grid.width + x for x, y in self.goals])

    def retarget_to_closest(self) -> None:
        if not self.grid.reachable(self.start, self.goals):
            self.goals = self.grid.nearest_reachable(self.start, self.goals)
            self.retargeted = True

    def open_space(self, informed: bool) -> Space:
        space = GridSpace(self.grid, self.start, self.goals)
        space.unsolvable = self._goals_are_walls()
        return space

    def explain_no_path(self) -> list[str]:
        if not self._goals_are_walls():
            return []
        which = f"The goal {list(self.goals[0])}" if len(self.goals) == 1 else "Every goal"
        return [
            f"{which} is a wall{' or blocked' if self.blocked else ''}. A cell is [x, y]: the column, then the row."
        ]

    def _goals_are_walls(self) -> bool:
        return not any(self.grid.is_open[y, x] for x, y in self.goals)
