"""Small changes to the hidden choices of a history."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.described.hidden.choices import ChoiceTables

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import highest_bit, memset
    from engine.rng import Random

    Choice: Any
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import highest_bit, memset
    from cython.cimports.engine.rng import Random


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def value_of(history: cython.p_int, choice: cython.pointer[Choice]) -> cython.int:
    return (history[choice.ply] - choice.first) // choice.stride % choice.size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def assign(history: cython.p_int, choice: cython.pointer[Choice], value: cython.int) -> cython.void:
    history[choice.ply] += (value - value_of(history, choice)) * choice.stride


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def some_of(most: cython.int, rng: Random) -> cython.int:
    """Draw how many choices to change: 1, 2, 4 and so on up to `most`, each as often."""
    return min(most, 1 << rng.below(highest_bit(most) + 2))


@cython.final
@cython.cclass
class Proposals:
    def __init__(self, tables: ChoiceTables) -> None:
        rows: cython.int[:, ::1] = tables.choices
        self.tables, self.count = tables, len(tables.choices)
        self.choices = cython.cast(cython.pointer[Choice], cython.address(rows[0, 0]))
        self.clues, self.first_clue, self.named_at = tables.clues, tables.first_clue, tables.named_at
        self.numbers = tables.numbers
        values: cython.int = len(tables.named_at)
        self.block = Block()
        self.uses = cython.cast(cython.p_int, self.block.require(4 * (2 * values + self.count)))
        self.pool, self.movable = self.uses + values, self.uses + 2 * values

    def change_blindly(self, history: cython.p_int, rng: Random) -> cython.void:
        """Reshuffle, swap, step or redraw. Each change is as likely as its reverse, as the Metropolis rule needs."""
        choice = self.choices + rng.below(self.count)
        kind = rng.below(9)
        if kind < 4:
            self.reshuffle(history, choice, rng)
        elif kind < 6:
            self.swap(history, choice, rng)
        elif kind == 6:
            assign(
                history, choice, (value_of(history, choice) + (1 if rng.below(2) else choice.size - 1)) % choice.size
            )
        else:
            for _ in range(1 if kind == 7 else some_of(self.count, rng)):
                choice = self.choices + rng.below(self.count)
                assign(history, choice, rng.below(choice.size))

    def swap(self, history: cython.p_int, choice: cython.pointer[Choice], rng: Random) -> cython.void:
        other = self.choices + choice.first_peer + rng.below(choice.peers)
        value = value_of(history, choice)
        assign(history, choice, value_of(history, other))
        assign(history, other, value)

    def swap_at(self, history: cython.p_int, ply: cython.int, rng: Random) -> cython.void:
        """Swap one of a hidden move's choices."""
        index: cython.int = rng.below(self.count)
        while self.choices[index].ply != ply:
            index = (index + 1) % self.count
        self.swap(history, self.choices + index, rng)

    def reshuffle(self, history: cython.p_int, choice: cython.pointer[Choice], rng: Random) -> cython.void:
        """Deal anew some of a domain's values that no seen move has named, among them those that no choice has."""
        peers = self.choices + choice.first_peer
        memset(self.uses, 0, 4 * choice.size)
        index: cython.int
        for index in range(choice.peers):
            self.uses[value_of(history, peers + index)] += 1
        movable: cython.int = 0
        for index in range(choice.peers):
            value = value_of(history, peers + index)
            self.movable[movable] = index
            movable += self.uses[value] == 1 and self.named_at[choice.base + value] < 0
        if movable == 0:
            return
        rng.shuffle(self.movable, movable)
        moved: cython.int = min(movable, some_of(movable, rng) + 1)
        pooled: cython.int = moved
        for index in range(moved):
            self.pool[index] = value_of(history, peers + self.movable[index])
        for index in range(choice.size):
            if self.uses[index] == 0 and self.named_at[choice.base + index] < 0:
                self.pool[pooled] = index
                pooled += 1
        rng.shuffle(self.pool, pooled)
        for index in range(moved):
            assign(history, peers + self.movable[index], self.pool[index])

    def follow_clue(
        self, history: cython.p_int, ply: cython.int, suspects: cython.p_int, in_conflict: cython.p_uchar, rng: Random
    ) -> cython.bint:
        """Give a value that was seen at a ply to an earlier choice: a card that was played must have been dealt."""
        clues: cython.int = self.first_clue[ply + 1] - self.first_clue[ply]
        if clues == 0:
            return False
        clue: cython.int = self.first_clue[ply] + rng.below(clues)
        peers = self.choices + self.clues[clue, 1]
        wanted: cython.int = self.clues[clue, 0] - peers.base
        target: cython.pointer[Choice] = cython.NULL
        holder: cython.pointer[Choice] = cython.NULL
        total: cython.double = 0
        index: cython.int
        for index in range(peers.peers):
            value = value_of(history, peers + index)
            if value == wanted:
                holder = peers + index
            elif peers[index].ply <= ply:
                named: cython.int = self.named_at[peers.base + value]
                # A choice that is in no conflict is needed where it is.
                weight: cython.double = 0.02 if named >= 0 and not in_conflict[named] else 1.0
                number: cython.int = self.numbers[peers.base + value]
                if number == suspects[0] or number == suspects[1] or number == suspects[2]:
                    weight *= peers.peers
                total += weight
                target = peers + index if rng.uniform() * total < weight else target
        if target == cython.NULL:
            return False
        if holder != cython.NULL and rng.below(16):
            assign(history, holder, value_of(history, target))
        assign(history, target, wanted)
        return True
