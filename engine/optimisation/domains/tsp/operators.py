"""The operators of tours. With them, iterated local search is chained Lin-Kernighan."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.optimisation.domains.tsp.edge_assembly import EdgeAssembly
    from engine.optimisation.domains.tsp.landscape import TourLandscape
    from engine.optimisation.domains.tsp.tour import Tour
    from engine.optimisation.landscape import Move
    from engine.optimisation.operators import (
        Attributes,
        Crossover,
        Descent,
        Perturbation,
        TabuAttributes,
        attribute,
        random_walk,
    )
else:
    from cython.cimports.engine.optimisation.domains.tsp.edge_assembly import EdgeAssembly
    from cython.cimports.engine.optimisation.domains.tsp.landscape import TourLandscape
    from cython.cimports.engine.optimisation.domains.tsp.tour import Tour
    from cython.cimports.engine.optimisation.landscape import Move
    from cython.cimports.engine.optimisation.operators import (
        Attributes,
        Crossover,
        Descent,
        Perturbation,
        TabuAttributes,
        attribute,
        random_walk,
    )

LONGEST_WALK = cython.declare(cython.const[cython.int], 100)
FIRST_REACH = cython.declare(cython.const[cython.int], 12_000)
REACH_GROWTH = cython.declare(cython.const[cython.int], 16)
MOST_WALKS = cython.declare(cython.const[cython.int], 12)


@cython.final
@cython.cclass
class LinKernighanDescent(Descent):
    tours: TourLandscape
    tour: Tour

    def __init__(self, tours: TourLandscape) -> None:
        self.tours, self.tour = tours, tours.tour

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self, everywhere: cython.bint, cutoff: cython.double) -> cython.void:
        """A large tour is first improved by short reversals only: they cost the same however large it is."""
        if self.tours.size < 3:
            return
        reach = FIRST_REACH if everywhere and self.tours.size > REACH_GROWTH * FIRST_REACH else self.tours.size
        while True:
            first = self.tours.rng.below(self.tours.size) if everywhere else 0
            for place in range(self.tours.size if everywhere else 0):
                self.tours.lin_kernighan.activate(self.tour.order[self.tour.wrap(first + place)])
            self.tours.cost -= self.tours.lin_kernighan.optimise(self.tours.tolerance(), reach)
            if 2 * reach >= self.tours.size or self.tours.budget.ended():
                return
            reach *= REACH_GROWTH


@cython.final
@cython.cclass
class DoubleBridge(Perturbation):
    tours: TourLandscape
    tour: Tour
    saved_cost: cython.double

    def __init__(self, tours: TourLandscape) -> None:
        self.landscape = self.tours = tours  # The tour has a journal, so nothing is copied.
        self.tour = tours.tour

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def kick(self) -> cython.void:
        """Make a double bridge, A B C D to A D C B, between four cities that a short random walk joins.

        No chain can undo it in one go, and it reverses nothing. Martin, Otto and Felten (1991).
        """
        last = cython.declare(cython.int[4])  # The last city of each part, in the tour's order.
        first = cython.declare(cython.int[4])  # The city after it.
        if self.tours.size < 8 or not self.choose_bridge(last):
            random_walk(self.landscape, 2)
            return
        part: cython.int
        for part in range(4):
            first[part] = self.tour.after(last[part], 1)
            self.tours.lin_kernighan.activate(last[part])
            self.tours.lin_kernighan.activate(first[part])
        for part in range(4):
            self.tours.cost += self.tours.cities.distance(last[part], first[(part + 2) % 4])
            self.tours.cost -= self.tours.cities.distance(last[part], first[part])
        for part in range(3):
            self.tour.reverse(first[part], last[part + 1], 1)
        self.tour.reverse(last[1], first[2], 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_bridge(self, last: cython.p_int) -> cython.bint:
        city = self.tours.rng.below(self.tours.size)
        count: cython.int = 0
        for _ in range(MOST_WALKS):
            slot = count
            usable: cython.bint = not self.tour.is_fixed(city, self.tour.after(city, 1))
            for earlier in range(count):
                usable &= last[earlier] != city
            if usable:
                while slot and self.tour.steps(last[0], last[slot - 1], 1) > self.tour.steps(last[0], city, 1):
                    last[slot] = last[slot - 1]
                    slot -= 1
                last[slot] = city
                count += 1
                if count == 4:
                    return True
            for _ in range(1 + self.tours.rng.below(LONGEST_WALK)):
                onward = self.tours.cities.leaving.cities[
                    city * self.tours.cities.width + self.tours.rng.below(self.tours.cities.width)
                ]
                city = city if onward == self.tour.dummy else onward
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def checkpoint(self) -> cython.void:
        self.tour.checkpoint()
        self.saved_cost = self.tours.cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rollback(self) -> cython.void:
        if self.tour.rollback():
            self.tours.cost = self.saved_cost


@cython.final
@cython.cclass
class EdgeAssemblyCrossover(Crossover):
    tours: TourLandscape
    tour: Tour
    assembly: EdgeAssembly

    def __init__(self, tours: TourLandscape) -> None:
        self.tours, self.tour = tours, tours.tour
        self.assembly = EdgeAssembly(tours.tour, tours.budget, tours.rng)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        if self.tour.orientation < 0:
            self.tours.save(self.tours.scratch)
            self.tours.load(self.tours.scratch)
        self.assembly.cross(cython.cast(cython.p_int, other))
        if self.assembly.best.count:
            self.tours.cost += self.assembly.best.delta


@cython.final
@cython.cclass
class LegAttributes(TabuAttributes):
    tours: TourLandscape

    def __init__(self, tours: TourLandscape) -> None:
        self.tours = tours

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def describe(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Attributes]) -> cython.void:
        at = self.tours.ends(move)
        out.added[0] = out.added[1] = leg_attribute(move.a, move.b)
        out.dropped[0], out.dropped[1] = leg_attribute(move.a, at.b), leg_attribute(move.b, at.d)
        out.dropped[2] = leg_attribute(at.e, at.f)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def leg_attribute(a: cython.int, b: cython.int) -> cython.ulonglong:
    return attribute(min(a, b), max(a, b))
