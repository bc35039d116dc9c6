"""Raw memory with one owner, charged to a budget."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import calloc, free, map_pages, memcpy, remap_pages, unmap_pages
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import calloc, free, map_pages, memcpy, remap_pages, unmap_pages

# Blocks of this size and more are mapped from the kernel, so that a worker's memory falls again after a large search.
MAPPED_SIZE = cython.declare(cython.const[cython.size_t], 1 << 20)


@cython.final
@cython.no_gc_clear  # `__dealloc__` needs the budget.
@cython.cclass
class Block:
    """Zeroed bytes at `data`, freed with the block. Growing keeps the contents but may move them.

    What a search needs in proportion to its work is charged to its budget. What belongs to the problem has none.
    """

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget
        self.data = cython.NULL
        self.size = 0

    def __dealloc__(self) -> None:
        self.discard()

    def grow(self, size: cython.size_t) -> cython.bint:
        """Hold at least `size` bytes. Return false, changing nothing, if the budget or the machine has no room."""
        if size <= self.size:
            return True
        extra = size - self.size
        if self.budget is not None and not self.budget.reserve(extra):
            return False
        data = reallocate(self.data, self.size, size)
        if data == cython.NULL:
            if self.budget is not None:
                self.budget.release(extra)
            return False
        self.data = data
        self.size = size
        return True

    def make_room(self, size: cython.size_t) -> cython.bint:
        """Like `grow`, with amortised cost: the block doubles, or takes a smaller step near the memory limit."""
        if size <= self.size:
            return True
        return self.grow(max(size, 2 * self.size)) or self.grow(max(size, self.size + self.size // 16))

    def require(self, size: cython.size_t) -> cython.p_void:
        """Like `grow`, for set-up: return `data` or raise MemoryError, which ends a search as out of memory."""
        if not self.grow(max(size, 1)):
            raise MemoryError
        return self.data

    def charge_to(self, budget: Budget | None) -> bool:
        """Move the block's bytes to another budget, or to none. Return false, changing nothing, if there is no room."""
        if budget is not None and not budget.reserve(self.size):
            return False
        if self.budget is not None:
            self.budget.release(self.size)
        self.budget = budget
        return True

    def discard(self) -> cython.void:
        deallocate(self.data, self.size)
        if self.budget is not None:
            self.budget.release(self.size)
        self.data = cython.NULL
        self.size = 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def reallocate(old: cython.p_void, old_size: cython.size_t, size: cython.size_t) -> cython.p_void:
    new: cython.p_void = remap_pages(old, old_size, size) if old_size >= MAPPED_SIZE else cython.NULL
    if new != cython.NULL:
        return new
    new = map_pages(size) if size >= MAPPED_SIZE else calloc(size, 1)
    if new != cython.NULL and old_size:
        memcpy(new, old, old_size)
        deallocate(old, old_size)
    return new


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def deallocate(data: cython.p_void, size: cython.size_t) -> cython.void:
    if size >= MAPPED_SIZE:
        unmap_pages(data, size)
    else:
        free(data)
