"""Facilities to put in places."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.errors import Invalid
from engine.optimisation.domains.quadratic_assignment.landscape import SwapLandscape
from engine.optimisation.domains.quadratic_assignment.operators import PartiallyMatchedCrossover, PlaceAttributes
from engine.optimisation.preferences import MOST_FACILITIES_FOR_TABU
from engine.optimisation.problem import OptimisationProblem, penalty_above, read_indexes
from engine.rng import Random


class QuadraticAssignmentProblem(OptimisationProblem):
    """A distance that is NaN is missing: no flow may go that way."""

    kind = "quadratic_assignment"

    def __init__(self, flows: NDArray[np.float64], distances: NDArray[np.float64]) -> None:
        self.count = len(flows)
        self.missing = np.isnan(distances)
        if self.missing.any():
            distances = np.where(self.missing, 0, distances)
            self.infeasible_cost = penalty_above(flows.sum() * np.abs(distances).max())
            distances[self.missing] = 2 * self.infeasible_cost / flows.min(where=flows > 0, initial=1)
        self.flows, self.distances = flows, distances
        # The cost of a swap is a sum over layers, each a matrix of flows and one of distances, read along rows only.
        if np.array_equal(distances, distances.T):
            layers = [(flows + flows.T, distances)]
        elif np.array_equal(flows, flows.T):
            layers = [(flows, distances + distances.T)]
        else:
            layers = [(flows, distances), (flows.T, distances.T)]
        self.layers = np.array(layers, order="C")
        self.nbytes = flows.nbytes + distances.nbytes + self.layers.nbytes

    def landscape(self, budget: Budget, rng: Random) -> SwapLandscape:
        return SwapLandscape(self, budget, rng)

    def tabu_attributes(self, landscape: SwapLandscape) -> PlaceAttributes:
        if self.count <= MOST_FACILITIES_FOR_TABU:
            landscape.keep_delta_table()
        return PlaceAttributes(landscape)

    def crossover(self, landscape: SwapLandscape) -> PartiallyMatchedCrossover:
        return PartiallyMatchedCrossover(landscape)

    def encode(self, solution: Any) -> bytes:
        places = read_indexes(solution, self.count, every=True)
        for i, j in np.argwhere(self.missing[np.ix_(places, places)] & (self.flows > 0))[:1].tolist():
            raise Invalid(f"The flow from {i} to {j} would go from place {places[i]} to {places[j]}, which is null.", i)
        return np.array(places, np.intc).tobytes()

    def decode(self, saved: bytes) -> Any:
        return np.frombuffer(saved, np.intc).tolist()
