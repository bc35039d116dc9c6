"""A fleet and its work, as the caller described them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Window = tuple[float, float]
Name = str | int

ALWAYS: Window = (0, math.inf)


@dataclass(frozen=True)
class VehicleKind:
    """Without an `end` it stays at its last stop, and without a `capacity` it takes any load."""

    id: Name
    count: int
    start: int
    end: int | None
    capacity: Sequence[float]
    window: Window
    max_duration: float
    fixed_cost: float
    skills: frozenset[Name]


@dataclass(frozen=True)
class Visit:
    """A stop, or one end of a shipment. A pickup comes just before its delivery, and has the shipment's `prize`.

    `windows` are in order and do not overlap. A visit without a prize has an infinite one.
    """

    id: Name
    place: int
    service: float
    windows: Sequence[Window]
    demand: Sequence[float]
    skills: frozenset[Name]
    prize: float
    is_pickup: bool = False


@dataclass(frozen=True)
class Geography:
    """`data` is a matrix of distances with infinity for no way, or the points of another `metric`, as in `Cities`."""

    metric: str
    data: NDArray[np.float64]
    durations: NDArray[np.float64] | None = None


@dataclass
class FleetInstance:
    """A place is an index into the `geography`. On a map there is none yet, and it is one of the `map_places`."""

    vehicles: list[VehicleKind]
    visits: list[Visit]
    load_is_list: bool
    speed: float
    geography: Geography | None
    map_places: Any = None
    warnings: list[str] = field(default_factory=list)

    @property
    def nbytes(self) -> int:
        arrays = vars(self.geography).values() if self.geography else ()
        return 1_000 * (len(self.visits) + len(self.vehicles)) + sum(getattr(array, "nbytes", 0) for array in arrays)
