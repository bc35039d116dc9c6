"""The MAX-MIN ant system, with a Lin-Kernighan descent for each ant. Stützle and Hoos (2000).

Pheromone lies only on the legs to each city's candidates, so memory grows with the number of cities, not its square.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.optimisation.domains.tsp.cities import Cities
    from engine.optimisation.domains.tsp.landscape import TourLandscape
    from engine.optimisation.operators import Descent
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.domains.tsp.cities import Cities
    from cython.cimports.engine.optimisation.domains.tsp.landscape import TourLandscape
    from cython.cimports.engine.optimisation.operators import Descent
    from cython.cimports.engine.optimisation.search import LandscapeSearch

PATIENCE = cython.declare(cython.const[cython.int], 100)  # Generations without a better tour, before a restart.
BEST_SO_FAR_EVERY = cython.declare(cython.const[cython.int], 3)  # In other generations their own best ant deposits.
SCAN_WIDTH = cython.declare(cython.const[cython.int], 500)  # Unvisited cities looked at when no candidate is left.


@local_search
def ant_colony(search: LandscapeSearch, ants: int, evaporation: float) -> None:
    colony: AntColony = AntColony(search, ants, evaporation)
    with cython.nogil:
        while True:
            colony.converge()
            if not search.restart():
                break


@cython.final
@cython.cclass
class AntColony:
    """Pheromone runs from `floor` to 1, in the order of the candidate lists."""

    search: LandscapeSearch
    tours: TourLandscape
    cities: Cities
    descent: Descent
    ants: cython.int
    evaporation: cython.double
    floor: cython.double
    block: Block
    pheromone: cython.p_double
    visibility: cython.p_double
    generation_best: cython.p_int
    restart_best: cython.p_int

    def __init__(self, search: LandscapeSearch, ants: int, evaporation: float) -> None:
        self.search, self.ants, self.evaporation = search, ants, evaporation
        self.tours = cython.cast(TourLandscape, search.landscape)
        self.cities = self.tours.cities
        self.descent = search.problem.descent(search.landscape)
        self.floor = 0.5 / self.cities.size
        width = self.cities.width
        slots: cython.size_t = self.cities.size * width
        self.block = Block(search.budget)
        self.block.require(2 * slots * cython.sizeof(cython.double) + 2 * self.tours.solution_bytes)
        self.pheromone = cython.cast(cython.p_double, self.block.data)
        self.visibility = self.pheromone + slots
        self.generation_best = cython.cast(cython.p_int, self.visibility + slots)
        self.restart_best = self.generation_best + self.cities.size
        lengths = self.cities.leaving.lengths
        for slot in range(slots):
            # The inverse square of a leg's length, in a unit that keeps it finite where a length is 0.
            unit = lengths[slot - slot % width + width // 2] / 10
            self.visibility[slot] = (unit / (lengths[slot] + unit)) ** 2 + 1e-100 if unit > 0 else 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def converge(self) -> cython.void:
        """Run generations from fresh trails, until they have long found no better tour."""
        for slot in range(self.cities.size * self.cities.width):
            self.pheromone[slot] = 1
        shortest = self.improve()
        self.tours.save(self.restart_best)
        stale: cython.int = 0
        while stale < PATIENCE and self.search.next_iteration():
            stale += 1
            shortest_now: cython.double = INFINITY
            for _ in range(self.ants):
                if not (self.search.budget.spend() and self.walk()):
                    return
                if self.improve() < shortest_now:
                    shortest_now = self.tours.cost
                    self.tours.save(self.generation_best)
                if self.tours.cost < shortest - self.tours.tolerance():
                    shortest, stale = self.tours.cost, 0
                    self.tours.save(self.restart_best)
            self.update(self.generation_best if stale % BEST_SO_FAR_EVERY else self.restart_best)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def improve(self) -> cython.double:
        self.descent.descend(True, INFINITY)
        self.search.update_incumbent()
        return self.tours.cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def walk(self) -> cython.bint:
        """Build one ant's tour by swapping each chosen city forward. Return false if the budget ended first."""
        free = self.tours.pin_ends()
        self.tours.tour.index()
        order, position = self.tours.tour.order, self.tours.tour.position
        for place in range(1, free):
            if place % 256 == 0 and not self.search.budget.alive():
                break
            chosen = self.choose(place, free)
            order[place], order[chosen] = order[chosen], order[place]
            position[order[place]], position[order[chosen]] = place, chosen
        self.tours.tour.enforce_fixed_legs(self.tours.scratch)
        self.tours.tour.index()
        self.tours.recompute()
        return not self.search.budget.ended()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, first: cython.int, last: cython.int) -> cython.int:
        """The unvisited cities are at these places of the tour. Draw a candidate among them, or take the nearest."""
        order = self.tours.tour.order
        city = order[first - 1]
        chosen: cython.int = -1
        total: cython.double = 0
        for slot in range(city * self.cities.width, (city + 1) * self.cities.width):
            place = self.tours.tour.position[self.cities.leaving.cities[slot]]
            if first <= place <= last:
                weight = self.pheromone[slot] * self.visibility[slot]
                total += weight
                if self.search.rng.uniform() * total <= weight:
                    chosen = place
        if chosen >= 0:
            return chosen
        nearest: cython.double = INFINITY
        stride: cython.int = 1 + (last - first) // SCAN_WIDTH
        for step in range((last - first) // stride + 1):
            place = first + step * stride
            if self.cities.distance(city, order[place]) < nearest:
                nearest, chosen = self.cities.distance(city, order[place]), place
        return chosen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update(self, tour: cython.p_int) -> cython.void:
        """Evaporate everywhere, and deposit along one tour."""
        size = self.cities.size
        for slot in range(size * self.cities.width):
            self.pheromone[slot] = max(self.floor, self.pheromone[slot] * (1 - self.evaporation))
        for place in range(size):
            self.deposit(tour[place], tour[(place + 1) % size])
            if self.cities.symmetric:
                self.deposit(tour[(place + 1) % size], tour[place])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def deposit(self, city: cython.int, other: cython.int) -> cython.void:
        for slot in range(city * self.cities.width, (city + 1) * self.cities.width):
            if self.cities.leaving.cities[slot] == other:
                self.pheromone[slot] = min(1.0, self.pheromone[slot] + self.evaporation)
