"""What a query asks of a method of finding cheapest paths."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.paths.roads.route import Route


class Router(Protocol):
    """Each method returns None if the budget ends first."""

    def route(self, start: int, goals: list[int], budget: Budget) -> Route | None:
        """Return a path to the nearest goal, or None if there is none."""

    def table(self, sources: list[int], targets: list[int], budget: Budget) -> NDArray[np.float64] | None:
        """Return the cost from each source to each target: infinity where there is no way."""
