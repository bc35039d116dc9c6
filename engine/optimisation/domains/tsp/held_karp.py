"""The shortest tour, by dynamic programming over subsets of the cities. Held and Karp (1962)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import exact_search

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY, bit, lowest_bit, popcount
    from engine.optimisation.domains.tsp.cities import Cities
    from engine.optimisation.operators import Descent
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, bit, lowest_bit, popcount
    from cython.cimports.engine.optimisation.domains.tsp.cities import Cities
    from cython.cimports.engine.optimisation.operators import Descent
    from cython.cimports.engine.optimisation.search import LandscapeSearch


@exact_search
def held_karp(search: LandscapeSearch) -> None:
    descent: Descent = search.problem.descent(search.landscape)
    with cython.nogil:
        descent.descend(True, INFINITY)  # Something to show if the budget ends first.
        search.update_incumbent()
    table: SubsetTable = SubsetTable(search)
    with cython.nogil:
        if table.fill(search):
            search.landscape.load(table.read_tour())
            search.update_incumbent()
            search.incumbent.bound = search.incumbent.cost


@cython.final
@cython.cclass
class SubsetTable:
    """For each set of free cities and each city in it, the shortest way from the start through the set to that city."""

    count: cython.int
    free: cython.int[32]
    legs: cython.double[1024]  # A row for each free city: the legs to it from the others.
    from_start: cython.double[32]
    to_finish: cython.double[32]
    partners: cython.ulonglong[32]  # For each free city, the set of those that a fixed leg joins it to.
    partners_of_start: cython.ulonglong
    has_fixed_legs: cython.bint
    tour: cython.int[32]
    block: Block
    shortest: cython.p_double

    def __init__(self, search: LandscapeSearch) -> None:
        problem = search.problem
        cities: Cities = problem.cities
        free = [city for city in range(problem.count) if city not in (problem.first, problem.last)]
        tail = [city for city in (problem.last, cities.dummy) if city >= 0]
        self.count = len(free)
        self.has_fixed_legs = cities.partners != cython.NULL
        for place, city in enumerate([problem.first, *free, *tail]):
            self.tour[place] = city
        for i, city in enumerate(free):
            self.free[i] = city
            self.from_start[i] = cities.true_distance(problem.first, city)
            self.to_finish[i] = cities.true_distance(city, tail[0] if tail else problem.first)
            self.partners_of_start |= bit(i) if cities.are_partners(problem.first, city) else 0
            for j, other in enumerate(free):
                self.partners[i] |= bit(j) if cities.are_partners(city, other) else 0
                self.legs[i * self.count + j] = cities.true_distance(other, city)
        self.block = Block(search.budget)
        self.shortest = cython.cast(
            cython.p_double, self.block.require(bit(self.count) * self.count * cython.sizeof(cython.double))
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def legs_to(self, city: cython.int) -> cython.p_double:
        return cython.address(self.legs[city * self.count])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill(self, search: LandscapeSearch) -> cython.bint:
        visited: cython.ulonglong
        previous: cython.int = 0
        for visited in range(1, bit(self.count)):
            if not search.budget.spend_many(popcount(visited)):
                return False
            lasts = visited
            while lasts:
                last = lowest_bit(lasts)
                lasts &= lasts - 1
                rest = visited ^ bit(last)
                before = self.may_precede(rest, last) if self.has_fixed_legs else rest
                way = self.shortest_path(rest, before, self.legs_to(last), cython.address(previous))
                way = way if rest else self.from_start[last]
                self.shortest[visited * self.count + last] = way
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def may_precede(self, visited: cython.ulonglong, city: cython.int) -> cython.ulonglong:
        """Return those of the `visited` cities that may come just before a city, if every fixed leg is to be used."""
        if self.partners_of_start & bit(city) and visited | bit(city) != bit(self.count) - 1:
            return 0
        needed = self.partners[city] & visited
        return visited if needed == 0 else needed if needed & (needed - 1) == 0 else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def shortest_path(
        self, visited: cython.ulonglong, lasts: cython.ulonglong, onward: cython.p_double, last: cython.p_int
    ) -> cython.double:
        """Return the shortest way through `visited` to one of `lasts` and along its `onward` leg, and write which."""
        row = self.shortest + visited * self.count
        best: cython.double = INFINITY
        best_city: cython.int = 0
        while lasts:
            city = lowest_bit(lasts)
            lasts &= lasts - 1
            best_city = city if row[city] + onward[city] < best else best_city
            best = min(best, row[city] + onward[city])
        last[0] = best_city
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_tour(self) -> cython.p_int:
        visited = bit(self.count) - 1
        lasts = visited
        onward: cython.p_double = self.to_finish
        last: cython.int = 0
        for place in range(self.count, 0, -1):
            self.shortest_path(visited, lasts, onward, cython.address(last))
            self.tour[place] = self.free[last]
            visited ^= bit(last)
            lasts, onward = self.may_precede(visited, last), self.legs_to(last)
        return self.tour
