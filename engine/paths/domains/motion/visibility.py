"""The visibility graph as a Space, whose edges are found only when a search asks for them.

Lozano-Pérez and Wesley (1979), "An Algorithm for Planning Collision-Free Paths Among Polyhedral Obstacles".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY, bit, fabs, lowest_bit, memset, sqrt
    from engine.paths.domains.motion.horizon import Horizon
    from engine.paths.domains.motion.obstacles import Obstacles
    from engine.paths.space import Space, Step
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY, bit, fabs, lowest_bit, memset, sqrt
    from cython.cimports.engine.paths.domains.motion.horizon import Horizon
    from cython.cimports.engine.paths.domains.motion.obstacles import Obstacles
    from cython.cimports.engine.paths.space import Space, Step

GOAL = cython.declare(cython.const[cython.int], 0)
START = cython.declare(cython.const[cython.int], 1)
FIRST_CORNER = cython.declare(cython.const[cython.int], 2)
NEARLY_PARALLEL = cython.declare(cython.const[cython.double], 1e-6)


@cython.final
@cython.cclass
class Corners:
    """The free points where pieces have corners. Point `c` has the `wedges` from `first[c]` up to `first[c + 1]`: for
    each piece there, the directions of the edge that arrives and the edge that leaves. `at_edge` has the point where
    each of the obstacles' edges begins, or -1 if that is not free.
    """

    points: cython.double[:, ::1]
    wedges: cython.double[:, ::1]
    first: cython.int[::1]
    at_edge: cython.int[::1]

    def __init__(self, obstacles: Obstacles) -> None:
        edges, first = np.asarray(obstacles.edges), np.asarray(obstacles.first)
        previous = np.arange(-1, len(edges) - 1)
        previous[first[: len(first) - 1]] = first[1:] - 1
        points, point_of = np.unique(edges[:, :2], axis=0, return_inverse=True)
        is_free = np.array([not obstacles.collides(x, y) for x, y in zip(*points.T.tolist(), strict=True)], bool)
        order = np.argsort(point_of, kind="stable")
        order = order[is_free[point_of[order]]]
        self.points = points[is_free]
        self.wedges = np.hstack([edges[previous[order], 2:4], edges[order, 2:4]])
        self.first = np.concatenate([[0], np.cumsum(np.bincount(point_of)[is_free])]).astype(np.int32)
        self.at_edge = np.where(is_free, np.cumsum(is_free) - 1, -1).astype(np.int32)[point_of]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_tangent(self, corner: cython.int, dx: cython.double, dy: cython.double) -> cython.bint:
        """Say whether a line through the corner leaves some piece there wholly to one side."""
        slack = NEARLY_PARALLEL * (fabs(dx) + fabs(dy))
        wedge: cython.int
        for wedge in range(self.first[corner], self.first[corner + 1]):
            arriving = dx * self.wedges[wedge, 1] - dy * self.wedges[wedge, 0]
            leaving = dx * self.wedges[wedge, 3] - dy * self.wedges[wedge, 2]
            if min(arriving, leaving) <= slack and max(arriving, leaving) >= -slack:
                return True
        return False


@cython.final
@cython.cclass
class VisibilitySpace(Space):
    """The states are the goal, the start and the corners, and a move is the state that it leads to.

    It is the reduced graph: a shortest path is tangent to the obstacles where it bends, so other edges are left out.
    """

    obstacles: Obstacles
    corners: Corners
    ends: cython.double[4]  # The x and y of the goal, and of the start.
    horizon: Horizon
    viewpoint: cython.int  # The state that the horizon was last computed from, or -1.
    in_view: cython.ulonglong[::1]  # A bit for each state that may be in sight of it.

    def __init__(self, obstacles: Obstacles, corners: Corners, start: NDArray[Any], goal: NDArray[Any]) -> None:
        super().__init__(size=FIRST_CORNER + len(corners.points), label_bytes=150, consistent=True)
        self.obstacles, self.corners = obstacles, corners
        self.ends = [*goal, *start]
        self.start[0] = START
        self.in_view = np.zeros(self.size // 64 + 1, np.uint64)

    def attach(self, budget: Budget | None, moves_so_far: Any) -> None:
        super().attach(budget, moves_so_far)
        if budget is not None:
            self.horizon, self.viewpoint = Horizon(self.obstacles, budget), -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def point(self, state: cython.int) -> cython.p_double:
        if state < FIRST_CORNER:
            return self.ends + 2 * state
        return cython.address(self.corners.points[state - FIRST_CORNER, 0])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        source: cython.int = state[0]
        here = self.point(source)
        if source != self.viewpoint and not self.set_viewpoint(source):
            return False
        target: cython.int = step.move
        tried: cython.int = 0
        while (target := self.next_in_view(target + 1)) < self.size:
            tried += 1
            if tried % 256 == 0 and self.budget is not None and not self.budget.alive():
                break
            there = self.point(target)
            dx, dy = there[0] - here[0], there[1] - here[1]
            if (
                (target < FIRST_CORNER or self.corners.is_tangent(target - FIRST_CORNER, dx, dy))
                and (source < FIRST_CORNER or self.corners.is_tangent(source - FIRST_CORNER, dx, dy))
                and dx * dx + dy * dy > 0
                and not self.horizon.hides(dx, dy)
                and not self.obstacles.blocks(here[0], here[1], there[0], there[1])
            ):
                step.move = target
                step.cost = sqrt(dx * dx + dy * dy)
                step.state[0] = target
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_viewpoint(self, source: cython.int) -> cython.bint:
        """Make the state the viewpoint, or return false if the budget ended first."""
        self.viewpoint = -1
        self.horizon.reset(INFINITY if source < FIRST_CORNER else 0)
        wedge: cython.int
        if source >= FIRST_CORNER:
            corner: cython.int = source - FIRST_CORNER
            for wedge in range(self.corners.first[corner], self.corners.first[corner + 1]):
                self.horizon.open_tangents(cython.address(self.corners.wedges[wedge, 0]))
        if not self.horizon.compute(self.point(source)[0], self.point(source)[1]):
            return False
        memset(cython.address(self.in_view[0]), 0, 8 * self.in_view.shape[0])
        self.in_view[0] = bit(GOAL) | bit(START)
        i: cython.int
        edge: cython.int
        for i in range(self.horizon.count):
            piece = self.horizon.pieces[i]
            for edge in range(self.obstacles.first[piece], self.obstacles.first[piece + 1]):
                state: cython.int = FIRST_CORNER + self.corners.at_edge[edge]
                if state >= FIRST_CORNER:
                    self.in_view[state // 64] |= bit(state % 64)
        self.viewpoint = source
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def next_in_view(self, state: cython.int) -> cython.int:
        """Return the first state from this one on that may be in sight, or at least `size` if there is none."""
        while state < self.size:
            later = self.in_view[state // 64] >> state % 64
            if later:
                return state + lowest_bit(later)
            state = (state | 63) + 1
        return state

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: cython.p_ulonglong) -> cython.bint:
        return self.estimate(state) == 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        here, goal = self.point(state[0]), self.point(GOAL)
        dx, dy = goal[0] - here[0], goal[1] - here[1]
        return sqrt(dx * dx + dy * dy)

    @cython.cfunc
    def label(self, state: cython.p_ulonglong) -> Any:
        return [self.point(state[0])[0], self.point(state[0])[1]]
