"""Convex pieces that a point must stay out of, and the tests of points and segments against them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import fabs, sqrt

    Segment: Any
else:
    from cython.cimports.engine.native import fabs, sqrt

# Going no deeper into a piece than this share of the coordinates is touching it: some hundreds of rounding errors.
TOUCH = cython.declare(cython.const[cython.double], 1e-13)
PROBE_LENGTH = cython.declare(cython.const[cython.double], 1e4)  # In tolerances.

# A point's contact with the pieces. Of several, the highest counts.
CLEAR = cython.declare(cython.const[cython.int], 0)
ENCLOSED = cython.declare(cython.const[cython.int], 1)
CAN_SLIDE = cython.declare(cython.const[cython.int], 2)
INSIDE = cython.declare(cython.const[cython.int], 3)


@cython.final
@cython.cclass
class Obstacles:
    """Piece `p` has the `edges` from `first[p]` up to `first[p + 1]`, anticlockwise: rows of x, y, dx, dy and length.

    `boxes` is a binary tree of bounding boxes with its root at 1, and piece `p` at `leaves + p`.

    Pieces may overlap. Those grown by a robot overlap wherever the obstacles meet, so the robot may slide between two
    that only touch: it fits exactly. For a point, two pieces that share an edge have a seam, which is closed.
    """

    def __init__(self, corners: NDArray[np.float64], first: NDArray[np.int32], has_seams: bool) -> None:
        self.first, self.has_seams = first, has_seams
        count = len(first) - 1
        following = np.arange(1, len(corners) + 1)
        following[first[1:] - 1] = first[:count]
        sides = corners[following] - corners
        lengths = np.hypot(sides[:, 0], sides[:, 1])
        self.edges = edges = np.column_stack([corners, sides / lengths[:, None], lengths])

        bounds = np.hstack([np.minimum.reduceat(corners, first[:count]), np.maximum.reduceat(corners, first[:count])])
        self.tolerances = tolerances = TOUCH * np.abs(bounds).max(axis=1)
        self.leaves = level = 2 ** max(count - 1, 0).bit_length()
        boxes = np.tile([np.inf, np.inf, -np.inf, -np.inf], (2 * level, 1))
        boxes[level : level + count] = bounds + np.outer(tolerances, [-1, -1, 1, 1])
        while level > 1:
            pairs = boxes[level : 2 * level].reshape(-1, 2, 4)
            boxes[level // 2 : level] = np.hstack([pairs[:, :, :2].min(axis=1), pairs[:, :, 2:].max(axis=1)])
            level //= 2
        self.boxes = boxes
        self.nbytes = edges.nbytes + boxes.nbytes + tolerances.nbytes

    # Segments

    def blocks(self, x: cython.double, y: cython.double, to_x: cython.double, to_y: cython.double) -> cython.bint:
        """Say whether the straight way between two different points enters a piece or follows a seam."""
        way = cython.declare(Segment)
        way.x, way.y, way.begin, way.seeks_seam = x, y, 0, False
        way.end = sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))
        way.dx, way.dy = (to_x - x) / way.end, (to_y - y) / way.end
        way.tolerance = TOUCH * max(fabs(x), fabs(y), fabs(to_x), fabs(to_y))
        return self.box_blocks(1, cython.address(way))

    def box_blocks(self, box: cython.int, way: cython.pointer[Segment]) -> cython.bint:
        if self.boxes[box, 0] > self.boxes[box, 2]:
            return False
        # Between the centres of the box and of the segment: three axes may separate them.
        half, middle = (way.end - way.begin) / 2, (way.end + way.begin) / 2
        half_width = (self.boxes[box, 2] - self.boxes[box, 0]) / 2 + way.tolerance
        half_height = (self.boxes[box, 3] - self.boxes[box, 1]) / 2 + way.tolerance
        x = (self.boxes[box, 0] + self.boxes[box, 2]) / 2 - way.x - middle * way.dx
        y = (self.boxes[box, 1] + self.boxes[box, 3]) / 2 - way.y - middle * way.dy
        if (
            fabs(x) > half_width + half * fabs(way.dx)
            or fabs(y) > half_height + half * fabs(way.dy)
            or fabs(way.dx * y - way.dy * x) > half_width * fabs(way.dy) + half_height * fabs(way.dx)
        ):
            return False
        if box >= self.leaves:
            return self.piece_blocks(box - self.leaves, way)
        return self.box_blocks(2 * box, way) or self.box_blocks(2 * box + 1, way)

    def piece_blocks(self, piece: cython.int, way: cython.pointer[Segment]) -> cython.bint:
        """A segment misses a convex piece if its own line, or that of some edge, runs between them."""
        tolerance = max(way.tolerance, self.tolerances[piece])
        corner_on_left: cython.bint = False
        corner_on_right: cython.bint = False
        separated: cython.bint = way.seeks_seam
        edge: cython.int
        for edge in range(self.first[piece], self.first[piece + 1]):
            x, y = self.edges[edge, 0] - way.x, self.edges[edge, 1] - way.y
            sine = way.dx * self.edges[edge, 3] - way.dy * self.edges[edge, 2]
            corner_offset = way.dx * y - way.dy * x  # To the left of the way.
            depth = self.edges[edge, 3] * x - self.edges[edge, 2] * y  # Of the way's origin, inside the edge.
            begin_depth, end_depth = depth - way.begin * sine, depth - way.end * sine
            corner_on_left |= corner_offset > tolerance
            corner_on_right |= corner_offset < -tolerance
            separated |= max(begin_depth, end_depth) <= tolerance
            if self.has_seams:
                edge_apart = max(fabs(corner_offset), fabs(corner_offset + self.edges[edge, 4] * sine))
                way_apart = max(fabs(begin_depth), fabs(end_depth))
                if min(edge_apart, way_apart) <= tolerance and self.is_seam(edge, way, tolerance):
                    return True
        return corner_on_left and corner_on_right and not separated

    def is_seam(self, edge: cython.int, way: cython.pointer[Segment], tolerance: cython.double) -> cython.bint:
        """The edge is in line with the way. Say whether, where they overlap, there is a piece on either side."""
        along = way.dx * (self.edges[edge, 0] - way.x) + way.dy * (self.edges[edge, 1] - way.y)
        reach = self.edges[edge, 4] * (way.dx * self.edges[edge, 2] + way.dy * self.edges[edge, 3])
        overlap = cython.declare(Segment, way[0])
        overlap.begin = max(way.begin, min(along, along + reach))
        overlap.end = min(way.end, max(along, along + reach))
        if overlap.end - overlap.begin <= 8 * tolerance:
            return False
        if way.seeks_seam:
            return reach < 0
        overlap.seeks_seam = True
        return reach > 0 and self.box_blocks(1, cython.address(overlap))

    # Points

    def collides(self, x: cython.double, y: cython.double) -> cython.bint:
        contact = self.box_contact(1, x, y)
        return contact == INSIDE or contact == ENCLOSED

    def box_contact(self, box: cython.int, x: cython.double, y: cython.double) -> cython.int:
        if not (self.boxes[box, 0] <= x <= self.boxes[box, 2] and self.boxes[box, 1] <= y <= self.boxes[box, 3]):
            return CLEAR
        if box >= self.leaves:
            return self.piece_contact(box - self.leaves, x, y)
        contact = self.box_contact(2 * box, x, y)
        return contact if contact == INSIDE else max(contact, self.box_contact(2 * box + 1, x, y))

    def piece_contact(self, piece: cython.int, x: cython.double, y: cython.double) -> cython.int:
        """A point on the rim of several pieces is free only if it can slide a little way along one of their edges."""
        tolerance = self.tolerances[piece]
        contact: cython.int = INSIDE
        edge: cython.int
        for edge in range(self.first[piece], self.first[piece + 1]):
            if depth_inside(cython.address(self.edges[edge, 0]), x, y) < -tolerance:
                return CLEAR
        for edge in range(self.first[piece], self.first[piece + 1]):
            if depth_inside(cython.address(self.edges[edge, 0]), x, y) <= tolerance:
                dx, dy = PROBE_LENGTH * tolerance * self.edges[edge, 2], PROBE_LENGTH * tolerance * self.edges[edge, 3]
                if not (self.has_seams and self.blocks(x, y, x + dx, y + dy) and self.blocks(x, y, x - dx, y - dy)):
                    return CAN_SLIDE
                contact = ENCLOSED
        return contact


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def depth_inside(edge: cython.p_double, x: cython.double, y: cython.double) -> cython.double:
    return edge[2] * (y - edge[1]) - edge[3] * (x - edge[0])
