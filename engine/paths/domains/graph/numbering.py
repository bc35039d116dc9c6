"""Numbers the ids of a graph's nodes. A dictionary takes several times as long, most of it waiting for memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.native import prefetch, scramble
else:
    from cython.cimports.engine.native import prefetch, scramble

BATCH = cython.declare(cython.const[cython.int], 32)  # Ids whose slots are fetched from memory together.
LOW_HALF = cython.declare(cython.const[cython.ulonglong], 0xFFFF_FFFF)


@cython.final
@cython.cclass
class Numbering:
    """`ids` are in the order first met. A slot holds half of an id's hash above its number plus one."""

    ids = cython.declare(list, visibility="readonly")
    slots: cython.ulonglong[::1]

    def __init__(self) -> None:
        self.ids = []
        self.slots = np.zeros(4 * BATCH, np.uint64)

    def __len__(self) -> int:
        return len(self.ids)

    def get(self, name: object) -> int | None:
        slot = self.slots[self.locate(name, tag_of(name))]
        return (slot & LOW_HALF) - 1 if slot else None

    def number(self, column: list[Any]) -> NDArray[np.int32]:
        """Return the number of each id, giving the next free one to those that have none."""
        numbered = np.empty(len(column), np.int32)
        numbers: cython.int[::1] = numbered
        tags = cython.declare(cython.ulonglong[32])  # One batch.
        start: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        while start < len(column):
            if 2 * (len(self.ids) + BATCH) > self.slots.shape[0]:
                self.grow()
            count: cython.Py_ssize_t = min(BATCH, len(column) - start)
            for i in range(count):
                tags[i] = tag_of(column[start + i])
                prefetch(cython.address(self.slots[tags[i] & (self.slots.shape[0] - 1)]))
            for i in range(count):
                at = self.locate(column[start + i], tags[i])
                if not self.slots[at]:
                    self.ids.append(column[start + i])
                    self.slots[at] = tags[i] << 32 | len(self.ids)
                numbers[start + i] = (self.slots[at] & LOW_HALF) - 1
            start += count
        return numbered

    @cython.cfunc
    def locate(self, name: object, tag: cython.ulonglong) -> cython.size_t:
        """Return the slot that holds the id, or the empty one where it belongs."""
        mask: cython.size_t = self.slots.shape[0] - 1
        at: cython.size_t = tag & mask
        while self.slots[at] and (self.slots[at] >> 32 != tag or self.ids[(self.slots[at] & LOW_HALF) - 1] != name):
            at = (at + 1) & mask
        return at

    @cython.cfunc
    def grow(self) -> cython.void:
        old: cython.ulonglong[::1] = self.slots
        self.slots = np.zeros(2 * old.shape[0], np.uint64)
        mask: cython.size_t = self.slots.shape[0] - 1
        i: cython.Py_ssize_t
        for i in range(old.shape[0]):
            if old[i]:
                at: cython.size_t = old[i] >> 32 & mask
                while self.slots[at]:
                    at = (at + 1) & mask
                self.slots[at] = old[i]


@cython.cfunc
@cython.inline
def tag_of(name: object) -> cython.ulonglong:
    return scramble(hash(name)) >> 32
