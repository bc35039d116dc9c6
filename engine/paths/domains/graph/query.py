"""What one job asks of a graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

TABLE_CELL_BYTES = 48  # What a cost in a table takes, in an array and then as a Python object.


class MapPoint(NamedTuple):
    """It stands for the nearest node that has an edge."""

    x: float
    y: float


Waypoint = int | MapPoint  # A node goes by its number.


@dataclass(frozen=True)
class GraphQuery:
    """A path has a `start` and `goals`, a table `sources`, and a reach a `start` and a cost to stay `within`.

    `changes` gives the number of an edge's name a weight for this query, which is infinite if the edge is closed.
    """

    start: Waypoint | None = None
    via: Sequence[Waypoint] = ()
    goals: Sequence[Waypoint] = ()
    sources: Sequence[Waypoint] = ()
    targets: Sequence[Waypoint] = ()  # By default the sources.
    within: float | None = None
    changes: Mapping[int, float] = field(default_factory=dict)

    @property
    def is_plain(self) -> bool:
        """Whether it is for a path straight from the start to a goal, which any algorithm can look for."""
        return bool(self.goals and not self.via)

    @property
    def table_shape(self) -> tuple[int, int]:
        return len(self.sources), len(self.targets or self.sources)

    def points(self) -> list[MapPoint]:
        waypoints = [self.start, *self.via, *self.goals, *self.sources, *self.targets]
        return [waypoint for waypoint in waypoints if isinstance(waypoint, MapPoint)]
