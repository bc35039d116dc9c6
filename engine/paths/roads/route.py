"""A path through a graph. A search writes it without NumPy, whose calls would take as long as the search does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray


@cython.final
@cython.cclass
class Route:
    if TYPE_CHECKING:  # Declared in route.pxd.
        memory: bytearray
        path: Any
        count: int
        cost: float

    @property
    def nodes(self) -> NDArray[np.int32]:
        return np.frombuffer(self.memory, np.int32)


def blank_route(count: cython.int) -> Route:
    route: Route = Route.__new__(Route)
    route.memory, route.count = bytearray(count * cython.sizeof(cython.int)), count
    route.path = cython.cast(cython.p_int, cython.cast(cython.p_char, route.memory))
    return route


def route_of(nodes: NDArray[np.int32], cost: float) -> Route:
    route: Route = blank_route(len(nodes))
    route.nodes[:], route.cost = nodes, cost
    return route
