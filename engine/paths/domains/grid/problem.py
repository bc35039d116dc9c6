"""One query on a grid."""

from collections.abc import Callable, Sequence
from functools import cached_property

from engine.paths.algorithms.precision import check_exact
from engine.paths.domains.grid.grid import Cell, Grid, GridIndex
from engine.paths.domains.grid.space import GridSpace
from engine.paths.problem import PathProblem
from engine.paths.space import Space


class GridProblem(PathProblem):
    """`whole` is the grid that other queries share, and `grid` is that without this one's `blocked` cells."""

    kind = "grid"

    def __init__(
        self, index: GridIndex, load: Callable[[], Grid], start: Cell, goals: Sequence[Cell], blocked: Sequence[Cell]
    ) -> None:
        self.index, self.load = index, load
        self.start, self.goals, self.blocked = start, list(dict.fromkeys(goals)), blocked
        self.integer_costs = index.long_integers

    @cached_property
    def whole(self) -> Grid:
        return self.load()

    @cached_property
    def grid(self) -> Grid:
        return self.whole.without(self.blocked) if self.blocked else self.whole

    def check_searchable(self) -> None:
        if self.index.large_integers:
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
