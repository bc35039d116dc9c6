"""A map of square cells that lasts from one query to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.paths.domains.grid.space import COMPASS, number_regions
from engine.prepared import Parts

Cell = tuple[int, int]

MOST_CELLS = 1 << 24


@dataclass(frozen=True)
class GridIndex:
    """What it takes to check a query and choose its algorithm. Arrays are indexed `[y, x]`."""

    is_open: NDArray[np.bool_]
    diagonal: bool
    has_costs: bool = False
    long_integers: bool = False  # All steps cost integers, and a path may be long enough for tolerances to reach 1.
    large_integers: bool = False  # Costs were sent as integers that may add up to more than a double holds exactly.

    @property
    def nbytes(self) -> int:
        return self.is_open.nbytes

    def parts(self) -> Parts:
        return vars(self) | {"is_open": np.packbits(self.is_open, axis=1), "width": self.is_open.shape[1]}

    @classmethod
    def from_parts(cls, parts: Parts) -> Self:
        is_open = np.unpackbits(parts.pop("is_open"), axis=1, count=parts.pop("width"))
        return cls(is_open.view(bool), **parts)


class Grid:
    """`costs` is the cost of entering each open cell, or None if that is always 1."""

    def __init__(self, index: GridIndex, costs: NDArray[np.float64] | None) -> None:
        self.index, self.is_open, self.costs, self.diagonal = index, index.is_open, costs, index.diagonal
        self.height, self.width = self.is_open.shape
        paid = np.ones(1) if costs is None or not self.is_open.any() else costs[self.is_open]
        self.cheapest = float(paid.min())
        self.uniform = bool(paid.max() == self.cheapest)

    def parts(self) -> Parts:
        return {"costs": self.costs}

    @classmethod
    def from_parts(cls, index: GridIndex, parts: Parts) -> Self:
        return cls(index, parts["costs"])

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
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values() if part is not self.index)

    def without(self, cells: Sequence[Cell]) -> "Grid":
        """Return a copy in which these cells are walls."""
        is_open = self.is_open.copy()
        xs, ys = np.array(cells).T
        is_open[ys, xs] = False
        return Grid(replace(self.index, is_open=is_open), self.costs)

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
