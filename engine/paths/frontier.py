"""The open list: a priority queue of the nodes that wait to be expanded."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.memory import Block
    from engine.native import INFINITY, fabs

    HeapEntry: Any
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs


@cython.final
@cython.cclass
class Frontier:
    """A binary heap: lowest key first, then lowest tie, then the oldest node. Keys and ties are zero or more."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.count = 0
        self.heap = Block(budget)
        self.heap.require(256 * cython.sizeof(HeapEntry))

    def push(self, node: cython.int, key: cython.double, tie: cython.float) -> cython.bint:
        """Add a node, or end the search if there is no room."""
        needed: cython.size_t = (self.count + 2) * cython.sizeof(HeapEntry)
        if needed > self.heap.size and not self.heap.make_room(needed):
            self.budget.end(OUT_OF_MEMORY)
            return False
        entry = cython.declare(HeapEntry)
        key, tie = fabs(key), fabs(tie)  # Minus zero has its sign bit set.
        entry.key = cython.cast(cython.p_ulonglong, cython.address(key))[0]
        entry.order = cython.cast(cython.p_uint, cython.address(tie))[0]
        entry.order = entry.order << 32 | node
        sift_up(cython.cast(cython.pointer[HeapEntry], self.heap.data), self.count, entry)
        self.count += 1
        return True

    def pop(self) -> cython.int:
        """Take the first node. The hole sinks to a leaf, which needs no branch that the processor could mispredict."""
        heap = cython.cast(cython.pointer[HeapEntry], self.heap.data)
        node = cython.cast(cython.int, heap[0].order)
        self.count -= 1
        count: cython.size_t = self.count
        hole: cython.size_t = 0
        child: cython.size_t = 1
        while child < count:
            child += precedes(heap[child + 1], heap[child])
            heap[hole] = heap[child]
            hole = child
            child = 2 * hole + 1
        if hole < count:
            sift_up(heap, hole, heap[count])
        return node

    def lowest(self) -> cython.double:
        return cython.cast(cython.p_double, self.heap.data)[0] if self.count else INFINITY


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def precedes(a: HeapEntry, b: HeapEntry) -> cython.int:
    return a.key < b.key + (a.order < b.order)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sift_up(heap: cython.pointer[HeapEntry], hole: cython.size_t, entry: HeapEntry) -> cython.void:
    while hole and precedes(entry, heap[(hole - 1) // 2]):
        heap[hole] = heap[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap[hole] = entry
