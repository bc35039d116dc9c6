"""The nodes that a search has made, and the index that finds a state's node."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.memory import Block
    from engine.native import memset
    from engine.paths.space import Space, copy_state, same_state

    NO_NODE: cython.int
    PathNode: Any
    hash_state: Callable[[Any, int], int]
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memset
    from cython.cimports.engine.paths.space import Space, copy_state, same_state

MOST_NODES = cython.declare(cython.const[cython.int], 2**30)
FIRST_SLOTS = cython.declare(cython.const[cython.int], 256)
FIRST_NODE_BYTES = cython.declare(cython.const[cython.int], 1 << 14)
LOW_HALF = cython.declare(cython.const[cython.ulonglong], 0xFFFF_FFFF)

SPARE_NODE_BYTES = cython.declare(cython.const[cython.size_t], 4 << 20)

# Kept between searches: fresh pages from the kernel would cost a short query more than its search does.
spare_slots: list[Block] = []
spare_nodes: list[Block] = []


@cython.final
@cython.no_gc_clear  # `__dealloc__` needs the slots and the budget.
@cython.cclass
class PathTree:
    """Nodes are numbered in the order made. Adding one may move the others, so a `PathNode*` lasts only until then.

    Numbered states index an array of slots directly. A slot is valid only if its node holds that very state, so
    the array passes from one search to the next without being cleared (Briggs and Torczon's sparse set). Other states
    are hashed: a slot then holds half of the hash above the node's number plus one.

    A tree that has no room ends the search, unless it is `optional`.
    """

    if TYPE_CHECKING:
        node: Callable[[int], Any]  # Inlined from tree.pxd.

    def __init__(self, space: Space, budget: Budget) -> None:
        self.budget = budget
        self.words = space.words
        self.stride = cython.sizeof(PathNode) + (space.words - 1) * cython.sizeof(cython.ulonglong)
        self.count = self.states = self.mask = self.borrowed = 0
        self.optional = self.full = False
        if budget.bytes_left() >= 16 * SPARE_NODE_BYTES:
            self.nodes: Block = spare_nodes.pop() if spare_nodes else Block()
            self.nodes.require(SPARE_NODE_BYTES)
            budget.reserve(SPARE_NODE_BYTES)
            self.nodes.budget = budget
        else:
            self.nodes = Block(budget)
            self.nodes.require(FIRST_NODE_BYTES)
        direct_bytes: cython.longlong = space.size * cython.sizeof(cython.int)
        if 0 < direct_bytes <= budget.bytes_left() // 4:
            self.slots: Block = spare_slots.pop() if spare_slots else Block()
            self.slots.require(direct_bytes)
            budget.reserve(direct_bytes)
            self.borrowed = direct_bytes
        else:
            self.slots = Block(budget)
            self.slots.require(FIRST_SLOTS * cython.sizeof(cython.ulonglong))
            self.mask = FIRST_SLOTS - 1

    def __dealloc__(self) -> None:
        if self.nodes is not None and self.nodes.size == SPARE_NODE_BYTES and len(spare_nodes) < 2:
            self.budget.release(SPARE_NODE_BYTES)
            self.nodes.budget = None
            spare_nodes.append(self.nodes)
        if self.borrowed:
            self.budget.release(self.borrowed)
            if len(spare_slots) < 2:
                spare_slots.append(self.slots)

    def find(self, state: cython.p_ulonglong) -> cython.int:
        """Return the node that `add` or `add_instead` last made for this state, or `NO_NODE`."""
        index: cython.int
        if self.borrowed:
            index = cython.cast(cython.p_int, self.slots.data)[state[0]]
            return index if index < self.count and self.node(index).state[0] == state[0] else NO_NODE

        slots = cython.cast(cython.p_ulonglong, self.slots.data)
        tag: cython.ulonglong = hash_state(state, self.words) >> 32
        at: cython.size_t = tag & self.mask
        while slots[at]:
            index = (slots[at] & LOW_HALF) - 1
            if slots[at] >> 32 == tag and same_state(self.node(index).state, state, self.words):
                return index
            at = (at + 1) & self.mask
        return NO_NODE

    def add(self, state: cython.p_ulonglong) -> cython.int:
        """Make a zeroed node for a state that has none, or return `NO_NODE` if there is no room."""
        if not self.borrowed and 4 * cython.cast(cython.size_t, self.states) > 3 * self.mask and not self.rehash():
            return self.out_of_room()
        index = self.add_again(state)
        if index != NO_NODE:
            self.enter(index)
        return index

    def add_again(self, state: cython.p_ulonglong) -> cython.int:
        """Like `add`, for a further path to a state that has a node."""
        needed: cython.size_t = (self.count + 1) * self.stride
        if needed > self.nodes.size and (self.full or self.count >= MOST_NODES or not self.nodes.make_room(needed)):
            return self.out_of_room()
        memset(self.node(self.count), 0, cython.sizeof(PathNode))
        copy_state(self.node(self.count).state, state, self.words)
        self.count += 1
        return self.count - 1

    def add_instead(self, state: cython.p_ulonglong, old: cython.int) -> cython.int:
        """Like `add_again`, but `find` now gives the new node in place of `old`."""
        index = self.add_again(state)
        if index != NO_NODE and self.borrowed:
            cython.cast(cython.p_int, self.slots.data)[state[0]] = index
        elif index != NO_NODE:
            slots = cython.cast(cython.p_ulonglong, self.slots.data)
            at: cython.size_t = (hash_state(state, self.words) >> 32) & self.mask
            while cython.cast(cython.int, slots[at]) != old + 1:
                at = (at + 1) & self.mask
            slots[at] += index - old
        return index

    def out_of_room(self) -> cython.int:
        self.full = True
        if not self.optional:
            self.budget.end(OUT_OF_MEMORY)
        return NO_NODE

    def enter(self, index: cython.int) -> cython.void:
        self.states += 1
        if self.borrowed:
            cython.cast(cython.p_int, self.slots.data)[self.node(index).state[0]] = index
        else:
            tag: cython.ulonglong = hash_state(self.node(index).state, self.words) >> 32
            place(cython.cast(cython.p_ulonglong, self.slots.data), self.mask, tag << 32 | (index + 1))

    def rehash(self) -> cython.bint:
        """Double the slots. If that fails, they are as they were."""
        if self.full:
            return False
        with cython.gil:
            larger: Block = Block(self.budget)
            mask: cython.size_t = 2 * self.mask + 1
            if not larger.grow((mask + 1) * cython.sizeof(cython.ulonglong)):
                return False
            old = cython.cast(cython.p_ulonglong, self.slots.data)
            at: cython.size_t
            for at in range(self.mask + 1):
                if old[at]:
                    place(cython.cast(cython.p_ulonglong, larger.data), mask, old[at])
                if at & 0x3FFF == 0x3FFF and not self.budget.alive():
                    return False
            self.slots, self.mask = larger, mask
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def place(slots: cython.p_ulonglong, mask: cython.size_t, entry: cython.ulonglong) -> cython.void:
    at: cython.size_t = (entry >> 32) & mask
    while slots[at]:
        at = (at + 1) & mask
    slots[at] = entry
