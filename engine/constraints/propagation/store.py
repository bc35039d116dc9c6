"""The values that each variable may still take, and the trail that takes changes back."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.constraints.model.evaluator import ConstraintEvaluator
    from engine.memory import Block
    from engine.native import bit, highest_bit, lowest_bit, memset, popcount

    Domain: Any
    Change: Any
    Queue: Any
    enqueue: Callable[[Queue, cython.int], None]  # Inlined from store.pxd.
    dequeue: Callable[[Queue], cython.int]
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.constraints.model.evaluator import ConstraintEvaluator
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import bit, highest_bit, lowest_bit, memset, popcount

ENDLESS = 2**60
FEW_VARIABLES = cython.declare(cython.const[cython.int], 4_096)
WORK_BETWEEN_CHECKS = cython.declare(cython.const[cython.int], 20_000)


def new_queue(owner: ConstraintEvaluator, capacity: cython.int) -> Queue:
    items = cython.cast(cython.p_int, owner.allocate(capacity * cython.sizeof(cython.int)))
    holds = cython.cast(cython.p_uchar, owner.allocate(capacity))
    return Queue(items=items, holds=holds, capacity=capacity, head=0, count=0)


@cython.final
@cython.cclass
class DomainStore:
    """A narrow variable has a set of bits. A wide one has only bounds, so removing a value between them does nothing.

    `remove` and `narrow` are false, and change nothing, if no value would be left; otherwise they add the variable to
    `changed`, for propagation. They and `undo` also add its band to `stale_bands`, for the `VariableOrder`.

    The store also counts a search's `effort`, in steps of a few nanoseconds. Once it has `halted`, because the budget
    ended or the effort reached `most_effort`, a failure proves nothing.
    """

    if TYPE_CHECKING:  # Inlined from store.pxd.
        contains: Callable[[cython.int, cython.longlong], cython.bint]
        mark_stale: Callable[[cython.int], None]
        work: Callable[[cython.longlong], cython.bint]  # Counts effort, or is false if the search must end.

    def __init__(self, evaluator: ConstraintEvaluator, budget: Budget) -> None:
        self.model = evaluator.model
        self.evaluator = evaluator
        self.budget = budget
        self.trail = Block(budget)
        self.trail_length = self.level = self.effort = self.next_check = 0
        self.most_effort = ENDLESS
        self.halted = False
        count: cython.int = self.model.variable_count
        self.changed = new_queue(evaluator, count)
        # Reading a wide band again is quick only while all the domains fit in the processor's cache.
        self.band_shift = 6 if count <= FEW_VARIABLES else 2
        self.stale_bands = new_queue(evaluator, (count + bit(self.band_shift) - 1) >> self.band_shift)
        self.domains = cython.cast(cython.pointer[Domain], evaluator.allocate(count * cython.sizeof(Domain)))
        words: cython.size_t = 0
        variable: cython.int
        for variable in range(count):
            words += self.model.variables[variable].words
        bits = cython.cast(cython.p_ulonglong, evaluator.allocate(words * cython.sizeof(cython.ulonglong)))
        for variable in range(count):
            if not self.work(1 + self.model.variables[variable].words + self.model.variables[variable].listed):
                break
            self.fill(variable, bits)
            bits += self.model.variables[variable].words

    def fill(self, variable: cython.int, bits: cython.p_ulonglong) -> cython.void:
        given = cython.address(self.model.variables[variable])
        domain = cython.address(self.domains[variable])
        domain.low, domain.high, domain.base = given.low, given.high, given.base
        domain.size = given.listed if given.listed else given.high - given.low + 1
        enqueue(cython.address(self.changed), variable)
        self.mark_stale(variable)
        if not given.words:
            return
        domain.bits = bits
        at: cython.int
        for at in range(given.first_listed, given.first_listed + given.listed):
            place = self.model.listed[at] - given.base
            bits[place >> 6] |= bit(place & 63)
        if not given.listed:
            memset(bits, 0xFF, given.words * cython.sizeof(cython.ulonglong))
            bits[0] &= -bit(given.low - given.base)
            bits[given.words - 1] &= 2 * bit((given.high - given.base) & 63) - 1

    def check_budget(self) -> cython.bint:
        if self.halted or self.effort >= self.most_effort or not self.budget.alive():
            self.halted = True
            return False
        self.next_check = self.effort + WORK_BETWEEN_CHECKS
        return True

    # Reading

    def first_from(self, variable: cython.int, value: cython.longlong) -> cython.longlong:
        """Return the least value left from `value` up, or `value` itself if that is above them all."""
        domain = cython.address(self.domains[variable])
        if value <= domain.low or value >= domain.high:
            return max(value, domain.low)
        if domain.bits == cython.NULL:
            listed: cython.bint = self.model.variables[variable].listed
            return self.model.listed[self.model.rank(variable, value)] if listed else value
        index = (value - domain.base) >> 6
        word: cython.ulonglong = domain.bits[index] & -bit((value - domain.base) & 63)
        while not word:
            index += 1
            word = domain.bits[index]
        return domain.base + 64 * index + lowest_bit(word)

    def last_up_to(self, variable: cython.int, value: cython.longlong) -> cython.longlong:
        domain = cython.address(self.domains[variable])
        if value <= domain.low or value >= domain.high:
            return min(value, domain.high)
        if domain.bits == cython.NULL:
            listed: cython.bint = self.model.variables[variable].listed
            return self.model.listed[self.model.rank(variable, value + 1) - 1] if listed else value
        index = (value - domain.base) >> 6
        word: cython.ulonglong = domain.bits[index] & (2 * bit((value - domain.base) & 63) - 1)
        while not word:
            index -= 1
            word = domain.bits[index]
        return domain.base + 64 * index + highest_bit(word)

    # Changing

    def remove(self, variable: cython.int, value: cython.longlong) -> cython.bint:
        domain = cython.address(self.domains[variable])
        if domain.bits == cython.NULL:
            return self.narrow(variable, domain.low + (value == domain.low), domain.high - (value == domain.high))
        if not self.contains(variable, value):
            return True
        if domain.size == 1:
            return False
        self.touch(variable)
        word = domain.bits + ((value - domain.base) >> 6)
        self.save(cython.cast(cython.p_longlong, word))
        word[0] &= ~bit((value - domain.base) & 63)
        domain.size -= 1
        if value == domain.low:
            domain.low = self.first_from(variable, value + 1)
        elif value == domain.high:
            domain.high = self.last_up_to(variable, value - 1)
        return True

    def narrow(self, variable: cython.int, low: cython.longlong, high: cython.longlong) -> cython.bint:
        domain = cython.address(self.domains[variable])
        if low <= domain.low and high >= domain.high:
            return True
        low, high = self.first_from(variable, low), self.last_up_to(variable, high)
        if low > high:
            return False
        self.touch(variable)
        if domain.bits != cython.NULL:
            domain.size -= self.clear(domain, domain.low, low - 1) + self.clear(domain, high + 1, domain.high)
        elif self.model.variables[variable].listed:
            domain.size = self.model.rank(variable, high) - self.model.rank(variable, low) + 1
        else:
            domain.size = high - low + 1
        domain.low, domain.high = low, high
        return True

    def clear(self, domain: cython.pointer[Domain], low: cython.longlong, high: cython.longlong) -> cython.longlong:
        """Clear the bits from `low` to `high`, and return how many were set."""
        count: cython.longlong = 0
        place, last = low - domain.base, high - domain.base
        while place <= last:
            end = min(last, place | 63)
            word = domain.bits + (place >> 6)
            going: cython.ulonglong = word[0] & (2 * bit(end & 63) - bit(place & 63))
            if going:
                self.save(cython.cast(cython.p_longlong, word))
                word[0] ^= going
                count += popcount(going)
            place = end + 1
        return count

    def touch(self, variable: cython.int) -> cython.void:
        domain = cython.address(self.domains[variable])
        enqueue(cython.address(self.changed), variable)
        self.mark_stale(variable)
        if domain.saved_at != self.level:
            domain.saved_at = self.level
            self.save(cython.address(domain.low))
            self.save(cython.address(domain.high))
            self.save(cython.address(domain.size))

    # The trail

    def save(self, place: cython.p_longlong) -> cython.void:
        """Have `undo` put back what `place` holds now. What changes before the first `mark` changes for good."""
        if self.level == 0:
            return
        needed: cython.size_t = (self.trail_length + 1) * cython.sizeof(Change)
        if needed > self.trail.size and not self.trail.make_room(max(needed, 16_384)):
            self.budget.end(OUT_OF_MEMORY)
            self.halted = True
            self.next_check = 0
            return
        cython.cast(cython.pointer[Change], self.trail.data)[self.trail_length] = Change(place=place, old=place[0])
        self.trail_length += 1

    def mark(self) -> cython.longlong:
        self.level += 1
        return self.trail_length

    def undo(self, mark: cython.longlong) -> cython.void:
        changes = cython.cast(cython.pointer[Change], self.trail.data)
        first_domain = cython.cast(cython.size_t, self.domains)
        domain_bytes: cython.size_t = self.model.variable_count * cython.sizeof(Domain)
        at: cython.longlong
        for at in range(self.trail_length - 1, mark - 1, -1):
            changes[at].place[0] = changes[at].old
            offset = cython.cast(cython.size_t, changes[at].place) - first_domain
            if offset < domain_bytes:
                self.mark_stale(offset // cython.sizeof(Domain))
        self.effort += self.trail_length - mark
        self.trail_length = mark
        self.level += 1
