"""A tour as an array, changed only by reversing segments of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.optimisation.domains.tsp.cities import Cities

    JOURNAL_SIZE: cython.int
    Reversal: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.optimisation.domains.tsp.cities import Cities


@cython.final
@cython.cclass
class Tour:
    """A cycle through all the cities. It runs through `order` forwards or backwards, as `orientation` is 1 or -1.

    So of the two ways to reverse a segment, itself or all the rest, the shorter will always do. In an open tour the
    dummy lies between `start` and `end`, which is -1 if any city may be the last.
    """

    if TYPE_CHECKING:  # Declared or inlined in tour.pxd.
        journal: Any
        wrap: Callable[[cython.int], cython.int]
        after: Callable[[cython.int, cython.int], cython.int]
        steps: Callable[[cython.int, cython.int, cython.int], cython.int]
        leg: Callable[[cython.int, cython.int, cython.int], cython.double]
        is_fixed: Callable[[cython.int, cython.int], cython.bint]

    def __init__(self, cities: Cities, start: int, end: int, budget: Budget) -> None:
        self.cities = cities
        self.size = cities.size
        self.dummy = cities.dummy
        self.start = start
        self.end = end
        self.has_fixed_legs = cities.dummy >= 0 or cities.partners != cython.NULL
        self.block = Block(budget)
        self.order = cython.cast(cython.p_int, self.block.require(2 * self.size * cython.sizeof(cython.int)))
        self.position = self.order + self.size

    def index(self) -> cython.void:
        """Compute the positions of a tour that has been written into `order`."""
        for place in range(self.size):
            self.position[self.order[place]] = place
        self.orientation = 1
        self.flips = JOURNAL_SIZE + 1

    def enforce_fixed_legs(self, scratch: cython.p_int) -> cython.void:
        """Reorder the cities so that each chain of fixed legs is whole, where the first of its ends was."""
        partners = self.cities.partners
        if partners == cython.NULL:
            return
        wanted, laid = scratch, scratch + self.size
        for place in range(self.size):
            wanted[place], laid[place] = self.order[place], False
        count: cython.int = 0
        for place in range(self.size + 1):
            # A city is left over only if the fixed legs are a whole tour, which has no ends.
            city = wanted[place % self.size]
            if place < self.size and partners[2 * city + 1] >= 0:
                continue
            while city >= 0 and not laid[city]:
                self.order[count], laid[city] = city, True
                count += 1
                first = partners[2 * city]
                city = first if first < 0 or not laid[first] else partners[2 * city + 1]

    def write(self, out: cython.p_int) -> cython.void:
        """Write the cities from `start` on, with any dummy city last."""
        step = self.orientation
        if self.cities.symmetric and self.after(self.start, 1) == self.dummy:
            step = -step
        place = self.position[self.start]
        for slot in range(self.size):
            out[slot] = self.order[place]
            place = self.wrap(place + step)

    def length(self) -> cython.double:
        """Add up the legs in the order that `write` gives, as a caller would."""
        way = -1 if self.cities.symmetric and self.after(self.start, 1) == self.dummy else 1
        total: cython.double = 0
        place = self.position[self.start]
        for _ in range(self.size if self.size > 1 else 0):
            following = self.wrap(place + way * self.orientation)
            total += self.cities.true_distance(self.order[place], self.order[following])
            place = following
        return total

    def reverse(self, first: cython.int, last: cython.int, way: cython.int) -> cython.void:
        """Reverse the segment that runs `way` from one city to another."""
        segment = cython.declare(Reversal)
        segment.first = self.position[first if way == self.orientation else last]
        segment.length = self.steps(first, last, way) + 1
        if 2 * segment.length > self.size:
            segment.first = self.wrap(segment.first + segment.length)
            segment.length = self.size - segment.length
            self.orientation = -self.orientation
        self.flip(segment)
        if self.flips < JOURNAL_SIZE:
            self.journal[self.flips] = segment
        self.flips += self.flips <= JOURNAL_SIZE

    def flip(self, segment: Reversal) -> cython.void:
        order, position = self.order, self.position
        low, high = segment.first, self.wrap(segment.first + segment.length - 1)
        swaps = segment.length // 2
        while swaps:
            run = min(swaps, self.size - low, high + 1)  # As far as neither end wraps round.
            for step in range(run):
                a, b = order[low + step], order[high - step]
                order[low + step], order[high - step] = b, a
                position[b], position[a] = low + step, high - step
            low, high, swaps = self.wrap(low + run), self.wrap(high - run), swaps - run

    def checkpoint(self) -> cython.void:
        self.flips = 0
        self.saved_orientation = self.orientation

    def rollback(self) -> cython.bint:
        """Undo every reversal since `checkpoint`, or return false if they were too many to remember."""
        if self.flips > JOURNAL_SIZE:
            return False
        while self.flips:
            self.flips -= 1
            self.flip(self.journal[self.flips])
        self.orientation = self.saved_orientation
        return True
