"""Jump point search: A* that crosses open ground in one move, with precomputed jumps (JPS+).

Harabor and Grastien (2011), "Online Graph Pruning for Pathfinding on Grid Maps", and (2014), "Improving Jump Point
PathSearch". Of equal paths it follows only the canonical one, which makes its diagonal moves first. A "sweep"
is a diagonal move, or on a grid without diagonals a horizontal one, and at any cell it may branch into two straight
moves, or "runs". A run turns only towards a forced neighbour, round the corner of a wall.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.paths.domains.grid.landmarks import MOST_CELLS_WITH_LANDMARKS, landmark_heuristic
from engine.paths.domains.grid.problem import GridProblem
from engine.result import Result
from engine.rng import Random

if TYPE_CHECKING:
    from engine.native import lowest_bit, prefetch
    from engine.paths.algorithms.best_first import BestFirst
    from engine.paths.domains.graph.space import Heuristic
    from engine.paths.domains.grid.space import DIRECTIONS, STRAIGHT_DIRECTIONS, GridSpace
    from engine.paths.solution_path import SolutionPath
    from engine.paths.space import NO_MOVE, Step
else:
    from cython.cimports.engine.native import lowest_bit, prefetch
    from cython.cimports.engine.paths.algorithms.best_first import BestFirst
    from cython.cimports.engine.paths.domains.graph.space import Heuristic
    from cython.cimports.engine.paths.domains.grid.space import DIRECTIONS, STRAIGHT_DIRECTIONS, GridSpace
    from cython.cimports.engine.paths.solution_path import SolutionPath
    from cython.cimports.engine.paths.space import NO_MOVE, Step

LONGEST_JUMP = cython.declare(cython.const[cython.int], 32_000)


@cython.final
@cython.cclass
class JumpSpace(GridSpace):
    """`jumps[cell, direction]` is the number of steps to the next jump point, or minus the number that are possible."""

    jumps: cython.short[:, ::1]
    heuristic: Heuristic  # Used where it says more than the way over open ground does.

    def __init__(self, problem: GridProblem, goals: list[tuple[int, int]], heuristic: Heuristic) -> None:
        super().__init__(problem.grid, problem.start, goals)
        self.heuristic = heuristic
        self.jumps = self.compute_jumps() if problem.blocked else problem.prepared("jumps", self.compute_jumps)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_sweep(self, direction: cython.int) -> cython.bint:
        return direction >= STRAIGHT_DIRECTIONS if self.diagonal else direction & 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def branch(self, sweep: cython.int, side: cython.int) -> cython.int:
        """Return the first or second of the runs that leave a sweep."""
        return (sweep + side) & 3 if self.diagonal else 2 * side

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def forced_neighbours(self, cell: cython.int, run: cython.int) -> cython.int:
        """Return, as bits, the forced neighbours of a run: those that open up because it has just passed a wall."""
        opened: cython.int = self.exits[cell] & ~self.exits[cell - self.offset[run]]
        left, right = (run + 3) & 3, (run + 1) & 3
        return (opened >> left & 1) * (1 << left | 16 << left) | (opened >> right & 1) * (1 << right | 16 << run)

    def compute_jumps(self) -> NDArray[np.int16]:
        table = np.zeros((self.size, DIRECTIONS if self.diagonal else STRAIGHT_DIRECTIONS), np.int16)
        self.jumps = table
        sweeps: cython.int
        direction: cython.int
        i: cython.int
        for sweeps in range(2):  # Runs first: a sweep stops where a run from it finds something.
            for direction in range(table.shape[1]):
                if self.is_sweep(direction) == sweeps:
                    for i in range(self.size):  # In such an order that the cell ahead is always done.
                        self.compute_jump(i if self.offset[direction] < 0 else self.size - 1 - i, direction)
        return table

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def compute_jump(self, cell: cython.int, direction: cython.int) -> cython.void:
        if not self.exits[cell] >> direction & 1:
            return
        ahead = cell + self.offset[direction]
        stops: cython.bint
        if self.is_sweep(direction):
            stops = self.jumps[ahead, self.branch(direction, 0)] > 0 or self.jumps[ahead, self.branch(direction, 1)] > 0
        else:
            stops = self.forced_neighbours(ahead, direction) != 0
        onward: cython.int = self.jumps[ahead, direction]
        if stops or max(onward, -onward) == LONGEST_JUMP:
            self.jumps[cell, direction] = 1
        else:
            self.jumps[cell, direction] = onward + 1 if onward > 0 else onward - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        cell: cython.int = state[0]
        arrival = step.arrival
        untried: cython.int = self.exits[cell] & (255 << (step.move + 1))
        if arrival != NO_MOVE and self.is_sweep(arrival):
            untried &= 1 << arrival | 1 << self.branch(arrival, 0) | 1 << self.branch(arrival, 1)
        elif arrival != NO_MOVE:
            untried &= 1 << arrival | self.forced_neighbours(cell, arrival)

        while untried:
            direction = lowest_bit(untried)
            steps = self.jump(cell, direction)
            if steps > 0:
                step.move = direction
                step.cost = steps * self.length[direction]
                step.state[0] = cell + steps * self.offset[direction]
                prefetch(cython.address(self.jumps[step.state[0], 0]))
                prefetch(cython.address(self.exits[step.state[0]]))
                prefetch(self.heuristic.row_data + self.heuristic.row_bytes * step.state[0])
                return True
            untried &= untried - 1
        return False

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def jump(self, cell: cython.int, direction: cython.int) -> cython.int:
        """Return how far to go: to the next jump point, or to come level with a goal. Zero or less is nowhere."""
        steps: cython.int = self.jumps[cell, direction]
        dx, dy = self.dx[direction], self.dy[direction]
        i: cython.int
        for i in range(self.goal_count):
            across: cython.int = self.goals[i, 0] - cell % self.width
            down: cython.int = self.goals[i, 1] - cell // self.width
            level: cython.int = min(across * dx, down * dy) if dx and dy else across * dx + down * dy
            if 0 < level <= max(steps, -steps) and (self.is_sweep(direction) or across * dy == down * dx):
                steps = level
        return steps

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        return max(GridSpace.estimate(self, state), self.heuristic.estimate(state[0]))


@cython.final
@cython.cclass
class JumpSearch(BestFirst):
    """A*, with a route that lists the cells that it jumped over."""

    @cython.cfunc
    def route_to(self, index: cython.int) -> SolutionPath | None:
        space: JumpSpace = cython.cast(JumpSpace, self.space)
        route: SolutionPath = SolutionPath(space, self.budget)
        cell: cython.ulonglong = space.start[0]
        route.add(cython.address(cell), NO_MOVE, 0)
        for ancestor in self.path_to(index)[1:]:
            node = self.tree.node(ancestor)
            while cell != node.state[0]:
                cell += space.offset[node.move]
                if not route.add(cython.address(cell), node.move, node.cost if cell == node.state[0] else 0):
                    return None
        return route


def prepare(problem: GridProblem, closest: bool, **_: Any) -> None:
    if closest:
        problem.retarget_to_closest()
    goals = problem.grid.reachable(problem.start, problem.goals)
    unsolvable = not goals
    heuristic: Heuristic = Heuristic()
    if problem.stored and not unsolvable and problem.grid.is_open.size <= MOST_CELLS_WITH_LANDMARKS:
        heuristic = landmark_heuristic(problem, goals)
    problem.space = JumpSpace(problem, goals, heuristic)
    problem.space.unsolvable = unsolvable


def jump_point(problem: GridProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return JumpSearch(problem, budget, h_weight=1, **options).run()
