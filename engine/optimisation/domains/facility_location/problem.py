"""Points to serve, and how many facilities to serve them with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.errors import within
from engine.optimisation.domains.facility_location.landscape import FacilityLandscape
from engine.optimisation.domains.facility_location.operators import (
    DirectionAttributes,
    LloydDescent,
    RandomSwap,
    SiteCrossover,
    SiteGradient,
)
from engine.optimisation.problem import OptimisationProblem, read_list, read_number
from engine.rng import Random

LARGEST_COORDINATE = 1e100


class FacilityProblem(OptimisationProblem):
    kind = "facility_location"
    continuous = True

    def __init__(self, points: NDArray[np.float64], weights: NDArray[np.float64], facilities: int) -> None:
        self.points = np.column_stack([points, weights])
        self.facilities = facilities
        self.bounds = np.tile([points.min(axis=0), points.max(axis=0)], facilities)
        self.nbytes = self.points.nbytes + self.bounds.nbytes

    def landscape(self, budget: Budget, rng: Random) -> FacilityLandscape:
        return FacilityLandscape(self, budget, rng)

    def tabu_attributes(self, landscape: FacilityLandscape) -> DirectionAttributes:
        return DirectionAttributes(landscape)

    def crossover(self, landscape: FacilityLandscape) -> SiteCrossover:
        return SiteCrossover(landscape)

    def descent(self, landscape: FacilityLandscape) -> LloydDescent:
        return LloydDescent(landscape)

    def perturbation(self, landscape: FacilityLandscape) -> RandomSwap:
        return RandomSwap(landscape)

    def gradient(self, landscape: FacilityLandscape) -> SiteGradient:
        return SiteGradient(landscape)

    def encode(self, solution: Any) -> bytes:
        coordinates = []
        for place, site in enumerate(read_list(solution, self.facilities, "sites")):
            with within(place):
                for axis, value in enumerate(read_list(site, 2, "coordinates")):
                    coordinates.append(read_number(value, -LARGEST_COORDINATE, LARGEST_COORDINATE, axis))
        return np.array(coordinates).tobytes()

    def decode(self, saved: bytes) -> Any:
        return np.frombuffer(saved).reshape(-1, 2).tolist()
