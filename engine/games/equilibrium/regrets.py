"""The regrets and the average strategy of every information set that a solver has met."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.games.equilibrium.strategy import Strategy

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import memcpy, memset

    EMPTY_SEQUENCE: cython.int
    NO_ROOM: cython.int
    Decision: Any
    Slot: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, memset

MOST_SLOTS = 6_000_000  # So that any strategy's file is small enough to upload.
COPY_BYTES_PER_SLOT = 140  # What writing a checkpoint or a model file takes beside the table.
BYTES_PER_SLOT = 80 + COPY_BYTES_PER_SLOT
DECISION = np.dtype([("key", "u8"), ("first", "i4"), ("count", "i4"), ("player", "i4"), ("parent", "i4")])


@cython.final
@cython.cclass
class RegretTable:
    """Decisions lie in the order in which they were met, so each comes after the one that led to it."""

    def __init__(self, budget: Budget) -> None:
        self.decision_block, self.slot_block, self.index_block = Block(budget), Block(budget), Block(budget)
        self.most_slots = min(MOST_SLOTS, budget.bytes_left() // BYTES_PER_SLOT)
        self.decision_count, self.slot_count, self.capacity, self.is_full = 0, EMPTY_SEQUENCE + 1, 0, False
        if not self.make_room(1, self.slot_count):
            raise MemoryError

    def find(self, key: cython.ulonglong, count: cython.int, player: cython.int, parent: cython.int) -> cython.int:
        """Return the first slot of an information set, adding it if it is new, or else `NO_ROOM`."""
        place = self.place_of(key)
        if place[0]:
            known = self.decisions + place[0] - 1
            return known.first if known.count == count else NO_ROOM  # They differ only if two keys collide.
        if not self.make_room(self.decision_count + 1, self.slot_count + count):
            self.is_full = True
            return NO_ROOM
        new = self.decisions + self.decision_count
        new.key, new.first, new.count, new.player, new.parent = key, self.slot_count, count, player, parent
        self.decision_count += 1
        self.slot_count += count
        self.place_of(key)[0] = self.decision_count
        return new.first

    def place_of(self, key: cython.ulonglong) -> cython.p_int:
        """Return the entry of the hash index for a key: its decision's number plus 1, or 0."""
        index = cython.cast(cython.p_int, self.index_block.data)
        place: cython.int = key & (self.capacity - 1)
        while index[place] and self.decisions[index[place] - 1].key != key:
            place = (place + 1) & (self.capacity - 1)
        return index + place

    def make_room(self, decisions: cython.int, slots: cython.int) -> cython.bint:
        capacity: cython.int = max(self.capacity, 64)
        while capacity < 2 * decisions:
            capacity *= 2
        fits: cython.bint = (
            slots <= self.most_slots
            and self.decision_block.make_room(decisions * cython.sizeof(Decision))
            and self.slot_block.make_room(slots * cython.sizeof(Slot))
            and self.index_block.grow(capacity * cython.sizeof(cython.int))
        )
        self.decisions = cython.cast(cython.pointer[Decision], self.decision_block.data)
        self.slots = cython.cast(cython.pointer[Slot], self.slot_block.data)
        number: cython.int
        if fits and capacity > self.capacity:
            self.capacity = capacity
            memset(self.index_block.data, 0, capacity * cython.sizeof(cython.int))
            for number in range(self.decision_count):
                self.place_of(self.decisions[number].key)[0] = number + 1
        return fits

    def arrays(self) -> tuple[NDArray[Any], NDArray[np.float64]]:
        """Return copies of the decisions and of the slots."""
        decisions = cython.cast(cython.p_char, self.decisions)[: self.decision_count * cython.sizeof(Decision)]
        slots = cython.cast(cython.p_char, self.slots)[: self.slot_count * cython.sizeof(Slot)]
        return np.frombuffer(decisions, DECISION), np.frombuffer(slots).reshape(-1, 4)

    def restore(self, decisions: NDArray[Any], slots: NDArray[np.float64]) -> None:
        """Take over what `arrays` returned for an earlier table."""
        decision_bytes: cython.uchar[::1] = decisions.view(np.uint8)
        slot_numbers: cython.double[::1] = slots.ravel()
        if not self.make_room(len(decisions), len(slots)):
            raise MemoryError
        memcpy(self.decisions, cython.address(decision_bytes[0]), decisions.nbytes)
        memcpy(self.slots, cython.address(slot_numbers[0]), slots.nbytes)
        self.decision_count, self.slot_count, self.capacity = len(decisions), len(slots), 0
        self.make_room(self.decision_count, self.slot_count)

    def average_strategy(self, largest_payoff: float) -> Strategy:
        """Return the strategy at the information sets where it was ever played."""
        decisions, slots = self.arrays()
        counts = decisions["count"]
        _, averages, values, _ = slots[EMPTY_SEQUENCE + 1 :].T
        totals = np.add.reduceat(averages, decisions["first"] - (EMPTY_SEQUENCE + 1)) if len(counts) else np.zeros(0)
        played = totals > 0
        kept = np.repeat(played, counts)
        return Strategy(
            decisions["key"][played],
            counts[played],
            (averages[kept] / np.repeat(totals[played], counts[played])).astype(np.float32),
            values[kept].clip(-largest_payoff, largest_payoff).astype(np.float32),
        )


def match_regrets(slots: cython.pointer[Slot], count: cython.int, policy: cython.p_double) -> cython.void:
    """Regret matching: play each move in proportion to its positive regret, or all alike if none has any."""
    total: cython.double = 0
    move: cython.int
    for move in range(count):
        policy[move] = max(slots[move].regret, 0.0)
        total += policy[move]
    for move in range(count):
        policy[move] = policy[move] / total if total > 0 else 1.0 / count
