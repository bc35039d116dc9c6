"""A map of square cells that lasts from one query to the next, and one query on it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.limits import Limits
from engine.paths.domains.grid_space import COMPASS, GridSpace, number_regions
from engine.paths.problem import PathProblem
from engine.paths.space import Space

Cell = tuple[int, int]

MOST_CELLS = 1 << 24


class Grid:
    """Arrays are indexed `[y, x]`. `costs` is the cost of entering each open cell, or None if that is always 1."""

    def __init__(self, is_open: NDArray[np.bool_], costs: NDArray[np.float64] | None, diagonal: bool) -> None:
        self.is_open, self.costs, self.diagonal = is_open, costs, diagonal
        self.height, self.width = is_open.shape
        paid = np.ones(1) if costs is None or not is_open.any() else costs[is_open]
        self.cheapest = float(paid.min())
        self.uniform = bool(paid.max() == self.cheapest)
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

    def connects(self, start: Cell, goal: Cell) -> bool:
        return bool(self.regions[start[::-1]] == self.regions[goal[::-1]])

    def nearest_reachable(self, start: Cell, goal: Cell) -> list[Cell]:
        """Return the cells within reach of `start` that are nearest to `goal`, looking in ever larger squares."""
        x, y = goal
        radius = 4
        while True:
            left, top = max(0, x - radius), max(0, y - radius)
            ys, xs = np.nonzero(self.regions[top : y + radius + 1, left : x + radius + 1] == self.regions[start[::-1]])
            squares: NDArray[Any] = (xs + left - x) ** 2 + (ys + top - y) ** 2
            if len(squares) and squares.min() <= radius**2:
                nearest = squares == squares.min()
                return list(zip((xs[nearest] + left).tolist(), (ys[nearest] + top).tolist(), strict=True))
            radius *= 2


class GridProblem(PathProblem):
    kind = "grid"

    def __init__(self, grid: Grid, start: Cell, goal: Cell) -> None:
        self.grid, self.start, self.goals = grid, start, [goal]

    def best_algorithm(self) -> str:
        return "jump_point" if self.grid.costs is None else "a_star"

    def choose_algorithm(self, params: Mapping[str, Any], limits: Limits) -> str:
        chosen = super().choose_algorithm(params, limits)
        return "a_star" if chosen == "jump_point" and limits.depth else chosen  # A limit on steps, not on jumps.

    def aim_at_closest(self) -> None:
        if not self.grid.connects(self.start, self.goals[0]):
            self.goals = self.grid.nearest_reachable(self.start, self.goals[0])
            self.settles_for_closest = True

    def open_space(self, informed: bool) -> Space:
        space = GridSpace(self.grid, self.start, self.goals)
        space.hopeless = not self.grid.is_open[self.goals[0][::-1]]
        return space
