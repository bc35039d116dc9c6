"""Reduced costs for an asymmetric matrix: each leg less the potentials of the cities that it leaves and enters.

A constant taken from a row or a column changes all tours alike. What is left shows which legs are really cheap, so
candidates are better and hopeless chains end sooner. The constants are the duals of the assignment problem, found by
shortest augmenting paths: Jonker and Volgenant (1987).
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import INFINITY
else:
    from cython.cimports.engine.native import INFINITY

UNMATCHED = cython.declare(cython.const[cython.int], -1)
# The duals are valid after any number of augmentations, so the work stops at this many scans of a row for each city.
SCANS_PER_CITY = cython.declare(cython.const[cython.int], 100)


def reduce_matrix(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    reduced = matrix.copy()
    np.fill_diagonal(reduced, np.inf)
    matching: Matching = Matching(reduced)
    scans: cython.longlong = 0
    for row in range(matching.size):
        if scans < SCANS_PER_CITY * matching.size:
            scans += matching.augment(row)
    reduced -= np.asarray(matching.entering)
    reduced -= reduced.min(axis=1, keepdims=True)
    np.fill_diagonal(reduced, 0)
    return reduced


@cython.final
@cython.cclass
class Matching:
    """Each matched row has a column that is its cheapest, once every column's `entering` is taken off."""

    size: cython.int
    costs: cython.double[:, ::1]
    entering: cython.double[::1]
    row_of: cython.int[::1]
    distance: cython.double[::1]
    via: cython.int[::1]  # The column before each on its shortest path.
    settled: cython.uchar[::1]

    def __init__(self, costs: NDArray[np.float64]) -> None:
        self.size = len(costs)
        self.costs = costs
        self.entering = costs.min(axis=0)
        self.row_of, self.via = np.full((2, self.size), UNMATCHED, np.intc)
        self.distance = np.empty(self.size)
        self.settled = np.empty(self.size, np.uint8)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def augment(self, free_row: cython.int) -> cython.int:
        """Match one more row, by Dijkstra's search over the columns. Return how many rows were scanned."""
        for column in range(self.size):
            self.distance[column], self.settled[column] = INFINITY, False
        row, last = free_row, UNMATCHED
        base: cython.double = 0
        scans: cython.int = 0
        while True:
            last = self.scan(row, last, base)
            scans += 1
            self.settled[last] = True
            row = self.row_of[last]
            if row == UNMATCHED:
                break
            base = self.distance[last] - (self.costs[row, last] - self.entering[last])

        for column in range(self.size):
            if self.settled[column]:
                self.entering[column] -= self.distance[last] - self.distance[column]
        while last != UNMATCHED:
            before = self.via[last]
            self.row_of[last] = free_row if before == UNMATCHED else self.row_of[before]
            last = before
        return scans

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scan(self, row: cython.int, reached_by: cython.int, base: cython.double) -> cython.int:
        """Relax the columns from one row, and return the nearest that is not settled, a free one if there is a tie."""
        nearest: cython.int = UNMATCHED
        shortest: cython.double = INFINITY
        for column in range(self.size):
            if not self.settled[column]:
                distance: cython.double = base + self.costs[row, column] - self.entering[column]
                if distance < self.distance[column]:
                    self.distance[column], self.via[column] = distance, reached_by
                distance = self.distance[column]
                if distance < shortest or (distance == shortest and self.row_of[column] == UNMATCHED):
                    nearest, shortest = column, distance
        return nearest
