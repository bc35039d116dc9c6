"""Tours as a landscape: 2-opt and Or-opt moves towards each city's candidates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, memcpy
    from engine.optimisation.domains.tsp.cities import Cities
    from engine.optimisation.domains.tsp.lin_kernighan import LinKernighan
    from engine.optimisation.domains.tsp.tour import Tour
    from engine.optimisation.landscape import Landscape
    from engine.rng import Random

    Move: Any
    MoveEndpoints: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy
    from cython.cimports.engine.optimisation.domains.tsp.cities import Cities
    from cython.cimports.engine.optimisation.domains.tsp.lin_kernighan import LinKernighan
    from cython.cimports.engine.optimisation.domains.tsp.tour import Tour
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.rng import Random

# Each move brings a candidate c next to a city a, in the place of a's neighbour b. Walking either way round the tour:
TWO_OPT = cython.declare(cython.const[cython.int], 0)  # a b … c d        becomes  a c … b d
SHIFT = cython.declare(cython.const[cython.int], 1)  # a b … d c … e f  becomes  a c … e b … d f
TURN = cython.declare(cython.const[cython.int], 2)  # a b … f e … c d  becomes  a c … e b … f d
# Two ways round, times: one city shifted, several shifted, and two more.
VARIANTS = cython.declare(cython.const[cython.int], 8)

SHORT_SEGMENT = cython.declare(cython.const[cython.int], 12)
# How many unvisited cities on either side are looked at when no candidate is left.
SCAN_WIDTH = cython.declare(cython.const[cython.int], 100)
CITIES_PER_CLOCK_READ = cython.declare(cython.const[cython.int], 256)


@cython.final
@cython.cclass
class TourLandscape(Landscape):
    """A saved solution lists the cities from the start on. A move holds a in `a`, c in `b` and e in `c`."""

    def __init__(self, cities: Cities, start: int, end: int, budget: Budget, rng: Random) -> None:
        size = cities.size
        moves = size * cities.width * VARIANTS
        super().__init__(budget, rng, size=size, neighbourhood=moves, solution_bytes=size * cython.sizeof(cython.int))
        self.cities = cities
        self.tour = Tour(cities, start, end, budget)
        self.lin_kernighan = LinKernighan(self.tour, budget)
        self.block = Block(budget)
        self.scratch = cython.cast(cython.p_int, self.block.require(2 * self.solution_bytes))

    # A solution

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def save(self, solution: cython.p_void) -> cython.void:
        self.tour.write(cython.cast(cython.p_int, solution))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        memcpy(self.tour.order, solution, self.solution_bytes)
        self.tour.index()
        self.recompute()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recompute(self) -> cython.void:
        self.cost = self.tour.length()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def randomise(self) -> cython.void:
        free = self.pin_ends()
        self.rng.shuffle(self.tour.order + 1, free)
        self.tour.enforce_fixed_legs(self.scratch)
        self.tour.index()
        self.recompute()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def construct(self) -> cython.void:
        nearest_neighbour_tour(self.tour, self.pin_ends(), self.scratch, self.budget, self.rng)
        self.tour.enforce_fixed_legs(self.scratch)
        self.tour.index()
        self.recompute()

    def pin_ends(self) -> cython.int:
        """Write the start, the free cities in order, any end and any dummy city. Count the free ones."""
        order = self.tour.order
        order[0] = self.tour.start
        count: cython.int = 0
        real_cities: cython.int = self.size if self.tour.dummy < 0 else self.size - 1
        for city in range(real_cities):
            if city != self.tour.start and city != self.tour.end:
                count += 1
                order[count] = city
        if self.tour.end >= 0:
            order[count + 1] = self.tour.end
        if self.tour.dummy >= 0:
            order[self.size - 1] = self.tour.dummy
        return count

    # Its neighbours

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        if self.size < 3:
            return False
        slot, variant = index // VARIANTS, index % VARIANTS // 2
        way = 1 - 2 * (index & 1)
        candidates = self.cities.leaving if way > 0 else self.cities.arriving
        a, city = slot // self.cities.width, candidates.cities[slot]
        ahead = self.tour.steps(a, city, way)
        if ahead < 2:
            return False

        kind, steps = SHIFT, 0  # From c to e.
        if variant == 1:
            steps = 1 + self.rng.below(2)
        elif variant > 1 and not self.cities.symmetric:
            steps = self.rng.below(min(self.size - ahead, SHORT_SEGMENT) if variant == 2 else self.size - ahead)
        elif variant == 2:
            kind = TWO_OPT
        elif variant == 3:
            kind, steps = TURN, -1 - self.rng.below(2)
        if not 2 <= ahead + steps < self.size:
            return False
        move.kind, move.a, move.b, move.c = kind * 2 + (index & 1), a, city, self.tour.after(city, steps * way)

        at = self.ends(move)
        if self.tour.is_fixed(a, at.b) or self.tour.is_fixed(city, at.d):
            return False
        move.delta = candidates.lengths[slot] - self.tour.leg(a, at.b, way) - self.tour.leg(at.d, city, way)
        if kind == TWO_OPT:
            move.delta += self.cities.distance(at.b, at.d)
            return at.d != a
        move.delta += self.tour.leg(at.e, at.b, way) + self.tour.leg(at.d, at.f, way) - self.tour.leg(at.e, at.f, way)
        return not self.tour.is_fixed(at.e, at.f)

    def ends(self, move: cython.pointer[cython.const[Move]]) -> MoveEndpoints:
        """Name the other cities whose legs a move changes. A 2-opt move has only two, which stand in for e and f."""
        way = 1 - 2 * (move.kind & 1)
        outwards = way if move.kind // 2 == SHIFT else -way
        return MoveEndpoints(
            self.tour.after(move.a, way),
            self.tour.after(move.b, -outwards),
            move.c,
            self.tour.after(move.c, -outwards if move.kind // 2 == TWO_OPT else outwards),
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        kind, way, at = move.kind // 2, 1 - 2 * (move.kind & 1), self.ends(move)
        if kind == SHIFT:
            self.tour.reverse(at.b, at.e, way)
            self.tour.reverse(at.e, move.b, way)
            self.tour.reverse(at.d, at.b, way)
        else:
            self.tour.reverse(at.b, move.b, way)
            if kind == TURN:
                self.tour.reverse(at.f, at.b, way)
        self.cost += move.delta
        self.lin_kernighan.activate(move.a)
        self.lin_kernighan.activate(move.b)
        self.lin_kernighan.activate(at.f)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def nearest_neighbour_tour(
    tour: Tour, count: cython.int, scratch: cython.p_int, budget: Budget, rng: Random
) -> cython.void:
    """Reorder the `count` cities after the start so that each is the nearest one left, bar a few random jumps.

    The unvisited ones form a ring in the order of their numbers, which follow their places. A city that has no
    candidate left looks along that ring. When time is up, the rest are taken as they come.
    """
    before, after = scratch, scratch + tour.size
    for city in range(tour.size):
        after[city] = -1  # Visited, or not free.
    for place in range(count + 1):
        city, following = tour.order[place], tour.order[place + 1 if place < count else 0]
        after[city], before[following] = following, city

    width = tour.cities.width
    city = tour.start
    out_of_time: cython.bint = False
    for place in range(1, count + 1):
        left, right = before[city], after[city]
        after[left], before[right], after[city] = right, left, -1
        out_of_time = out_of_time or (place % CITIES_PER_CLOCK_READ == 0 and not budget.alive())
        nearest: cython.int = right if out_of_time else -1
        if not out_of_time and rng.below(count + 2) < 3:
            nearest = right
            for _ in range(rng.below(min(count - place + 1, SCAN_WIDTH))):
                nearest = after[nearest]
        for slot in range(city * width, (city + 1) * width):
            if nearest < 0 and after[tour.cities.leaving.cities[slot]] >= 0:
                nearest = tour.cities.leaving.cities[slot]
        if nearest < 0:
            shortest: cython.double = INFINITY
            for _ in range(min((count - place) // 2 + 1, SCAN_WIDTH)):
                to_left, to_right = tour.cities.distance(city, left), tour.cities.distance(city, right)
                if min(to_left, to_right) < shortest:
                    nearest, shortest = left if to_left < to_right else right, min(to_left, to_right)
                left, right = before[left], after[right]
        tour.order[place] = city = nearest
