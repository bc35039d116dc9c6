"""A knapsack to fill."""

import math
import sys
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.errors import Invalid
from engine.optimisation.domains.knapsack.landscape import KnapsackLandscape
from engine.optimisation.domains.knapsack.operators import ItemAttributes, UniformCrossover
from engine.optimisation.domains.knapsack.units import as_written, exact_sum, in_whole_units
from engine.optimisation.problem import EXACT_INTEGERS, OptimisationProblem, read_indexes
from engine.rng import Random

OVERFILL = 3  # No search looks at a packing that weighs more than this many capacities.
BYTES_PER_ITEM = 64  # With the caller's own list of weights.


class KnapsackProblem(OptimisationProblem):
    """The search sees only the `items` that fit and are worth something, the most valuable for their weight first.

    Numbers are counted in whole units where they can be, so that 0.1 and 0.2 fill a capacity of 0.3 exactly. Otherwise
    sums of `weights` are rounded: `capacity` allows for that, and above `safe_weight` a packing must pass `fits`.
    """

    kind = "knapsack"
    maximises = True

    def __init__(self, values: list[float], weights: list[float], capacity: float) -> None:
        self.count = len(values)
        self.given_weights, self.given_capacity = weights, capacity
        worth, weight = np.array(values, np.float64), np.array(weights, np.float64)
        useful = np.flatnonzero((weight <= float(capacity)) & (worth > 0))
        with np.errstate(divide="ignore", over="ignore"):
            self.items = useful[np.argsort(-worth[useful] / weight[useful], kind="stable")]
        self._scale_values(values, worth)
        self._scale_weights(weight)
        self.nbytes = BYTES_PER_ITEM * self.count

    def _scale_values(self, written: list[float], values: NDArray[np.float64]) -> None:
        whole = in_whole_units(written, self.items, values)
        if whole and whole[0].sum() < EXACT_INTEGERS:
            self.values, self.value_unit = whole
            self.whole_values = True
        else:
            self._refuse_integers(written, "values")
            self.values, self.value_unit = values[self.items], Fraction(1)
            self.whole_values = False
        self.integer_values = all(type(value) is int for value in written)

    def _scale_weights(self, weights: NDArray[np.float64]) -> None:
        if whole := in_whole_units(self.given_weights, self.items, weights):
            self.weights, unit = whole
            total = float(self.weights.sum())
            self.capacity = self.safe_weight = float(min(as_written(self.given_capacity) // unit, 2 * total))
            if min(total, OVERFILL * self.capacity) < EXACT_INTEGERS:
                return
        self._refuse_integers(self.given_weights, "weights")
        self.weights = weights[self.items]
        room = min(self.given_capacity, 2 * math.fsum(self.weights))
        rounding = OVERFILL * (len(self.items) + 1) * sys.float_info.epsilon
        self.safe_weight, self.capacity = room * (1 - rounding), room * (1 + rounding)

    def _refuse_integers(self, written: list[float], name: str) -> None:
        """Reals may be added with rounding, but not integers."""
        integers = {item: written[item] for item in self.items.tolist() if type(written[item]) is int}
        if sum(integers.values()) >= EXACT_INTEGERS:
            detail = f"Integers are added exactly, and these {name} add up to 2^53 or more. Use a larger unit."
            raise Invalid(detail, name, max(integers, key=integers.__getitem__))

    def fits(self, saved: bytes) -> bool:
        """Say whether a packing is within the capacity, by the weights as they were written."""
        return exact_sum(self.given_weights[item] for item in self.decode(saved)) <= exact_sum([self.given_capacity])

    def landscape(self, budget: Budget, rng: Random) -> KnapsackLandscape:
        return KnapsackLandscape(self, budget, rng)

    def tabu_attributes(self, landscape: KnapsackLandscape) -> ItemAttributes:
        return ItemAttributes(landscape)

    def crossover(self, landscape: KnapsackLandscape) -> UniformCrossover:
        return UniformCrossover(landscape)

    def encode(self, solution: Any) -> bytes:
        indexes = read_indexes(solution, self.count, every=False)
        if (weight := exact_sum(self.given_weights[item] for item in indexes)) > exact_sum([self.given_capacity]):
            raise Invalid(f"These items weigh {weight:,}, and the capacity is {self.given_capacity:,}.")
        chosen = np.zeros(self.count, np.bool_)
        chosen[indexes] = True
        return bytes(chosen[self.items].tobytes())

    def decode(self, saved: bytes) -> Any:
        return np.sort(self.items[np.frombuffer(saved, np.bool_, len(self.items))]).tolist()

    def cost_of(self, objective: float) -> float:
        return -float(as_written(objective) / self.value_unit)

    def objective_of(self, cost: float) -> float:
        value = Fraction(-cost) * self.value_unit
        if self.integer_values and value.denominator == 1:
            return value.numerator
        return super().objective_of(-float(value))
