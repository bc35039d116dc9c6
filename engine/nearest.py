"""Nearest neighbours, without ever comparing all pairs of points: a tour's candidates, and a place's node on a map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import INFINITY, scramble
else:
    from cython.cimports.engine.native import INFINITY, scramble

LEAF_SIZE = cython.declare(cython.const[cython.int], 8)
PER_QUADRANT = cython.declare(cython.const[cython.int], 2)
RELATIVE_NEIGHBOURS = cython.declare(cython.const[cython.int], 5)
ANYWHERE = cython.declare(cython.const[cython.int], -1)

# The nearest cities so far, nearest first.
Shortlist: Any = cython.struct(room=cython.int, count=cython.int, cities=cython.int[16], distances=cython.double[16])
Box: Any = cython.struct(low=cython.double[3], high=cython.double[3])


def nearest_in_matrix(matrix: NDArray[np.float64], wanted: cython.int) -> NDArray[np.intc]:
    """Return each city's candidates, from the distances in its row.

    A matrix has no quadrants. In their place come relative neighbours: again and again the nearest city that is not
    nearer to an earlier one than to this city. Without them a cluster's candidates would all be its own.
    """
    distances: cython.double[:, ::1] = np.ascontiguousarray(matrix)
    dominated: cython.uchar[::1] = np.empty(len(matrix), np.uint8)
    count: cython.int = len(matrix)
    nearest = np.empty((count, wanted), np.intc)
    rows: cython.int[:, ::1] = nearest
    found = cython.declare(Shortlist)
    for city in range(count if wanted else 0):
        from_city = cython.address(distances[city, 0])
        for other in range(count):
            dominated[other] = other == city or from_city[other] == 0
        chosen: cython.int = 0
        while chosen < min(wanted, RELATIVE_NEIGHBOURS):
            found.room, found.count = 1, 0
            scan_row(from_city, count, city, cython.address(dominated[0]), cython.address(found))
            if found.count == 0:
                break
            chosen = add_candidates(cython.address(found), cython.address(rows[city, 0]), chosen, wanted)
            neighbour = found.cities[0]
            for other in range(count):
                dominated[other] |= (other == neighbour) | (distances[neighbour, other] < from_city[other])
        found.room, found.count = wanted, 0
        scan_row(from_city, count, city, cython.NULL, cython.address(found))
        add_candidates(cython.address(found), cython.address(rows[city, 0]), chosen, wanted)
    return nearest


def nearest_in_space(points: NDArray[np.float64], wanted: cython.int) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    """Return candidates for the points as renumbered to keep neighbours mostly together, and the old numbers.

    The nearest two in each quadrant come first, so that a cluster's rim has candidates in the next cluster.
    """
    widest_axes_first = np.argsort(-np.ptp(points, axis=0), kind="stable")
    tree: KdTree = KdTree(points[:, widest_axes_first])
    nearest = np.empty((len(points), wanted), np.intc)
    rows: cython.int[:, ::1] = nearest
    if wanted:
        for place in range(tree.count):
            tree.choose(place, cython.address(rows[place, 0]), wanted)
    return nearest, np.asarray(tree.cities)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def scan_row(
    row: cython.pointer[cython.const[cython.double]],
    count: cython.int,
    city: cython.int,
    skipped: cython.p_uchar,
    found: cython.pointer[Shortlist],
) -> cython.void:
    """Consider the other cities, from the next one on, so that cities whose distances tie choose different ones."""
    for offset in range(1, count):
        other = city + offset - count if city + offset >= count else city + offset
        if row[other] < cutoff(found) and (skipped == cython.NULL or not skipped[other]):
            consider(found, other, row[other])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_candidates(
    found: cython.pointer[Shortlist], row: cython.p_int, chosen: cython.int, wanted: cython.int
) -> cython.int:
    """Add the cities found to a row of candidates, as far as they are new and there is room. Return its length."""
    for slot in range(found.count):
        known: cython.bint = False
        for earlier in range(chosen):
            known |= row[earlier] == found.cities[slot]
        if not known and chosen < wanted:
            row[chosen] = found.cities[slot]
            chosen += 1
    return chosen


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def cutoff(found: cython.pointer[Shortlist]) -> cython.double:
    return found.distances[found.count - 1] if found.count == found.room else INFINITY


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def consider(found: cython.pointer[Shortlist], city: cython.int, distance: cython.double) -> cython.void:
    if distance >= cutoff(found):
        return
    found.count = min(found.count + 1, found.room)
    slot = found.count - 1
    while slot and found.distances[slot - 1] > distance:
        found.cities[slot], found.distances[slot] = found.cities[slot - 1], found.distances[slot - 1]
        slot -= 1
    found.cities[slot], found.distances[slot] = city, distance


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def quadrant_of(dx: cython.double, dy: cython.double) -> cython.int:
    """Each quadrant owns one of the four half-axes, and the centre belongs to none."""
    if dx > 0 and dy >= 0:
        return 0
    if dy > 0:
        return 1
    if dx < 0:
        return 2
    return 3 if dy < 0 else ANYWHERE


@cython.final
@cython.cclass
class KdTree:
    """A k-d tree (Bentley, 1975). Node i covers a range of the reordered points; nodes 2i and 2i + 1 are its halves."""

    count: cython.int
    points: cython.double[:, ::1]
    cities: cython.int[::1]
    box_cells: cython.double[::1]
    boxes: cython.pointer[Box]

    def __init__(self, points: NDArray[np.float64]) -> None:
        self.count = len(points)
        self.points = np.array(points, order="C")
        self.cities = np.arange(self.count, dtype=np.intc)
        self.box_cells = np.empty(6 * (4 * self.count // LEAF_SIZE + 4))
        self.boxes = cython.cast(cython.pointer[Box], cython.address(self.box_cells[0]))
        self.build(1, 0, self.count)

    @property
    def nbytes(self) -> int:
        return int(self.points.nbytes + self.cities.nbytes + self.box_cells.nbytes)

    def nearest(self, x: cython.double, y: cython.double, z: cython.double) -> tuple[int, float]:
        """Return the index of the point that is nearest to a place, and how far it is."""
        here = cython.declare(cython.double[3], [x, y, z])
        found = cython.declare(Shortlist)
        found.room, found.count = 1, 0
        self.search(1, 0, self.count, here, -1, ANYWHERE, cython.address(found))
        return self.cities[found.cities[0]], found.distances[0] ** 0.5

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def build(self, node: cython.int, first: cython.int, stop: cython.int) -> cython.void:
        box = self.boxes + node
        widest: cython.int = 0
        axis: cython.int
        for axis in range(3):
            box.low[axis], box.high[axis] = INFINITY, -INFINITY
            for place in range(first, stop):
                box.low[axis] = min(box.low[axis], self.points[place, axis])
                box.high[axis] = max(box.high[axis], self.points[place, axis])
            if box.high[axis] - box.low[axis] > box.high[widest] - box.low[widest]:
                widest = axis
        if stop - first > LEAF_SIZE:
            middle = (first + stop) // 2
            self.split(first, stop - 1, middle, widest)
            self.build(2 * node, first, middle)
            self.build(2 * node + 1, middle, stop)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def split(self, low: cython.int, high: cython.int, middle: cython.int, axis: cython.int) -> cython.void:
        """Put the median at `middle`, by Hoare's selection. Scrambled pivots keep patterned input from being slow."""
        k: cython.int
        while low < high:
            pivot = self.points[low + scramble(low * 31 + high) % (high - low + 1), axis]
            i, j = low, high
            while i <= j:
                while self.points[i, axis] < pivot:
                    i += 1
                while self.points[j, axis] > pivot:
                    j -= 1
                if i <= j:
                    self.cities[i], self.cities[j] = self.cities[j], self.cities[i]
                    for k in range(3):
                        self.points[i, k], self.points[j, k] = self.points[j, k], self.points[i, k]
                    i, j = i + 1, j - 1
            if j < middle:
                low = i
            if middle < i:
                high = j

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, place: cython.int, row: cython.p_int, wanted: cython.int) -> cython.void:
        found = cython.declare(Shortlist)
        chosen: cython.int = 0
        quadrant: cython.int
        for quadrant in range(3, ANYWHERE - 1, -1):
            found.room, found.count = wanted if quadrant == ANYWHERE else PER_QUADRANT, 0
            self.search(1, 0, self.count, cython.address(self.points[place, 0]), place, quadrant, cython.address(found))
            chosen = add_candidates(cython.address(found), row, chosen, wanted)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def search(
        self,
        node: cython.int,
        first: cython.int,
        stop: cython.int,
        here: cython.p_double,
        centre: cython.int,
        quadrant: cython.int,
        found: cython.pointer[Shortlist],
    ) -> cython.void:
        """`centre` is the point that lies at `here` and is itself left out, or -1."""
        if stop - first <= LEAF_SIZE:
            for place in range(first, stop):
                there = cython.address(self.points[place, 0])
                dx, dy, dz = there[0] - here[0], there[1] - here[1], there[2] - here[2]
                if place != centre and (quadrant == ANYWHERE or quadrant == quadrant_of(dx, dy)):
                    consider(found, place, dx * dx + dy * dy + dz * dz)
            return
        middle = (first + stop) // 2
        left, right = self.distance_to(2 * node, here, quadrant), self.distance_to(2 * node + 1, here, quadrant)
        left_first: cython.bint = left < right or (left == right and centre < middle)
        if left_first and left < cutoff(found):
            self.search(2 * node, first, middle, here, centre, quadrant, found)
        if right < cutoff(found):
            self.search(2 * node + 1, middle, stop, here, centre, quadrant, found)
        if not left_first and left < cutoff(found):
            self.search(2 * node, first, middle, here, centre, quadrant, found)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def distance_to(self, node: cython.int, here: cython.p_double, quadrant: cython.int) -> cython.double:
        """Return the squared distance to a node's box, or infinity if the box has no corner in the quadrant."""
        box = self.boxes + node
        if quadrant != ANYWHERE:
            x = box.high[0] if quadrant == 0 or quadrant == 3 else box.low[0]
            y = box.high[1] if quadrant < 2 else box.low[1]
            if quadrant_of(x - here[0], y - here[1]) != quadrant:
                return INFINITY
        square: cython.double = 0
        axis: cython.int
        for axis in range(3):
            outside = max(box.low[axis] - here[axis], here[axis] - box.high[axis], 0.0)
            square += outside * outside
        return square
