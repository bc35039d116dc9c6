"""Stones, chains and captures on a Go board, with no memory of earlier positions beyond a simple ko.

A chain has pseudo-liberties, not a list of liberties. Each contact of a stone with a vacant point adds that point's
token to the chain: a 1, the point's number and its square, in one word. The three sums tell exactly when all contacts
are with one point, and which, so that a capture or an atari costs no search.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import lowest_bit, memcpy, memset
    from engine.rng import Random

    BLACK: cython.int
    WHITE: cython.int
    VACANT: cython.int
    EDGE: cython.int
    PASS: cython.int
    POINTS: cython.int
    NEIGHBOURS: cython.int
    Point: Any
else:
    from cython.cimports.engine.native import lowest_bit, memcpy, memset
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class GoBoard:
    """Rows run from the top, with one edge point between them. `steps` lead to the four neighbours, then diagonally."""

    if TYPE_CHECKING:  # Declared or inlined in board.pxd.
        colour: Any
        shape: Any
        vacant: Any
        points: Any
        token: Callable[[cython.int], cython.ulonglong]
        chain_size: Callable[[cython.int], cython.int]
        is_in_atari: Callable[[cython.int], cython.bint]
        may_lack_liberties: Callable[[cython.int], cython.bint]
        is_one_point: Callable[[cython.ulonglong], cython.bint]
        ways_to: Callable[[cython.int, cython.int], cython.int]
        vacant_neighbours: Callable[[cython.int], cython.int]
        only_liberty_is: Callable[[cython.int, cython.int], cython.bint]  # For a stone beside a vacant point.

    def __init__(self, size: cython.int) -> None:
        self.size, self.stride = size, size + 1
        self.extent = (size + 2) * self.stride + 1
        self.ko, self.vacant_count = PASS, 0
        stride = self.stride
        self.steps = [-stride, -1, 1, stride, -stride - 1, -stride + 1, stride - 1, stride + 1]
        memset(self.colour, EDGE, POINTS)
        memset(self.shape, 0xFF, cython.sizeof(self.shape))
        index: cython.int
        for index in range(size * size):
            point = self.point_at(index)
            self.recolour(point, VACANT)
            self.vacant[index], self.points[point].vacancy = point, index
            self.vacant_count += 1

    def point_at(self, index: cython.int) -> cython.int:
        """Return a point by its place in reading order."""
        return (index // self.size + 1) * self.stride + index % self.size + 1

    def copy_from(self, other: GoBoard) -> cython.void:
        """Take over the position of a board of the same size."""
        self.ko, self.vacant_count = other.ko, other.vacant_count
        memcpy(self.colour, other.colour, self.extent)
        memcpy(self.shape, other.shape, self.extent * cython.sizeof(cython.short))
        memcpy(self.vacant, other.vacant, self.vacant_count * cython.sizeof(cython.short))
        memcpy(self.points, other.points, self.extent * cython.sizeof(Point))

    def last_liberty(self, stone: cython.int) -> cython.int:
        """Return the liberty of a chain in atari, or else `PASS`."""
        return self.lone_point(self.points[self.points[stone].head].liberties)

    def lone_point(self, liberties: cython.ulonglong) -> cython.int:
        """Return the point if a sum of tokens is of one point alone, or else `PASS`."""
        if not liberties or not self.is_one_point(liberties):
            return PASS
        return cython.cast(cython.uint, liberties >> 11 & 0xFFFFF) // cython.cast(cython.uint, liberties & 2047)

    def liberties(self, stone: cython.int, out: cython.p_int, most: cython.int) -> cython.int:
        """List up to `most` liberties of a chain, and return how many."""
        count: cython.int = 0
        way: cython.int
        for _ in range(self.chain_size(stone)):
            for way in range(4):
                beside = stone + self.steps[way]
                if self.colour[beside] == VACANT:
                    out[count] = beside
                    earliest: cython.int = 0
                    while out[earliest] != beside:
                        earliest += 1
                    count += earliest == count
                    if count == most:
                        return count
            stone = self.points[stone].next
        return count

    def find_two_liberties(self, stone: cython.int, out: cython.p_int) -> cython.bint:
        """Say whether a chain has exactly two liberties, and if so write them. One is found, the other deduced."""
        head = self.points[stone].head
        while not self.ways_to(stone, VACANT) & NEIGHBOURS:
            stone = self.points[stone].next
        out[0] = stone + self.steps[lowest_bit(self.ways_to(stone, VACANT)) >> 1]
        touches: cython.int = 0
        way: cython.int
        for way in range(4):
            touches += self.points[out[0] + self.steps[way]].head == head
        out[1] = self.lone_point(self.points[head].liberties - touches * self.token(out[0]))
        return out[1] != PASS

    def capture_beside(self, stone: cython.int) -> cython.int:
        """Return a move that captures a chain which touches this one, or `PASS`."""
        enemy: cython.int = 1 - self.colour[stone]
        for _ in range(self.chain_size(stone)):
            ways: cython.int = self.ways_to(stone, enemy) & NEIGHBOURS
            while ways:
                capture = self.last_liberty(stone + self.steps[lowest_bit(ways) >> 1])
                if capture != PASS and capture != self.ko:
                    return capture
                ways &= ways - 1
            stone = self.points[stone].next
        return PASS

    def allows(self, point: cython.int, colour: cython.int) -> cython.bint:
        """Say whether a stone on a vacant point would have a liberty, and not retake a ko."""
        if self.ways_to(point, VACANT) & NEIGHBOURS:
            return True
        breathes: cython.bint = False
        way: cython.int
        for way in range(4):
            beside = point + self.steps[way]
            breathes |= self.colour[beside] == colour ^ self.only_liberty_is(beside, point)
        return breathes and point != self.ko

    def is_new_chain(self, point: cython.int, way: cython.int) -> cython.bint:
        """Say whether the chain one step from a point is another than those at its earlier steps."""
        earlier: cython.int
        for earlier in range(way):
            if self.points[point + self.steps[earlier]].head == self.points[point + self.steps[way]].head:
                return False
        return True

    def recolour(self, point: cython.int, colour: cython.int) -> cython.void:
        change: cython.int = self.colour[point] ^ colour
        self.colour[point] = colour
        way: cython.int
        for way in range(8):
            self.shape[point - self.steps[way]] ^= change << 2 * way

    def put(self, point: cython.int, colour: cython.int) -> cython.void:
        """Add a stone and join it to its chain, capturing nothing."""
        here = cython.address(self.points[point])
        self.vacant_count -= 1
        moved = self.vacant[self.vacant_count]
        self.vacant[here.vacancy], self.points[moved].vacancy = moved, here.vacancy
        liberties: cython.ulonglong = 0
        friends: cython.int = 0
        way: cython.int
        for way in range(4):
            beside = point + self.steps[way]
            liberties += self.token(beside) * (self.colour[beside] == VACANT)
            friends |= (self.colour[beside] == colour) << way
            chain = cython.address(self.points[self.points[beside].head])
            chain.liberties -= self.token(point)
        self.recolour(point, colour)
        here.head = here.next = point
        here.stones, here.liberties = 1, liberties
        while friends:
            head = self.points[point + self.steps[lowest_bit(friends)]].head
            friends &= friends - 1
            if head != here.head:
                self.join(head, here.head)

    def join(self, head: cython.int, other: cython.int) -> cython.void:
        if self.points[head].stones < self.points[other].stones:
            head, other = other, head
        larger, smaller = cython.address(self.points[head]), cython.address(self.points[other])
        larger.stones += smaller.stones
        larger.liberties += smaller.liberties
        stone: cython.int = other
        for _ in range(smaller.stones):
            self.points[stone].head = head
            stone = self.points[stone].next
        larger.next, smaller.next = smaller.next, larger.next

    def lift(self, stone: cython.int) -> cython.int:
        """Take a whole chain off the board and return its size. Its points are then the last of `vacant`."""
        count: cython.int = self.points[self.points[stone].head].stones
        way: cython.int
        for _ in range(count):
            here = cython.address(self.points[stone])
            self.recolour(stone, VACANT)
            here.head = PASS
            self.vacant[self.vacant_count], here.vacancy = stone, self.vacant_count
            self.vacant_count += 1
            for way in range(4):
                chain = cython.address(self.points[self.points[stone + self.steps[way]].head])
                chain.liberties += self.token(stone)
            stone = here.next
        return count

    def take_back(self, point: cython.int) -> cython.void:
        """Remove one stone. That may split its chain, so the rest of the chain is laid afresh."""
        colour = self.colour[point]
        rest = cython.declare(cython.short[421])
        count = self.lift(point) - 1
        memcpy(rest, self.vacant + self.vacant_count - count, count * cython.sizeof(cython.short))
        index: cython.int
        for index in range(count):
            self.put(rest[index], colour)

    def play(self, point: cython.int, colour: cython.int) -> cython.void:
        """Pass, or play on a point that `allows` it. What it captures is then the last of `vacant`."""
        self.ko = PASS
        if point == PASS:
            return
        self.put(point, colour)
        captured: cython.int = 0
        way: cython.int
        for way in range(4):
            beside = point + self.steps[way]
            if (self.colour[beside] == 1 - colour) & (self.points[self.points[beside].head].liberties == 0):
                captured += self.lift(beside)
        if captured == 1:
            taken = self.vacant[self.vacant_count - 1]
            chain = cython.address(self.points[self.points[point].head])
            if chain.stones == 1 and chain.liberties == self.token(taken):
                self.ko = taken

    def area_lead(self) -> cython.int:
        """Return Black's stones and the vacant regions that only they touch, less White's."""
        owners = cython.declare(cython.schar[421])
        self.find_owners(owners)
        lead: cython.int = 0
        point: cython.int
        for point in range(self.extent):
            lead += owners[point]
        return lead

    def find_owners(self, owners: cython.p_schar) -> cython.void:
        """Write 1 for each point of Black's area, -1 for White's, and otherwise 0."""
        seen = cython.declare(cython.uchar[421])
        region = cython.declare(cython.short[421])
        index: cython.int
        way: cython.int
        for index in range(self.extent):
            owners[index] = (self.colour[index] == BLACK) - (self.colour[index] == WHITE)
            seen[index] = self.colour[index] != VACANT
        for index in range(self.vacant_count):
            region[0] = self.vacant[index]
            if seen[region[0]]:
                continue
            seen[region[0]] = True
            size: cython.int = 1
            done: cython.int = 0
            touched: cython.int = 0
            while done < size:
                for way in range(4):
                    beside = region[done] + self.steps[way]
                    touched |= 1 << self.colour[beside]
                    region[size] = beside
                    size += not seen[beside]
                    seen[beside] = True
                done += 1
            for done in range(size):
                owners[region[done]] = (touched >> BLACK & 1) - (touched >> WHITE & 1)

    def play_at_random(self, rng: Random, colour: cython.int, passes: cython.int) -> cython.void:
        """Choose uniformly among the legal moves, a pass included, until two passes or twice the board's points."""
        left = 2 * self.size * self.size
        while left and passes < 2:
            self.vacant[self.vacant_count] = PASS
            point = self.vacant[rng.below(self.vacant_count + 1)]
            if point == PASS or self.allows(point, colour):
                self.play(point, colour)
                passes = passes + 1 if point == PASS else 0
                colour ^= 1
                left -= 1
