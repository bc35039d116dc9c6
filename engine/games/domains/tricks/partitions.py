"""The transposition table of partition search (Ginsberg, 1996, "Partition Search").

An entry stands for a set of positions: those with the same suit lengths and the same holders of the top few cards of
each suit, as many as decided a trick by their rank. The small cards may lie anyhow, so entries serve other deals too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.domains.tricks.table import cards_of, nth_highest
    from engine.memory import Block
    from engine.native import bit, lowest_bit, memcpy, memset, popcount, scramble

    UNDECIDED: cython.int
    Holdings: Any
    Partition: Any
    Shape: Any
    TrickState: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.domains.tricks.table import cards_of, nth_highest
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import bit, lowest_bit, memcpy, memset, popcount, scramble

MOST_BYTES = 256 << 20
MOST_SHAPE_BITS = 17
# Of one shape. Beyond it, scanning costs more than it saves.
LONGEST_LIST = cython.declare(cython.const[cython.int], 512)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def top_bits(cards: cython.int) -> cython.uint:
    """Return the bits of `owners` that belong to so many top cards."""
    return cython.cast(cython.uint, ~((bit(32) - 1) >> (2 * cards)))


def read_holdings(play: cython.pointer[TrickState], out: cython.pointer[Holdings]) -> cython.void:
    memset(out, 0, cython.sizeof(Holdings))
    out.live = play.hands[0] | play.hands[1] | play.hands[2] | play.hands[3]
    seat: cython.int
    for seat in range(4):
        cards: cython.ulonglong = play.hands[seat]
        while cards:
            card: cython.int = lowest_bit(cards)
            cards &= cards - 1
            place: cython.int = popcount((out.live & cards_of(card >> 4)) >> card)
            out.owners[card >> 4] |= cython.cast(cython.uint, seat) << (32 - 2 * place)
            out.lengths += bit((card & 48) + 4 * seat)


def remove_cards(holdings: cython.pointer[Holdings], cards: cython.ulonglong) -> cython.void:
    while cards:
        card: cython.int = lowest_bit(cards)
        cards &= cards - 1
        holdings.live ^= bit(card)
        above: cython.int = popcount((holdings.live & cards_of(card >> 4)) >> card)
        owners: cython.uint = holdings.owners[card >> 4]
        holdings.lengths -= bit((card & 48) + 4 * (owners >> (30 - 2 * above) & 3))
        holdings.owners[card >> 4] = owners & top_bits(above) | owners << 2 & ~top_bits(above)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def shape_key(holdings: cython.pointer[Holdings], leader: cython.int) -> cython.ulonglong:
    """One length follows from the others, so the leader takes its place."""
    return holdings.lengths >> 4 << 4 | (leader + 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def contains(partition: cython.pointer[Partition], owners: cython.p_ulonglong) -> cython.bint:
    return not (
        (partition.owners[0] ^ owners[0]) & partition.mask[0] | (partition.owners[1] ^ owners[1]) & partition.mask[1]
    )


@cython.final
@cython.cclass
class PartitionTable:
    """A hash table of shapes, each with a list of partitions. It is emptied when it is full."""

    def __init__(self, budget: Budget, size: int, tricks: int) -> None:
        size = min(size, MOST_BYTES)
        self.shape_bits = max(4, min(MOST_SHAPE_BITS, tricks + 6, (size // 4 // cython.sizeof(Shape)).bit_length() - 1))
        self.shape_block, self.partition_block = Block(budget), Block(budget)
        self.shapes = cython.cast(
            cython.pointer[Shape], self.shape_block.require(cython.sizeof(Shape) << self.shape_bits)
        )
        self.most_partitions = size // 2 // cython.sizeof(Partition)
        self.shape_count = self.used = 0

    def find(self, holdings: cython.pointer[Holdings], leader: cython.int) -> cython.pointer[Shape]:
        """Return a position's shape, or the empty slot for it."""
        key = shape_key(holdings, leader)
        slot: cython.ulonglong = scramble(key) >> (64 - self.shape_bits)
        while self.shapes[slot].key != key and self.shapes[slot].key:
            slot = (slot + 1) & (bit(self.shape_bits) - 1)
        return self.shapes + slot

    def probe(
        self,
        holdings: cython.pointer[Holdings],
        leader: cython.int,
        wanted: cython.int,
        relevant: cython.p_ulonglong,
        lead: cython.p_int,
    ) -> cython.int:
        """Return whether the leader's side takes `wanted` tricks, or `UNDECIDED` with perhaps a `lead` to try first."""
        shape = self.find(holdings, leader)
        partitions = cython.cast(cython.pointer[Partition], self.partition_block.data) + shape.first
        owners = cython.cast(cython.p_ulonglong, holdings.owners)
        index: cython.int
        suit: cython.int
        for index in range(shape.count - 1, -1, -1):
            if not contains(partitions + index, owners):
                continue
            found = partitions[index]
            if found.lower < wanted <= found.upper:
                lead[0] = found.lead if lead[0] < 0 else lead[0]
                continue
            newer: cython.int = (index + shape.count) // 2
            partitions[index] = partitions[newer]
            partitions[newer] = found
            relevant[0] = 0
            for suit in range(4):
                count: cython.int = popcount(cython.cast(cython.p_uint, found.mask)[suit]) // 2
                relevant[0] |= nth_highest(holdings.live & cards_of(suit), count)
            return found.lower >= wanted
        return UNDECIDED

    def store(
        self,
        holdings: cython.pointer[Holdings],
        leader: cython.int,
        relevant: cython.ulonglong,
        lower: cython.int,
        upper: cython.int,
        lead: cython.int,
    ) -> cython.void:
        new = cython.declare(Partition)
        memcpy(new.owners, holdings.owners, cython.sizeof(new.owners))
        suit: cython.int
        for suit in range(4):
            marked: cython.ulonglong = relevant & cards_of(suit)
            count: cython.int = popcount((holdings.live & cards_of(suit)) >> lowest_bit(marked)) if marked else 0
            cython.cast(cython.p_uint, new.mask)[suit] = top_bits(count)
        new.lower, new.upper, new.lead = lower, upper, lead

        shape = self.find(holdings, leader)
        partitions = cython.cast(cython.pointer[Partition], self.partition_block.data) + shape.first
        index: cython.int
        for index in range(shape.count - 1, -1, -1):
            old = partitions + index
            if (
                not contains(cython.address(new), old.owners)
                or new.mask[0] & ~old.mask[0]
                or new.mask[1] & ~old.mask[1]
            ):
                continue
            if new.mask[0] == old.mask[0] and new.mask[1] == old.mask[1]:
                new.lower, new.upper = max(new.lower, old.lower), min(new.upper, old.upper)
                new.lead = old.lead if new.lead < 0 else new.lead
            if new.lower >= old.lower and new.upper <= old.upper:  # The old one is a subset, and says no more.
                shape.count -= 1
                old[0] = partitions[shape.count]
        if not shape.key:
            shape.key = shape_key(holdings, leader)
            self.shape_count += 1
        place = self.append(shape)
        if place == cython.NULL or 4 * self.shape_count > 3 << self.shape_bits:
            self.clear()
        else:
            place[0] = new

    def append(self, shape: cython.pointer[Shape]) -> cython.pointer[Partition]:
        """Return room for one more partition, or NULL. A full list moves to twice the room, or drops its older half."""
        size: cython.size_t = cython.sizeof(Partition)
        if shape.count == shape.capacity < LONGEST_LIST:
            capacity: cython.int = max(2, 2 * shape.capacity)
            if self.used + capacity > self.most_partitions or not self.partition_block.make_room(
                (self.used + capacity) * size
            ):
                return cython.NULL
            start = cython.cast(cython.pointer[Partition], self.partition_block.data)
            memcpy(start + self.used, start + shape.first, shape.count * size)
            shape.first, shape.capacity = self.used, capacity
            self.used += capacity
        partitions = cython.cast(cython.pointer[Partition], self.partition_block.data) + shape.first
        if shape.count == LONGEST_LIST:
            shape.count //= 2
            memcpy(partitions, partitions + shape.count, shape.count * size)
        shape.count += 1
        return partitions + shape.count - 1

    def clear(self) -> cython.void:
        memset(self.shapes, 0, cython.sizeof(Shape) << self.shape_bits)
        self.shape_count = self.used = 0
