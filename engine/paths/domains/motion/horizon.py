"""Occlusion culling from a point, so that finding its neighbours costs about as much as is visible."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY, fabs
    from engine.paths.domains.motion.obstacles import Obstacles
    from engine.paths.frontier import Frontier

    AngularSpan: Any
    SECTORS: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY, fabs
    from cython.cimports.engine.paths.domains.motion.obstacles import Obstacles
    from cython.cimports.engine.paths.frontier import Frontier

# Together these keep a shadow far clear of the ways that only touch its piece.
MARGIN = cython.declare(cython.const[cython.double], 0.02)  # In sectors.
TOO_NEAR = cython.declare(cython.const[cython.double], 1e6)  # In tolerances. Such a corner has no sure direction.


@cython.final
@cython.cclass
class Horizon:
    """The view is cut into sectors, and in each nothing can be seen beyond its depth. All distances are squared.

    After `compute`, the first `count` of `pieces` include all that are in sight.
    """

    if TYPE_CHECKING:
        depths: Any

    def __init__(self, obstacles: Obstacles, budget: Budget) -> None:
        self.obstacles, self.budget = obstacles, budget
        self.queue = Frontier(budget)  # Boxes, nearest first: a shadow can hide only what is farther.
        self.pieces = np.empty(obstacles.leaves, np.int32)

    def reset(self, depth: cython.double) -> cython.void:
        """Open the view in every direction with infinity, or close it with 0."""
        sector: cython.int
        for sector in range(SECTORS):
            self.depths[sector] = depth

    def open_tangents(self, wedge: cython.p_double) -> cython.void:
        """Open the view along the tangents of a corner: from its arriving edge's direction to its leaving edge's."""
        first: cython.double = pseudo_angle(wedge[0], wedge[1])
        last: cython.double = pseudo_angle(wedge[2], wedge[3])
        last += SECTORS * (last < first)
        sector: cython.int
        for sector in range(sector_at(first - MARGIN), sector_at(last + MARGIN) + 1):
            self.depths[sector % SECTORS] = self.depths[(sector + SECTORS // 2) % SECTORS] = INFINITY

    def compute(self, x: cython.double, y: cython.double) -> cython.bint:
        """Compute the horizon of a point where the view is open. Return false if the budget ended first."""
        self.x, self.y, self.count, self.queue.count = x, y, 0, 0
        self.enqueue(1)
        opened: cython.int = 0
        while self.queue.count and (opened % 256 != 255 or self.budget.alive()):
            opened += 1
            distance, box = self.queue.lowest(), self.queue.pop()
            if self.hides_box(box, distance):
                continue
            if box < self.obstacles.leaves:
                self.enqueue(2 * box)
                self.enqueue(2 * box + 1)
            else:
                self.cast_shadow(box - self.obstacles.leaves)
                self.pieces[self.count] = box - self.obstacles.leaves
                self.count += 1
        return not self.budget.ended()

    def hides(self, dx: cython.double, dy: cython.double) -> cython.bint:
        """Say whether a point this far from the viewpoint, and not the same, is surely out of sight."""
        return dx * dx + dy * dy > self.depths[cython.cast(cython.int, pseudo_angle(dx, dy)) % SECTORS]

    def enqueue(self, box: cython.int) -> cython.void:
        dx: cython.double = max(0.0, self.obstacles.boxes[box, 0] - self.x, self.x - self.obstacles.boxes[box, 2])
        dy: cython.double = max(0.0, self.obstacles.boxes[box, 1] - self.y, self.y - self.obstacles.boxes[box, 3])
        if dx < INFINITY:  # Otherwise the box is empty.
            self.queue.push(box, dx * dx + dy * dy, 0)

    def hides_box(self, box: cython.int, distance: cython.double) -> cython.bint:
        if distance == 0:
            return False
        span = cython.declare(AngularSpan)
        span.points = 0
        corner: cython.int
        for corner in range(4):
            x, y = self.obstacles.boxes[box, corner & 2], self.obstacles.boxes[box, 1 + 2 * (corner & 1)]
            widen(cython.address(span), x - self.x, y - self.y)
        sector: cython.int
        for sector in range(sector_at(span.first + span.low - MARGIN), sector_at(span.first + span.high + MARGIN) + 1):
            if self.depths[sector % SECTORS] >= distance:
                return False
        return True

    def cast_shadow(self, piece: cython.int) -> cython.void:
        """A piece is convex, so a ray that passes between two of its corners enters it."""
        too_near: cython.double = TOO_NEAR * self.obstacles.tolerances[piece]
        span = cython.declare(AngularSpan)
        span.points = 0
        edge: cython.int
        for edge in range(self.obstacles.first[piece], self.obstacles.first[piece + 1]):
            dx, dy = self.obstacles.edges[edge, 0] - self.x, self.obstacles.edges[edge, 1] - self.y
            if fabs(dx) + fabs(dy) > too_near:
                widen(cython.address(span), dx, dy)
        if not span.points or span.high - span.low > SECTORS // 2 - MARGIN:
            return  # The point is on an edge, and the corners do not tell on which side the piece lies.
        sector: cython.int
        for sector in range(sector_at(span.first + span.low + MARGIN) + 1, sector_at(span.first + span.high - MARGIN)):
            self.depths[sector % SECTORS] = min(self.depths[sector % SECTORS], span.reach)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def pseudo_angle(dx: cython.double, dy: cython.double) -> cython.double:
    """From 0 to `SECTORS`. It keeps the order of true angles, and opposites are half a turn apart."""
    rise = dy / (fabs(dx) + fabs(dy))
    return SECTORS // 4 * (1 + rise if dx >= 0 else 3 - rise)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sector_at(direction: cython.double) -> cython.int:
    """Counts from a turn back, so that a span may begin below 0."""
    return cython.cast(cython.int, direction + SECTORS)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def widen(span: cython.pointer[AngularSpan], dx: cython.double, dy: cython.double) -> cython.void:
    if not span.points:
        span.first, span.low, span.high, span.reach = pseudo_angle(dx, dy), 0, 0, 0
    turn: cython.double = pseudo_angle(dx, dy) - span.first
    turn += SECTORS * ((turn < -(SECTORS // 2)) - (turn > SECTORS // 2))
    span.low, span.high, span.reach = min(span.low, turn), max(span.high, turn), max(span.reach, dx * dx + dy * dy)
    span.points += 1
