"""Tours as a landscape: 2-opt and Or-opt moves towards each city's candidates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, memcpy
    from engine.optimisation.domains.tsp.cities import Cities
    from engine.optimisation.domains.tsp.edge_assembly import EdgeAssembly
    from engine.optimisation.domains.tsp.lin_kernighan import LinKernighan
    from engine.optimisation.domains.tsp.tour import Tour
    from engine.optimisation.landscape import Landscape, Move, Traits, trait
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy
    from cython.cimports.engine.optimisation.domains.tsp.cities import Cities
    from cython.cimports.engine.optimisation.domains.tsp.edge_assembly import EdgeAssembly
    from cython.cimports.engine.optimisation.domains.tsp.lin_kernighan import LinKernighan
    from cython.cimports.engine.optimisation.domains.tsp.tour import Tour
    from cython.cimports.engine.optimisation.landscape import Landscape, Move, Traits, trait
    from cython.cimports.engine.rng import Random

# Each move brings a candidate c next to a city a, in the place of a's neighbour b. Walking either way round the tour:
TWO_OPT = cython.declare(cython.const[cython.int], 0)  # a b … c d        becomes  a c … b d
SHIFT = cython.declare(cython.const[cython.int], 1)  # a b … d c … e f  becomes  a c … e b … d f
TURN = cython.declare(cython.const[cython.int], 2)  # a b … f e … c d  becomes  a c … e b … f d
# Two ways round, times: one city shifted, several shifted, and two more.
VARIANTS = cython.declare(cython.const[cython.int], 8)

SHORT_STRETCH = cython.declare(cython.const[cython.int], 12)
# How many unvisited cities on either side are looked at when no candidate is left.
SCAN_WIDTH = cython.declare(cython.const[cython.int], 100)
CITIES_PER_CLOCK_READ = cython.declare(cython.const[cython.int], 256)
LONGEST_WALK = cython.declare(cython.const[cython.int], 100)
FIRST_REACH = cython.declare(cython.const[cython.int], 12_000)
REACH_GROWTH = cython.declare(cython.const[cython.int], 16)
MOST_WALKS = cython.declare(cython.const[cython.int], 12)

Ends: Any = cython.struct(b=cython.int, d=cython.int, e=cython.int, f=cython.int)


@cython.final
@cython.cclass
class TourLandscape(Landscape):
    """A saved solution lists the cities from the start on. A move holds a in `a`, c in `b` and e in `c`."""

    cities: Cities
    tour: Tour
    chains: LinKernighan
    assembly: EdgeAssembly
    marked_cost: cython.double
    block: Block
    scratch: cython.p_int

    def __init__(self, cities: Cities, start: int, end: int, budget: Budget, rng: Random) -> None:
        size = cities.size
        moves = size * cities.width * VARIANTS
        super().__init__(budget, rng, size=size, neighbourhood=moves, solution_bytes=size * cython.sizeof(cython.int))
        self.cities = cities
        self.tour = Tour(cities, start, end, budget)
        self.chains = LinKernighan(self.tour, budget)
        self.assembly = EdgeAssembly(self.tour, budget, rng)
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
        self.tour.join_partners(self.scratch)
        self.tour.index()
        self.recompute()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def construct(self) -> cython.void:
        lay_nearest_neighbours(self.tour, self.pin_ends(), self.scratch, self.budget, self.rng)
        self.tour.join_partners(self.scratch)
        self.tour.index()
        self.recompute()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def pin_ends(self) -> cython.int:
        """Write the start, the free cities in order, any end and any gap. Count the free ones."""
        order = self.tour.order
        order[0] = self.tour.start
        count: cython.int = 0
        real_cities: cython.int = self.size if self.tour.gap < 0 else self.size - 1
        for city in range(real_cities):
            if city != self.tour.start and city != self.tour.end:
                count += 1
                order[count] = city
        if self.tour.end >= 0:
            order[count + 1] = self.tour.end
        if self.tour.gap >= 0:
            order[self.size - 1] = self.tour.gap
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        if self.tour.heading < 0:
            self.save(self.scratch)
            self.load(self.scratch)
        self.assembly.cross(cython.cast(cython.p_int, other))
        if self.assembly.best.count:
            self.cost += self.assembly.best.delta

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
            steps = self.rng.below(min(self.size - ahead, SHORT_STRETCH) if variant == 2 else self.size - ahead)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ends(self, move: cython.pointer[cython.const[Move]]) -> Ends:
        """Name the other cities whose legs a move changes. A 2-opt move has only two, which stand in for e and f."""
        way = 1 - 2 * (move.kind & 1)
        outwards = way if move.kind // 2 == SHIFT else -way
        return Ends(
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
        self.chains.wake(move.a)
        self.chains.wake(move.b)
        self.chains.wake(at.f)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def traits(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Traits]) -> cython.void:
        at = self.ends(move)
        out.gained[0] = out.gained[1] = leg_trait(move.a, move.b)
        out.lost[0], out.lost[1] = leg_trait(move.a, at.b), leg_trait(move.b, at.d)
        out.lost[2] = leg_trait(at.e, at.f)

    # Hooks

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self, everywhere: cython.bint) -> cython.bint:
        """A large tour is first improved by short reversals only: they cost the same however large it is."""
        if self.size < 3:
            return True
        reach = FIRST_REACH if everywhere and self.size > REACH_GROWTH * FIRST_REACH else self.size
        while True:
            first = self.rng.below(self.size) if everywhere else 0
            for place in range(self.size if everywhere else 0):
                self.chains.wake(self.tour.order[self.tour.wrap(first + place)])
            self.cost -= self.chains.optimise(self.tolerance(), reach)
            if 2 * reach >= self.size or self.budget.ended():
                return True
            reach *= REACH_GROWTH

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def kick(self) -> cython.void:
        """Make a double bridge, A B C D to A D C B, between four cities that a short random walk joins.

        No chain can undo it in one go, and it reverses nothing. Martin, Otto and Felten (1991).
        """
        last = cython.declare(cython.int[4])  # The last city of each part, in the tour's order.
        first = cython.declare(cython.int[4])  # The city after it.
        if self.size < 8 or not self.choose_bridge(last):
            self.wander(2)
            return
        part: cython.int
        for part in range(4):
            first[part] = self.tour.after(last[part], 1)
            self.chains.wake(last[part])
            self.chains.wake(first[part])
        for part in range(4):
            self.cost += self.cities.distance(last[part], first[(part + 2) % 4])
            self.cost -= self.cities.distance(last[part], first[part])
        for part in range(3):
            self.tour.reverse(first[part], last[part + 1], 1)
        self.tour.reverse(last[1], first[2], 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_bridge(self, last: cython.p_int) -> cython.bint:
        city = self.rng.below(self.size)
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
            for _ in range(1 + self.rng.below(LONGEST_WALK)):
                onward = self.cities.leaving.cities[city * self.cities.width + self.rng.below(self.cities.width)]
                city = city if onward == self.tour.gap else onward
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(self) -> cython.void:
        self.tour.mark()
        self.marked_cost = self.cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def revert(self) -> cython.void:
        if self.tour.revert():
            self.cost = self.marked_cost


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def leg_trait(a: cython.int, b: cython.int) -> cython.ulonglong:
    return trait(min(a, b), max(a, b))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lay_nearest_neighbours(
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
    hurried: cython.bint = False
    for place in range(1, count + 1):
        left, right = before[city], after[city]
        after[left], before[right], after[city] = right, left, -1
        hurried = hurried or (place % CITIES_PER_CLOCK_READ == 0 and not budget.alive())
        nearest: cython.int = right if hurried else -1
        if not hurried and rng.below(count + 2) < 3:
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
