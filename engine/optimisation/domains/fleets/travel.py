"""The distances and durations between the places that a fleet uses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.optimisation.domains.fleets.instance import Geography

if TYPE_CHECKING:
    from engine.optimisation.domains.tsp.cities import Cities
else:
    from cython.cimports.engine.optimisation.domains.tsp.cities import Cities

MOST_TABULATED = 2_000  # Beyond this, working a distance out is quicker than fetching it from memory.


@cython.final
@cython.cclass
class Travel:
    """The places that are `used` get new `numbers`. One more, `nowhere`, is no distance from any of them."""

    if TYPE_CHECKING:  # Inlined from travel.pxd.
        distance: Callable[[cython.int, cython.int], cython.double]
        distance_to: Callable[[cython.int, cython.int], cython.double]
        duration: Callable[[cython.int, cython.int, cython.double], cython.double]

    def __init__(self, geography: Geography, used: NDArray[np.intp], speed: float) -> None:
        self.nowhere, self.size, self.pace = len(used), len(used) + 1, 1 / speed
        self.distances: Any = None
        if geography.metric == "matrix":
            self.distances = np.pad(geography.data[np.ix_(used, used)], (0, 1))
        else:
            self.cities = Cities(geography.metric, geography.data[used], False, [])
            used = used[self.cities.names]
            self.leaving = cython.NULL
            if len(used) <= MOST_TABULATED:
                every = np.arange(self.size, dtype=np.int32)
                self.distances = np.array([self.distances_from(place, every) for place in every])
                np.fill_diagonal(self.distances, 0)
        self.numbers = dict(zip(used.tolist(), range(len(used)), strict=True))
        self.durations: Any = None
        if geography.durations is not None:
            self.durations = np.pad(geography.durations[np.ix_(used, used)], (0, 1))
        self.transposed: Any = self.distances
        if geography.metric == "matrix" and not np.array_equal(self.distances, self.distances.T):
            self.transposed = self.distances.T.copy()
        self.leaving, self.arriving = cells_of(self.distances), cells_of(self.transposed)
        self.times = cells_of(self.durations)

    @property
    def nbytes(self) -> int:
        tables = {id(table): table for table in (self.distances, self.transposed, self.durations) if table is not None}
        return int(sum([table.nbytes for table in tables.values()]) + 300 * self.size)

    def distances_from(self, place: cython.int, others: cython.int[::1]) -> NDArray[np.float64]:
        row: cython.double[::1] = np.empty(len(others))
        at: cython.Py_ssize_t
        for at in range(len(others)):
            row[at] = self.distance(place, others[at])
        return np.asarray(row)

    def round_trips(self, place: cython.int, others: cython.int[::1]) -> NDArray[np.float64]:
        there = self.distances_from(place, others)
        return there if self.transposed is self.distances else there + self.transposed[place, others]

    def has_no_shortcut(self, place: int, arriving: bool) -> bool:
        """Say whether the direct leg is surely the quickest way from a place to any other, or to it if `arriving`."""
        if self.durations is None and self.distances is None:
            return False
        table = self.distances if self.durations is None else self.durations
        if self.distances is not None and self.durations is not None:
            table = np.where(self.distances < np.inf, table, np.inf)
        table = table[: self.nowhere, : self.nowhere]
        table = table.T if arriving else table
        least = table[place] * (1 - 1e-12)
        return not any((table[place, other] + table[other] < least).any() for other in range(len(table)))


@cython.cfunc
def cells_of(table: Any) -> cython.p_double:
    if table is None:
        return cython.NULL
    return cython.cast(cython.p_double, cython.cast(cython.size_t, table.ctypes.data))
