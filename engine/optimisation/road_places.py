"""What a tour or a fleet needs to know of places that lie on a map."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engine.result import Result


class RoadPlaces(Protocol):
    def costs(self) -> NDArray[np.float64]:
        """Return the cost of the cheapest path from each place to each other: infinity where there is none."""

    def warnings(self) -> tuple[str, ...]: ...

    def concluded(self, result: Result) -> Result:
        """Add the node of each place that was given by x and y."""
