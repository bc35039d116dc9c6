"""The path that a depth-first search is on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.memory import Block
    from engine.native import memset
    from engine.paths.space import Space, copy_state, same_state
    from engine.paths.tree import hash_state

    StackFrame: Any
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memset
    from cython.cimports.engine.paths.space import Space, copy_state, same_state
    from cython.cimports.engine.paths.tree import hash_state

FIRST_BUCKETS = cython.declare(cython.const[cython.int], 1024)
MOST_BUCKETS = cython.declare(cython.const[cython.int], 1 << 18)  # Keeps the pause for refilling them short.


@cython.final
@cython.cclass
class PathStack:
    """A frame for each state from the start, which is at depth 0. A push may move the frames.

    A stack that `detects_cycles` chains its frames by hash. A bucket holds a depth plus one, and since frames leave in
    the reverse of their order of arrival, the one that leaves is always at the head of its chain.
    """

    if TYPE_CHECKING:  # Inlined from stack.pxd.
        frame: Callable[[int], Any]
        pop: Callable[[], None]

    def __init__(self, space: Space, budget: Budget, detects_cycles: bool) -> None:
        self.budget = budget
        self.words = space.words
        self.stride = cython.sizeof(StackFrame) + (space.words - 1) * cython.sizeof(cython.ulonglong)
        self.count = 0
        self.frames, self.buckets = Block(budget), Block(budget)
        self.mask = FIRST_BUCKETS - 1 if detects_cycles else 0
        self.buckets.require((self.mask + 1) * cython.sizeof(cython.int))

    def push(self, state: cython.p_ulonglong) -> cython.pointer[StackFrame]:
        """Return the new frame. If there is no room, end the search and return NULL."""
        needed: cython.size_t = (self.count + 1) * self.stride
        if needed > self.frames.size and not self.frames.make_room(needed):
            self.budget.end(OUT_OF_MEMORY)
            return cython.NULL
        copy_state(self.frame(self.count).state, state, self.words)
        if self.mask:
            if self.count == self.mask < MOST_BUCKETS - 1 and self.buckets.grow(4 * self.buckets.size):
                self.mask = 4 * self.mask + 3
                memset(self.buckets.data, 0, self.buckets.size)
                depth: cython.int
                for depth in range(self.count):
                    self.enter(depth)
            self.enter(self.count)
        self.count += 1
        return self.frame(self.count - 1)

    def holds(self, state: cython.p_ulonglong) -> cython.bint:
        link: cython.int = cython.cast(cython.p_int, self.buckets.data)[hash_state(state, self.words) & self.mask]
        while link and not same_state(self.frame(link - 1).state, state, self.words):
            link = self.frame(link - 1).next_in_bucket
        return link != 0

    def enter(self, depth: cython.int) -> cython.void:
        frame, buckets = self.frame(depth), cython.cast(cython.p_int, self.buckets.data)
        frame.bucket = hash_state(frame.state, self.words) & self.mask
        frame.next_in_bucket = buckets[frame.bucket]
        buckets[frame.bucket] = depth + 1
