"""A tour to find: its cities, and where it starts and ends."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.errors import Invalid
from engine.limits import Limits
from engine.optimisation.domains.tsp.cities import Cities
from engine.optimisation.domains.tsp.landscape import TourLandscape
from engine.optimisation.entries import HELD_KARP_MOST_CITIES
from engine.optimisation.problem import OptimisationProblem, read_indexes
from engine.rng import Random

ANY_CITY = -1
# Cautious guesses at speed, for `auto`.
HELD_KARP_STATES_PER_MS = 10_000
NODES_PER_MS = 1_500
BREEDING_PAIRS_PER_MS = 4_000  # The time that a population needs grows about as the number of pairs of cities.


@dataclass
class Atlas:
    """What lasts of a problem: a matrix or coordinates as `Cities` takes them, and those once a search needs them."""

    metric: str
    data: NDArray[np.float64]
    closed: bool

    @functools.cached_property
    def cities(self) -> Cities:
        return Cities(self.metric, self.data, self.closed)

    @property
    def nbytes(self) -> int:
        derived = self.cities.arrays if "cities" in vars(self) else []
        return self.data.nbytes + sum(array.nbytes for array in derived if array is not self.data)


class TourProblem(OptimisationProblem):
    kind = "tsp"
    mutation_rate = 0.0

    def __init__(self, atlas: Atlas, start: int, end: int = ANY_CITY) -> None:
        self.atlas = atlas
        self.count = len(atlas.data)
        self.start = start
        self.end = end

    def prepare(self) -> None:
        self.cities = self.atlas.cities
        self.first = int(np.argmax(self.cities.names == self.start))
        self.last = ANY_CITY if self.end == ANY_CITY else int(np.argmax(self.cities.names == self.end))

    def landscape(self, budget: Budget, rng: Random) -> TourLandscape:
        return TourLandscape(self.cities, self.first, self.last, budget, rng)

    def check_solution(self, solution: Any) -> None:
        """A closed tour may be written from any of its cities."""
        order = read_indexes(solution, self.count, every=True)
        if not self.atlas.closed:
            if order[0] != self.start:
                raise Invalid(f"This open tour must begin with its start, {self.start}.", 0)
            if self.end not in (ANY_CITY, order[-1]):
                raise Invalid(f"This open tour must finish with its end, {self.end}.", self.count - 1)

    def encode(self, solution: Any) -> bytes:
        order = np.argsort(self.cities.names)[np.array(solution, np.intp)]
        return np.array(order if self.atlas.closed else np.append(order, self.cities.gap), np.intc).tobytes()

    def decode(self, saved: bytes) -> Any:
        return self.cities.names[np.frombuffer(saved, np.intc, self.count)].tolist()

    def best_algorithm(self, limits: Limits) -> str:
        if self.count <= HELD_KARP_MOST_CITIES:
            states = self.count * 2**self.count // 4
            affordable = min(limits.time_ms * HELD_KARP_STATES_PER_MS, (limits.nodes or 2 * states) // 2)
            if states <= affordable and 16 * states < limits.memory_mb << 20:
                return "held_karp"
        ms = min(limits.time_ms, (limits.nodes or math.inf) / NODES_PER_MS)
        can_converge = self.count**2 <= ms * BREEDING_PAIRS_PER_MS and limits.depth is None
        return "genetic" if can_converge else "iterated_local_search"
