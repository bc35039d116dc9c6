"""A tour of some places on a graph."""

from typing import Any

import numpy as np

from engine.optimisation.domains.tsp.legs import Legs
from engine.optimisation.domains.tsp.problem import TourInstance, TourProblem
from engine.optimisation.road_places import RoadPlaces
from engine.result import Result


class RoadTourInstance(TourInstance):
    """It stands in for the instance until the legs have been measured, and knows only how many cities there are."""

    def __init__(self, map_places: Any, count: int, closed: bool) -> None:
        super().__init__("euclidean", np.arange(2.0 * count).reshape(count, 2), closed)
        self.map_places = map_places


class RoadTourProblem(TourProblem):
    roads: RoadPlaces

    def prepare(self) -> None:
        def measure() -> TourInstance:
            costs = self.roads.costs()
            legs = Legs(np.where(costs < np.inf, costs, np.nan), lambda: set(costs[costs < np.inf].tolist()))
            return TourInstance("matrix", legs.lengths, self.instance.closed, legs)

        self.instance = self.prepared("road tour", measure)
        assert self.instance.legs is not None
        self.infeasible_cost = self.instance.legs.missing
        self.warn(*self.roads.warnings())
        super().prepare()

    def concluded(self, result: Result, *, final: bool) -> Result:
        return self.roads.concluded(result)
