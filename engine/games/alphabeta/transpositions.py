"""The transposition table: what a search has learnt of each position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import atomic_read, atomic_write, memcpy

    Entry: Any
    Bucket: Any
    NO_BOUND: cython.int
    LOWER_BOUND: cython.int
    UPPER_BOUND: cython.int
    EXACT: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import atomic_read, atomic_write, memcpy

WAYS = cython.declare(cython.const[cython.int], 3)
FIRST_BUCKETS = cython.declare(cython.const[cython.int], 256)
BUCKETS_WORTH_SHARING = cython.declare(cython.const[cython.int], 1 << 15)
GROWTH_WHILE_SHARED = cython.declare(cython.const[cython.double], 2.3)  # A nearly full table doubles twice.
# An entry's data word holds, from the lowest bit: its bound, its depth, the generation that wrote it, and one more
# than its best move's place.
DEPTH_SHIFT = cython.declare(cython.const[cython.int], 2)
GENERATION_SHIFT = cython.declare(cython.const[cython.int], 11)
BEST_SHIFT = cython.declare(cython.const[cython.int], 14)
GENERATION_MASK = cython.declare(cython.const[cython.int], 7)
DEPTH_MASK = cython.declare(cython.const[cython.int], 511)
BEST_LIMIT = cython.declare(cython.const[cython.int], 1 << 18)
AGE_PENALTY = cython.declare(cython.const[cython.int], 16)  # Four plies for each search since an entry was written.
SAMPLED_BUCKETS = cython.declare(cython.const[cython.int], 4096)


@cython.final
@cython.cclass
class TranspositionTable:
    """It starts small and doubles as it fills, up to `most_bytes`; after that, shallow entries give way to deep ones.

    Whole keys and whole scores are kept, because proofs rest on them. Threads need no lock (Hyatt and Mann, 2002), but
    a table cannot grow while it is `shared`.
    """

    if TYPE_CHECKING:
        prefetch: Callable[[cython.ulonglong], None]  # Starts loading a key's bucket. Inlined from the .pxd.

    def __init__(self, budget: Budget, most_bytes: int) -> None:
        self.budget = budget
        self.most_bytes = most_bytes
        self.block = Block(budget)
        self.buckets = cython.cast(cython.pointer[Bucket], self.block.require(FIRST_BUCKETS * cython.sizeof(Bucket)))
        self.mask = FIRST_BUCKETS - 1
        self.room = 2 * FIRST_BUCKETS  # New entries before it doubles.
        self.shared = False
        self.generation = 0

    @property
    def nbytes(self) -> int:
        return int(self.block.size)

    def count_entries(self) -> int:
        """Count the entries of a small table, and estimate those of a large one from its first buckets."""
        sampled: cython.longlong = min(self.mask + 1, SAMPLED_BUCKETS)
        used: cython.longlong = 0
        index: cython.int
        for index in range(WAYS * sampled):
            used += self.buckets[index // WAYS].data[index % WAYS] != 0
        return int(used * (self.mask + 1) // sampled)

    def suspend(self) -> None:
        """Let go of the budget, so that the table can outlive its job."""
        self.block.charge_to(None)
        self.budget = None  # type: ignore[assignment]

    def resume(self, budget: Budget, most_bytes: int) -> bool:
        """Serve another search, if it has room. The table grows again only if that search alone would fill it."""
        if self.nbytes > most_bytes or not self.block.charge_to(budget):
            return False
        self.budget, self.most_bytes = budget, most_bytes
        self.generation = (self.generation + 1) & GENERATION_MASK
        self.room = 2 * (self.mask + 1)
        return True

    def probe(self, key: cython.ulonglong, entry: cython.pointer[Entry]) -> cython.bint:
        bucket = cython.address(self.buckets[key & self.mask])
        way: cython.int
        for way in range(WAYS):
            score: cython.ulonglong = atomic_read(cython.address(bucket.scores[way]))
            data: cython.uint = atomic_read(cython.address(bucket.data[way]))
            if bucket.checks[way] ^ score ^ data == key:
                memcpy(cython.address(entry.score), cython.address(score), 8)
                entry.bound = data & EXACT
                entry.depth = data >> DEPTH_SHIFT & DEPTH_MASK
                entry.best = cython.cast(cython.int, data >> BEST_SHIFT) - 1
                return True
        entry.score, entry.bound, entry.depth, entry.best = 0, NO_BOUND, 0, -1
        return False

    def store(self, key: cython.ulonglong, entry: cython.pointer[Entry]) -> cython.void:
        if self.budget.ended():
            return  # Rules that were cut short report nonsense, and a session would keep it.
        bucket = cython.address(self.buckets[key & self.mask])
        chosen: cython.int = 0
        shallowest: cython.int = 1 << BEST_SHIFT
        way: cython.int
        for way in range(WAYS):
            if key_at(bucket, way) == key:
                chosen, shallowest = way, -1
                break
            age: cython.int = self.generation - (bucket.data[way] >> GENERATION_SHIFT) & GENERATION_MASK
            worth: cython.int = bucket.data[way] & (DEPTH_MASK << DEPTH_SHIFT | EXACT)
            worth += AGE_PENALTY * (GENERATION_MASK - age) if worth else 0
            chosen = way if worth < shallowest else chosen
            shallowest = min(shallowest, worth)
        score: cython.ulonglong = 0
        memcpy(cython.address(score), cython.address(entry.score), 8)
        best: cython.uint = entry.best + 1 if entry.best + 1 < BEST_LIMIT else 0
        data: cython.uint = best << BEST_SHIFT | min(entry.depth, DEPTH_MASK) << DEPTH_SHIFT | entry.bound
        data |= self.generation << GENERATION_SHIFT
        atomic_write(cython.address(bucket.scores[chosen]), score)
        atomic_write(cython.address(bucket.data[chosen]), data)
        atomic_write(cython.address(bucket.checks[chosen]), key ^ score ^ data)
        if shallowest >= 0 and not self.shared:
            self.room -= 1
            if self.room == 0 and self.double_size():
                self.rehash(self.budget, 0, 1)

    def double_size(self) -> cython.bint:
        """Add an empty upper half. Entries that belong there are not found until a `rehash`."""
        count: cython.longlong = self.mask + 1
        size: cython.longlong = 2 * count * cython.sizeof(Bucket)
        if size > self.most_bytes or not self.block.grow(size):
            return False
        self.buckets = cython.cast(cython.pointer[Bucket], self.block.data)
        self.mask = 2 * count - 1
        self.room = 2 * count
        return True

    def rehash(self, budget: Budget, part: cython.int, parts: cython.int) -> cython.void:
        count: cython.longlong = (self.mask + 1) // 2
        index: cython.longlong
        way: cython.int
        for index in range(count * part // parts, count * (part + 1) // parts):
            if index & 4095 == 4095 and not budget.alive():
                return  # The entries that were not moved are merely forgotten.
            low, high = cython.address(self.buckets[index]), cython.address(self.buckets[index + count])
            for way in range(WAYS):
                leaving: cython.ulonglong = -cython.cast(cython.longlong, (key_at(low, way) & count) != 0)
                high.checks[way] = low.checks[way] & leaving
                high.scores[way] = low.scores[way] & leaving
                high.data[way] = low.data[way] & leaving
                low.checks[way] &= ~leaving
                low.scores[way] &= ~leaving
                low.data[way] &= ~leaving

    def make_room(self) -> None:
        """Grow ahead of need, before threads share the table. The first buckets tell how full this search made it."""
        used: cython.int = 0
        index: cython.int
        for index in range(WAYS * FIRST_BUCKETS):
            data = self.buckets[index // WAYS].data[index % WAYS]
            used += data != 0 and data >> GENERATION_SHIFT & GENERATION_MASK == self.generation
        wanted: cython.double = used * GROWTH_WHILE_SHARED / (WAYS * FIRST_BUCKETS)
        while wanted > 1 and not self.budget.ended() and self.double_size():
            if self.mask < BUCKETS_WORTH_SHARING:
                self.rehash(self.budget, 0, 1)
            else:
                self.budget.in_threads(self.rehash_share)
            wanted /= 2

    def rehash_share(self, budget: Budget, thread: cython.int) -> None:
        with cython.nogil:
            self.rehash(budget, thread, budget.threads)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def key_at(bucket: cython.pointer[Bucket], way: cython.int) -> cython.ulonglong:
    return bucket.checks[way] ^ bucket.scores[way] ^ bucket.data[way]
