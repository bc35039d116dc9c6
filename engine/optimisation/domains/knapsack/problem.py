"""A knapsack to fill."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.errors import Invalid
from engine.limits import Limits
from engine.optimisation.domains.knapsack.landscape import Packing
from engine.optimisation.problem import EXACT_INTEGERS, OptimisationProblem, read_indexes
from engine.rng import Random

MOST_DECIMALS = 9


class KnapsackProblem(OptimisationProblem):
    """The search sees only the `items` that fit and are worth something, the most valuable for their weight first.

    Numbers with a few decimals are scaled to integers, so that 0.1 and 0.2 fill a capacity of 0.3 exactly.
    """

    kind = "knapsack"
    maximises = True

    def __init__(self, values: NDArray[np.float64], weights: NDArray[np.float64], capacity: float) -> None:
        self.count = len(values)
        useful = np.flatnonzero((weights <= capacity) & (values > 0))
        with np.errstate(divide="ignore", over="ignore"):
            self.items = useful[np.argsort(-values[useful] / weights[useful], kind="stable")]
        self.given_weights, self.given_capacity = weights, capacity
        self.values, self.value_scale = _as_integers(values[self.items])
        self.whole_values = _are_integers(self.values)
        room = min(capacity, 2 * math.fsum(weights[self.items]))  # Any more would only spoil the scaling.
        sizes, _ = _as_integers(np.append(weights[self.items], room))
        self.weights, self.capacity = sizes[:-1], float(sizes[-1])
        if _are_integers(self.weights) and (unit := int(np.gcd.reduce(self.weights.astype(np.int64)))):
            self.capacity -= self.capacity % unit  # No selection can use the rest, and bounds are tighter without it.
        self.nbytes = 4 * weights.nbytes

    def landscape(self, budget: Budget, rng: Random) -> Packing:
        return Packing(self, budget, rng)

    def encode(self, solution: Any) -> bytes:
        chosen = np.zeros(self.count, np.bool_)
        chosen[read_indexes(solution, self.count, every=False)] = True
        taken, weight = chosen[self.items], math.fsum(self.given_weights[chosen])
        if weight > self.given_capacity * (1 + 1e-12) or sum(self.weights[taken].tolist()) > self.capacity:
            raise Invalid(f"These items weigh {weight:,}, and the capacity is {self.given_capacity:,}.")
        return bytes(taken.tobytes())

    def decode(self, saved: bytes) -> Any:
        return np.sort(self.items[np.frombuffer(saved, np.bool_, len(self.items))]).tolist()

    def cost_of(self, objective: float) -> float:
        scaled = objective * self.value_scale
        return -(round(scaled) if round(scaled) / self.value_scale == objective else scaled)

    def objective_of(self, cost: float) -> float:
        return super().objective_of(cost / self.value_scale)

    def best_algorithm(self, limits: Limits) -> str:
        return "dynamic_programming"


def _are_integers(numbers: NDArray[np.float64]) -> bool:
    """Say whether every sum of these numbers is an exact integer."""
    return bool((numbers == np.round(numbers)).all() and numbers.sum() < EXACT_INTEGERS)


def _as_integers(numbers: NDArray[np.float64]) -> tuple[NDArray[np.float64], int]:
    """Return the numbers times the least power of ten that makes them integers, and that power; else as they are."""
    for decimals in range(MOST_DECIMALS + 1):
        scaled = np.round(numbers * 10**decimals)
        if (scaled / 10**decimals == numbers).all() and _are_integers(scaled):
            return scaled, 10**decimals
    return numbers, 1
