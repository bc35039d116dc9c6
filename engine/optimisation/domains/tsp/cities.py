"""The distances between cities, and each city's candidates for a leg. Built once, and shared by every search."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.nearest import nearest_in_matrix, nearest_in_space
from engine.optimisation.domains.tsp.potentials import reduce_matrix

if TYPE_CHECKING:
    from engine.native import acos, asin, ceil, cos, fabs, floor, sqrt

    MATRIX: cython.int
    EUCLIDEAN: cython.int
    HAVERSINE: cython.int
    ROUNDED: cython.int
    ROUNDED_UP: cython.int
    PSEUDO_EUCLIDEAN: cython.int
    MANHATTAN: cython.int
    MAXIMUM: cython.int
    GEOGRAPHICAL: cython.int
    Candidates: Any
else:
    from cython.cimports.engine.native import ceil, cos, fabs, floor, sqrt
    from cython.cimports.libc.math import acos, asin

METRICS = (
    "matrix",
    "euclidean",
    "haversine",
    "rounded",
    "rounded_up",
    "pseudo_euclidean",
    "manhattan",
    "maximum",
    "geographical",
)
CANDIDATES = 10
# Up to these sizes, looking a distance up beats working it out.
MOST_TABULATED = 400
MOST_TABULATED_ON_A_SPHERE = 1_500

EARTH_RADIUS_M = cython.declare(cython.const[cython.double], 6_371_008.8)
TSPLIB_RADIUS_KM = cython.declare(cython.const[cython.double], 6378.388)
TSPLIB_PI = 3.141592


@cython.final
@cython.cclass
class Cities:
    """`data` is a square matrix, or else rows of coordinates.

    Points are renumbered so that neighbours mostly lie together in memory: city i is the caller's `names[i]`.
    An open tour is a closed one through one more city, a `dummy`, which is no distance from any other.
    A closed, symmetric tour may have `fixed_legs` that it must use. Each city then has two `partners`, or -1 for none.
    """

    if TYPE_CHECKING:
        distance: Callable[[cython.int, cython.int], cython.double]  # Inlined from cities.pxd.
        true_distance: Callable[[cython.int, cython.int], cython.double]
        are_partners: Callable[[cython.int, cython.int], cython.bint]

    def __init__(self, metric: str, data: NDArray[np.float64], closed: bool, fixed_legs: list[tuple[int, int]]) -> None:
        count = len(data)
        self.metric = METRICS.index(metric)
        self.size = count if closed else count + 1
        self.dummy = -1 if closed else count
        self.arrays: list[NDArray[Any]] = []
        self.table = self.true_table = cython.NULL
        wanted = min(CANDIDATES, count - 1)
        self.width = wanted if closed else wanted + 1

        self.names: NDArray[Any]
        if self.metric == MATRIX:
            self.symmetric = np.array_equal(data, data.T)
            table = data if closed else np.pad(data, (0, 1))
            if not self.symmetric:
                self.true_table = cython.cast(cython.p_double, self.keep_array(table, np.float64))
                table = reduce_matrix(table)
                data = table[:count, :count]
            self.table = cython.cast(cython.p_double, self.keep_array(table, np.float64))
            nearest, self.names = nearest_in_matrix(data, wanted), np.arange(count)
        else:
            self.symmetric = True
            places, space = _locate(metric, data)
            nearest, self.names = nearest_in_space(space, wanted)
            self.places = cython.cast(cython.p_double, self.keep_array(places[self.names], np.float64))
            if count <= (MOST_TABULATED_ON_A_SPHERE if self.metric in (HAVERSINE, GEOGRAPHICAL) else MOST_TABULATED):
                self._tabulate()
        self.leaving = self.arriving = self.list_candidates(nearest, False)
        if not self.symmetric:
            self.arriving = self.list_candidates(nearest_in_matrix(data.T, wanted), True)
        self.partners = cython.NULL
        if fixed_legs:
            self.partners = cython.cast(cython.p_int, self.keep_array(_partners(fixed_legs, self.names), np.intc))

    def measure(self, a: cython.int, b: cython.int) -> cython.double:
        """Work out a distance from coordinates. All but the first two rules are TSPLIB's (Reinelt, 1995)."""
        if a == self.dummy or b == self.dummy:
            return 0
        p, q = self.places + 3 * a, self.places + 3 * b
        dx, dy, dz = p[0] - q[0], p[1] - q[1], p[2] - q[2]
        square = dx * dx + dy * dy + dz * dz
        if self.metric == EUCLIDEAN:
            return sqrt(square)
        if self.metric == HAVERSINE:  # Places are on the unit sphere, where half a chord is the haversine's root.
            return 2 * EARTH_RADIUS_M * asin(min(1.0, sqrt(square) / 2))
        if self.metric == ROUNDED:
            return floor(sqrt(square) + 0.5)
        if self.metric == ROUNDED_UP:
            return ceil(sqrt(square))
        if self.metric == PSEUDO_EUCLIDEAN:
            return ceil(sqrt(square / 10))
        if self.metric == MANHATTAN:
            return floor(fabs(dx) + fabs(dy) + fabs(dz) + 0.5)
        if self.metric == MAXIMUM:
            return floor(max(fabs(dx), fabs(dy), fabs(dz)) + 0.5)
        cosine = 0.5 * ((1 + cos(dy)) * cos(dx) - (1 - cos(dy)) * cos(p[0] + q[0]))
        return floor(TSPLIB_RADIUS_KM * acos(max(-1.0, min(1.0, cosine))) + 1)

    def keep_array(self, array: Any, kind: Any) -> cython.pointer[cython.const[cython.void]]:
        """Return the address of an array's items, and keep it alive."""
        array = np.ascontiguousarray(array, kind)
        self.arrays.append(array)
        return cython.cast(cython.p_void, cython.cast(cython.size_t, array.ctypes.data))

    def list_candidates(self, nearest: Any, arriving: cython.bint) -> Candidates:
        if self.dummy >= 0:  # Any city may be the last, so the dummy is everyone's candidate.
            nearest = np.vstack([np.insert(nearest, 0, self.dummy, axis=1), np.arange(self.width)])
        cities = cython.cast(cython.p_int, self.keep_array(nearest, np.intc))
        lengths = cython.cast(cython.p_double, self.keep_array(np.empty(nearest.shape), np.float64))
        for city in range(self.size):
            first = city * self.width
            for slot in range(first, first + self.width):
                other = cities[slot]
                length = self.distance(other, city) if arriving else self.distance(city, other)
                place = slot
                while place > first and lengths[place - 1] > length:
                    cities[place], lengths[place] = cities[place - 1], lengths[place - 1]
                    place -= 1
                cities[place], lengths[place] = other, length
        return Candidates(cities, lengths)

    def length(self, tour: cython.int[::1]) -> float:
        """Return the length of a closed walk, in which a city may come more than once."""
        total: cython.double = 0
        for place in range(len(tour)):
            total += self.true_distance(tour[place], tour[(place + 1) % len(tour)])
        return float(total)

    def _tabulate(self) -> None:
        table = cython.cast(cython.p_double, self.keep_array(np.zeros((self.size, self.size)), np.float64))
        for a in range(self.size):
            for b in range(a):
                table[a * self.size + b] = table[b * self.size + a] = self.measure(a, b)
        self.table = table


def _partners(legs: list[tuple[int, int]], names: NDArray[Any]) -> NDArray[np.intc]:
    partners = np.full((len(names), 2), -1, np.intc)
    for a, b in np.argsort(names)[np.array(legs)].tolist():
        partners[a, int(partners[a, 0] >= 0)] = b
        partners[b, int(partners[b, 0] >= 0)] = a
    return partners


def _locate(metric: str, data: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return three numbers a city for `measure`, and three in a space where a straight line tells what is near."""
    padding = ((0, 0), (0, 3 - data.shape[1]))
    if metric == "haversine":
        places = _on_sphere(np.radians(data[:, 1]), np.radians(data[:, 0]))
        return places, places
    if metric == "geographical":  # Latitude and longitude, written as degrees.minutes.
        angles = TSPLIB_PI * (np.trunc(data) + 5 * (data - np.trunc(data)) / 3) / 180
        return np.pad(angles, padding), _on_sphere(angles[:, 0], angles[:, 1])
    places = np.pad(data, padding)
    return places, places


def _on_sphere(latitude: NDArray[np.float64], longitude: NDArray[np.float64]) -> NDArray[np.float64]:
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])
