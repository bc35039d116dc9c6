"""A tour to find: its cities, and where it starts and ends."""

import functools
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.errors import Invalid, quote
from engine.optimisation.domains.tsp.cities import Cities
from engine.optimisation.domains.tsp.duplicates import representatives
from engine.optimisation.domains.tsp.landscape import TourLandscape
from engine.optimisation.domains.tsp.legs import Legs
from engine.optimisation.domains.tsp.operators import (
    DoubleBridge,
    EdgeAssemblyCrossover,
    LegAttributes,
    LinKernighanDescent,
)
from engine.optimisation.preferences import HELD_KARP_MOST_CITIES
from engine.optimisation.problem import OptimisationProblem, read_indexes
from engine.result import Result
from engine.rng import Random

ANY_CITY = -1


@dataclass
class TourInstance:
    """What lasts of a problem: a matrix or coordinates as `Cities` takes them, and those once a search needs them."""

    metric: str
    data: NDArray[np.float64]
    closed: bool
    legs: Legs | None = None  # Of a matrix. `data` is then their lengths.
    fixed_legs: list[tuple[int, int]] = field(default_factory=list)
    warnings: tuple[str, ...] = ()

    @functools.cached_property
    def representatives(self) -> NDArray[np.intp]:
        """For each city, the one that stands for it in a search. What may be solved exactly is left as it is."""
        if self.fixed_legs or len(self.data) <= HELD_KARP_MOST_CITIES:
            return np.arange(len(self.data))
        return representatives(self.metric, self.data)

    @functools.cached_property
    def merged(self) -> tuple[Cities, NDArray[np.intc]]:
        return self.merge(self.representatives)

    def merge(self, representatives: NDArray[np.intp]) -> tuple[Cities, NDArray[np.intc]]:
        """Return the representatives as a search's cities, and which of those stands for each of the caller's."""
        is_kept = representatives == np.arange(len(self.data))
        data = self.data
        if not is_kept.all():
            data = data[np.ix_(is_kept, is_kept)] if self.metric == "matrix" else data[is_kept]
        cities = Cities(self.metric, data, self.closed, self.fixed_legs)
        return cities, np.argsort(cities.names).astype(np.intc)[(np.cumsum(is_kept) - 1)[representatives]]

    @property
    def nbytes(self) -> int:
        derived = [*self.merged[0].arrays, self.merged[1], self.representatives] if "merged" in vars(self) else []
        return self.data.nbytes + sum(array.nbytes for array in derived if array is not self.data)


class TourProblem(OptimisationProblem):
    kind = "tsp"
    mutation_rate = 0.0

    def __init__(self, instance: TourInstance, start: int, end: int = ANY_CITY) -> None:
        self.instance = instance
        self.count = len(instance.data)
        self.start = start
        self.end = end
        if instance.legs:
            self.infeasible_cost = instance.legs.missing

    @property
    def address_count(self) -> int:
        return int(np.count_nonzero(self.instance.representatives == np.arange(self.count)))

    def prepare(self) -> None:
        end = None if self.end == ANY_CITY else self.end
        if self.instance.legs and (reason := self.instance.legs.why_infeasible(self.start, end, self.instance.closed)):
            self.proven_infeasible = True
            self.warn(f"The missing legs leave no tour: {reason}.")
        kept = self.instance.representatives
        if end is not None and kept[end] == kept[self.start]:  # A search needs its two ends to differ.
            kept = np.where(kept == kept[end], self.start, kept)
            kept[end] = end
            self._search_among(*self.instance.merge(kept))
        else:
            self._search_among(*self.instance.merged)

    def _search_among(self, cities: Cities, city_of: NDArray[np.intc]) -> None:
        self.cities, self.city_of = cities, city_of
        self.first = int(city_of[self.start])
        self.last = ANY_CITY if self.end == ANY_CITY else int(city_of[self.end])

    def landscape(self, budget: Budget, rng: Random) -> TourLandscape:
        return TourLandscape(self.cities, self.first, self.last, budget, rng)

    def tabu_attributes(self, landscape: TourLandscape) -> LegAttributes:
        return LegAttributes(landscape)

    def crossover(self, landscape: TourLandscape) -> EdgeAssemblyCrossover:
        return EdgeAssemblyCrossover(landscape)

    def descent(self, landscape: TourLandscape) -> LinKernighanDescent:
        return LinKernighanDescent(landscape)

    def perturbation(self, landscape: TourLandscape) -> DoubleBridge:
        return DoubleBridge(landscape)

    def check_solution(self, solution: Any) -> None:
        """A closed tour may be written from any of its cities."""
        order = read_indexes(solution, self.count, every=True)
        if not self.instance.closed:
            if order[0] != self.start:
                raise Invalid(f"This open tour must begin with its start, {self.start}.", 0)
            if self.end not in (ANY_CITY, order[-1]):
                raise Invalid(f"This open tour must finish with its end, {self.end}.", self.count - 1)
        if self.instance.legs:
            for place in np.flatnonzero(self._lengths(order) == self.instance.legs.missing)[:1].tolist():
                raise Invalid(f"There is no leg from {order[place]} to {order[(place + 1) % self.count]}.", place)
        places = np.argsort(order)
        for a, b in self.instance.fixed_legs:
            if abs(places[a] - places[b]) not in (1, self.count - 1):
                raise Invalid(f"The leg between {a} and {b} is fixed, so the tour must use it.", int(places[a]))

    def _lengths(self, order: list[int]) -> NDArray[np.float64]:
        """Look up a tour's legs in the matrix."""
        lengths: NDArray[np.float64] = self.instance.data[order, np.roll(order, -1)]
        return lengths if self.instance.closed else lengths[:-1]

    def concluded(self, result: Result, *, final: bool) -> Result:
        solution = result.answer["solution"]
        return replace(result, warnings=self._placeholder_warnings(solution)) if solution else result

    def _placeholder_warnings(self, solution: list[int]) -> list[str]:
        legs = self.instance.legs
        if legs is None or (length := legs.find_placeholder(lengths := self._lengths(solution))) is None:
            return []
        place = int(np.argmax(lengths == length))
        return [
            f"The tour goes from {solution[place]} to {solution[(place + 1) % self.count]}, a distance of "
            f"{quote(self.objective_of(length))}, far beyond the others. If that stands for a missing leg, write null: "
            "no tour will then use it."
        ]

    def cost_of(self, objective: float) -> float:
        legs = self.instance.legs
        return legs.cost_of(objective) if legs and legs.huge else objective

    def objective_of(self, cost: float) -> float:
        legs = self.instance.legs
        return legs.true_length(cost) if legs and cost >= legs.reduced else super().objective_of(cost)

    def encode(self, solution: Any) -> bytes:
        walk = self.city_of[np.array(solution, np.intp)]
        tour = walk[np.sort(np.unique(walk, return_index=True)[1])]
        if self.last != ANY_CITY:
            tour = np.append(tour[tour != self.last], self.last)
        if not self.instance.closed:
            walk, tour = np.append(walk, self.cities.dummy), np.append(tour, self.cities.dummy)
        walk, tour = walk.astype(np.intc), tour.astype(np.intc)
        if self.cities.length(tour) > self.cities.length(walk) * (1 + 1e-12):
            # Rounded distances can favour coming back to an address, and a result is never worse than its warm start.
            self._search_among(*self.instance.merge(np.arange(self.count)))
            return self.encode(solution)
        return tour.tobytes()

    def decode(self, saved: bytes) -> Any:
        tour = np.frombuffer(saved, np.intc, len(self.cities.names))
        if len(tour) == self.count:
            return self.cities.names[tour].tolist()
        places = np.argsort(tour)[self.city_of]
        places[self.start] = -1
        if self.end != ANY_CITY:
            places[self.end] = len(tour)
        return np.argsort(places, kind="stable").tolist()
