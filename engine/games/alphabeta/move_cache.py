"""Legal moves, kept by position. Each iteration of a deepening search meets most of the last one's positions again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import memcpy, memset

    MoveList: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, memset

MOST_BYTES = 32 << 20
SHARE_OF_MEMORY = 0.02  # For the lists of all the threads of one search.
FIRST_SLOTS = 1024
SLOTS_PER_LIST = cython.declare(cython.const[cython.int], 4)  # Of two lists with one slot, the older is lost.


@cython.final
@cython.cclass
class MoveCache:
    """It grows with the search, and starts again when it is full.

    The lists lie end to end, and a slot of the index holds where one starts. An empty slot leads to an empty list.
    """

    def __init__(self, budget: Budget) -> None:
        self.most_bytes = min(MOST_BYTES, int(SHARE_OF_MEMORY * budget.max_bytes / budget.threads))
        self.lists, self.index = Block(budget), Block(budget)
        self.lists.require(list_size(0))
        self.index.require(FIRST_SLOTS * cython.sizeof(cython.uint))
        self.used, self.stored, self.mask = list_size(0), 0, FIRST_SLOTS - 1

    def find(self, key: cython.ulonglong, out: cython.p_int) -> cython.int:
        """Write a position's moves and return how many, or 0 if they are not kept."""
        found = self.list_at(self.slot_of(key)[0])
        if found.key != key:
            return 0
        memcpy(out, found + 1, found.count * cython.sizeof(cython.int))
        return found.count

    def add(self, key: cython.ulonglong, moves: cython.p_int, count: cython.int) -> cython.void:
        end: cython.size_t = self.used + list_size(count)
        if end > self.most_bytes or not self.lists.make_room(end):
            self.used, self.stored = list_size(0), 0
            self.rebuild_index()
            return
        added = self.list_at(self.used)
        added.key, added.count = key, count
        memcpy(added + 1, moves, count * cython.sizeof(cython.int))
        self.slot_of(key)[0], self.used = self.used, end
        self.stored += 1
        if SLOTS_PER_LIST * self.stored > self.mask and self.index.grow(2 * self.index.size):
            self.mask = 2 * self.mask + 1
            self.rebuild_index()

    def rebuild_index(self) -> cython.void:
        memset(self.index.data, 0, self.index.size)
        offset: cython.size_t = list_size(0)
        while offset < self.used:
            self.slot_of(self.list_at(offset).key)[0] = offset
            offset += list_size(self.list_at(offset).count)

    def list_at(self, offset: cython.size_t) -> cython.pointer[MoveList]:
        return cython.cast(cython.pointer[MoveList], cython.cast(cython.p_char, self.lists.data) + offset)

    def slot_of(self, key: cython.ulonglong) -> cython.p_uint:
        return cython.cast(cython.p_uint, self.index.data) + (key & self.mask)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def list_size(count: cython.longlong) -> cython.size_t:
    """In bytes. The moves are padded to an even number, so that the next head is aligned."""
    return cython.sizeof(MoveList) + (count + count % 2) * cython.sizeof(cython.int)
