"""Edge assembly crossover. Nagata and Kobayashi (2013), "A Powerful Genetic Algorithm Using Edge Assembly Crossover".

Where two tours differ, their legs form AB-cycles, which alternate between the one and the other. Swapping the legs of
one such cycle breaks the first tour into subtours, which are merged as cheaply as can be. Of some such children the
best is taken.

A city has two ports, 2 · city for the leg out and 2 · city + 1 for the leg in, and a leg is a pair of ports. In a
symmetric tour any two ports may be joined.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, memset
    from engine.optimisation.domains.tsp.tour import Tour
    from engine.rng import Random

    MOST_CHILDREN: cython.int
    LONGEST_CYCLE: cython.int
    Join: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memset
    from cython.cimports.engine.optimisation.domains.tsp.tour import Tour
    from cython.cimports.engine.rng import Random

OUT = cython.declare(cython.const[cython.int], 0)
IN = cython.declare(cython.const[cython.int], 1)
# Each city's `unused` has a bit for each side in each parent: the legs that only one has, and no trail has taken yet.
FIRST_PARENT = cython.declare(cython.const[cython.int], 0)
SECOND_PARENT = cython.declare(cython.const[cython.int], 2)
MERGE_CANDIDATES = cython.declare(cython.const[cython.int], 3)  # Of each city, in other subtours.


@cython.final
@cython.cclass
class EdgeAssembly:
    if TYPE_CHECKING:  # Declared in edge_assembly.pxd.
        child: Any
        best: Any
        cuts: Any
        subtour_of: Any
        subtour_size: Any

    def __init__(self, tour: Tour, budget: Budget, rng: Random) -> None:
        self.tour = tour
        self.budget = budget
        self.rng = rng
        self.block = Block(budget)

    def cross(self, other: cython.pointer[cython.const[cython.int]]) -> cython.void:
        """Replace the tour, which must run forwards through its array, with its best child by another."""
        self.best.delta, self.best.count = INFINITY, 0
        size = self.tour.size
        if size < 4 or not self.block.grow(size * (11 * cython.sizeof(cython.int) + 1)):
            return
        self.mate = cython.cast(cython.p_int, self.block.data)  # For each port, the one joined to it.
        self.other_side = self.mate + 2 * size  # For each port, the city beyond it in the second parent.
        self.trail = self.other_side + 2 * size
        self.visited_at = self.trail + 2 * size  # For each city, its even and its odd place on the trail.
        self.differing = self.visited_at + 2 * size
        self.stamp = self.differing + size
        self.members = self.stamp + size
        self.unused = cython.cast(cython.p_uchar, self.members + size)

        self.compare(other)
        children: cython.int = 0
        while self.differing_count and children < MOST_CHILDREN and not self.budget.ended():
            slot = self.rng.below(self.differing_count)
            if self.unused[self.differing[slot]]:
                children = self.follow_trail(self.differing[slot], children)
            else:
                self.differing_count -= 1
                self.differing[slot] = self.differing[self.differing_count]
        if self.best.count:
            self.adopt_best()

    def compare(self, other: cython.pointer[cython.const[cython.int]]) -> cython.void:
        size, order = self.tour.size, self.tour.order
        last, others_last = order[size - 1], other[size - 1]
        for place in range(size):
            self.mate[2 * last + OUT], self.mate[2 * order[place] + IN] = 2 * order[place] + IN, 2 * last + OUT
            self.other_side[2 * others_last + OUT], self.other_side[2 * other[place] + IN] = other[place], others_last
            last, others_last = order[place], other[place]
        either_way = self.tour.cities.symmetric
        self.differing_count = 0
        for city in range(size):
            a, b = self.mate[2 * city + OUT] >> 1, self.mate[2 * city + IN] >> 1
            x, y = self.other_side[2 * city + OUT], self.other_side[2 * city + IN]
            shared: cython.int = (
                (a == x) * 0b0101 | (b == y) * 0b1010 | either_way * ((a == y) * 0b1001 | (b == x) * 0b0110)
            )
            self.unused[city] = shared ^ 0b1111
            self.differing[self.differing_count] = city
            self.differing_count += shared != 0b1111
        memset(self.visited_at, -1, 2 * size * cython.sizeof(cython.int))
        memset(self.stamp, 0, size * cython.sizeof(cython.int))
        self.stamp_now = 0

    def choose_side(self, city: cython.int, parent: cython.int, side: cython.int) -> cython.int:
        """Return the side of a city on which to go on along a parent's leg. An asymmetric tour must take `side`."""
        if not self.tour.cities.symmetric:
            return side
        sides = self.unused[city] >> parent & 0b11
        return self.rng.below(2) if sides == 0b11 else sides >> 1

    def follow_trail(self, city: cython.int, children: cython.int) -> cython.int:
        """Walk along the parents' legs by turns until back at the start, trying each cycle as it closes.

        The trail holds the two ports of each leg of the first parent. Return the new count of children.
        """
        outwards = OUT if self.unused[city] & 1 << OUT else IN
        count: cython.int = 0
        while children < MOST_CHILDREN:
            if count % 2 == 0:
                port = 2 * city + self.choose_side(city, FIRST_PARENT, outwards)
                self.unused[city] &= ~(1 << (port & 1))
                self.trail[count], self.visited_at[2 * city] = port, count
                port = self.mate[port]
                city = port >> 1
                self.unused[city] &= ~(1 << (port & 1))
                self.trail[count + 1] = port
            else:
                self.visited_at[2 * city + 1] = count
                side = self.choose_side(city, SECOND_PARENT, 1 - outwards)
                self.unused[city] &= ~(1 << SECOND_PARENT + side)
                beyond = self.other_side[2 * city + side]
                self.unused[beyond] &= ~(1 << SECOND_PARENT + (self.other_side[2 * beyond + IN] == city))
                city = beyond
            count += 1
            earlier = self.visited_at[2 * city + count % 2]
            if earlier >= 0:
                first = earlier + earlier % 2
                self.try_cycle(self.trail + first, count - earlier)
                children += 1
                for place in range(earlier, count):
                    self.visited_at[(self.trail[place] & ~1) + place % 2] = -1
                count = earlier
                if count == 0:
                    break
        return children

    def try_cycle(self, ports: cython.pointer[cython.const[cython.int]], count: cython.int) -> cython.void:
        """Make the child that swaps the legs of one cycle, remember it if it is the best, and take it back."""
        if count > 2 * LONGEST_CYCLE or not self.budget.spend():
            return
        self.child.delta, self.child.count, self.cut_count = 0, 0, 0
        for leg in range(0, count, 2):
            self.child.delta -= self.length(ports[leg], ports[leg + 1])
            self.join(ports[leg + 1], ports[leg + 2 if leg + 2 < count else 0])
            cut = self.tour.position[(ports[leg] if ports[leg] & 1 == IN else ports[leg + 1]) >> 1]
            slot = self.cut_count
            while slot and self.cuts[slot - 1] > cut:
                self.cuts[slot] = self.cuts[slot - 1]
                slot -= 1
            self.cuts[slot] = cut
            self.cut_count += 1

        subtours = self.find_subtours()
        while subtours > 1 and self.merge_smallest_subtour():
            subtours -= 1
        if subtours == 1 and self.child.delta < self.best.delta and self.child.delta != 0:
            self.best.delta, self.best.count = self.child.delta, self.child.count
            for slot in range(self.child.count):
                self.best.joins[slot] = self.child.joins[slot]
        for slot in range(self.child.count):
            join = self.child.joins[slot]
            self.mate[join.a], self.mate[join.b] = self.parents_mate(join.a), self.parents_mate(join.b)

    def find_subtours(self) -> cython.int:
        """The cuts part the first parent into pieces. Number the subtours that they now form, and return how many."""
        for piece in range(self.cut_count):
            self.subtour_of[piece] = -1
            self.subtour_size[piece] = 0
        subtours: cython.int = 0
        for first in range(self.cut_count):
            subtours += self.subtour_of[first] < 0
            piece, entered = first, IN
            while self.subtour_of[piece] < 0:
                self.subtour_of[piece] = subtours - 1
                begin, last = self.cuts[piece], self.tour.wrap(self.cuts[(piece + 1) % self.cut_count] - 1)
                self.subtour_size[subtours - 1] += self.tour.wrap(last - begin) + 1
                port = self.mate[2 * self.tour.order[last] + OUT if entered == IN else 2 * self.tour.order[begin] + IN]
                piece, entered = self.piece_of(port >> 1), port & 1
        return subtours

    def piece_of(self, city: cython.int) -> cython.int:
        place = self.tour.position[city]
        low, high = 0, self.cut_count
        while low < high:
            middle = (low + high) // 2
            if self.cuts[middle] <= place:
                low = middle + 1
            else:
                high = middle
        return low - 1 if low else self.cut_count - 1

    def merge_smallest_subtour(self) -> cython.bint:
        """Swap a leg of the smallest subtour and a leg of another for two that join them, if a candidate allows it."""
        smallest: cython.int = -1
        for subtour in range(self.cut_count):
            if self.subtour_size[subtour] and (
                smallest < 0 or self.subtour_size[subtour] < self.subtour_size[smallest]
            ):
                smallest = subtour
        members = self.members
        count: cython.int = 0
        self.stamp_now += 1
        for piece in range(self.cut_count):
            if self.subtour_of[piece] == smallest:
                place, stop = self.cuts[piece], self.cuts[(piece + 1) % self.cut_count]
                while place != stop:
                    members[count] = self.tour.order[place]
                    self.stamp[members[count]] = self.stamp_now
                    place, count = self.tour.wrap(place + 1), count + 1

        candidates, width = self.tour.cities.leaving, self.tour.cities.width
        symmetric = self.tour.cities.symmetric
        cheapest: cython.double = INFINITY
        best = cython.declare(Join, Join(0, 0))
        for member in range(count):
            city = members[member]
            tried: cython.int = 0
            for slot in range(city * width, (city + 1) * width):
                other = candidates.cities[slot]
                if self.stamp[other] == self.stamp_now:
                    continue
                if tried == MERGE_CANDIDATES:
                    break
                tried += 1
                for near in range(2 * city + OUT, 2 * city + 1 + symmetric):
                    opened = candidates.lengths[slot] - self.length(near, self.mate[near])
                    for far in range(2 * other + IN - symmetric, 2 * other + 2):
                        cost = opened - self.length(far, self.mate[far]) + self.length(self.mate[near], self.mate[far])
                        if cost < cheapest and not (
                            self.tour.is_fixed(city, self.mate[near] >> 1)
                            or self.tour.is_fixed(other, self.mate[far] >> 1)
                        ):
                            cheapest, best.a, best.b = cost, near, far
        if cheapest == INFINITY:
            return False

        self.child.delta -= self.length(best.a, self.mate[best.a]) + self.length(best.b, self.mate[best.b])
        self.join(self.mate[best.a], self.mate[best.b])
        self.join(best.a, best.b)
        absorbing = self.subtour_of[self.piece_of(best.b >> 1)]
        for piece in range(self.cut_count):
            if self.subtour_of[piece] == smallest:
                self.subtour_of[piece] = absorbing
        self.subtour_size[absorbing] += count
        self.subtour_size[smallest] = 0
        return True

    def length(self, port: cython.int, other: cython.int) -> cython.double:
        return self.tour.leg(port >> 1, other >> 1, 1 if port & 1 == OUT else -1)

    def join(self, port: cython.int, other: cython.int) -> cython.void:
        self.mate[port], self.mate[other] = other, port
        self.child.delta += self.length(port, other)
        self.child.joins[self.child.count] = Join(port, other)
        self.child.count += 1

    def parents_mate(self, port: cython.int) -> cython.int:
        return 2 * self.tour.after(port >> 1, 1) + IN if port & 1 == OUT else 2 * self.tour.after(port >> 1, -1) + OUT

    def adopt_best(self) -> cython.void:
        for slot in range(self.best.count):
            join = self.best.joins[slot]
            self.mate[join.a], self.mate[join.b] = join.b, join.a
        port: cython.int = OUT
        for place in range(self.tour.size):
            self.tour.order[place] = port >> 1
            port = self.mate[port] ^ 1
        self.tour.index()
