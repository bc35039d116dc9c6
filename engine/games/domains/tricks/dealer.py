"""Deals the unseen cards so that every deal that fits the play is as likely as any other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.tricks.cards import Knowledge, cards_in

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import bit
    from engine.rng import Random
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import bit
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class Dealer:
    """Each card in turn goes to a seat, or to nobody, in proportion to the ways in which the deal can then be finished.

    A state is how many cards each seat still needs, as the digits of one number. `ways` has a row of states for each
    card: the number of ways to meet those needs from that card on. No draw is ever rejected, however tight the play.
    """

    if TYPE_CHECKING:
        cards: Any
        needs: Any
        strides: Any
        known: Any
        ruled_out: Any

    def __init__(self, knowledge: Knowledge) -> None:
        self.card_count, self.seat_count, self.states = 0, len(knowledge.known), 1
        for card in cards_in(knowledge.unseen):
            self.cards[self.card_count] = card
            self.card_count += 1
        seat: cython.int
        for seat in range(self.seat_count):
            self.known[seat], self.ruled_out[seat] = knowledge.known[seat], knowledge.ruled_out[seat]
            self.needs[seat], self.strides[seat] = knowledge.unknown[seat], self.states
            self.states *= self.needs[seat] + 1
        self.block = Block()
        size: cython.size_t = (self.card_count + 1) * self.states * cython.sizeof(cython.double)
        self.ways = cython.cast(cython.p_double, self.block.require(size))
        self.count_ways()
        self.count = self.ways[self.states - 1]

    def count_ways(self) -> cython.void:
        self.ways[self.card_count * self.states] = 1
        index: cython.int
        seat: cython.int
        state: cython.int
        for index in range(self.card_count - 1, -1, -1):
            here = self.ways + index * self.states
            rest = here + self.states
            for state in range(self.states):
                here[state] = rest[state]
            for seat in range(self.seat_count):
                if self.ruled_out[seat] & bit(self.cards[index]):
                    continue
                stride: cython.int = self.strides[seat]
                period: cython.int = stride * (self.needs[seat] + 1)
                first: cython.int = 0
                while first < self.states:  # Through the states in which this seat needs a card.
                    for state in range(first + stride, first + period):
                        here[state] += rest[state - stride]
                    first += period

    def deal(self, hands: cython.p_ulonglong, number: cython.double, rng: Random | None) -> cython.void:
        """Write the deal of that `number`, or given `rng` a random one."""
        needs = cython.declare(cython.int[4])
        state: cython.int = self.states - 1
        index: cython.int
        seat: cython.int
        for seat in range(self.seat_count):
            hands[seat], needs[seat] = self.known[seat], self.needs[seat]
        for index in range(self.card_count):
            rest = self.ways + (index + 1) * self.states
            if rng is not None:
                number = rng.uniform() * self.ways[index * self.states + state]
            if number < rest[state]:
                continue
            number -= rest[state]
            receiver: cython.int = -1
            for seat in range(self.seat_count):
                if needs[seat] and not self.ruled_out[seat] & bit(self.cards[index]):
                    ways = rest[state - self.strides[seat]]
                    receiver = seat if ways else receiver  # So that rounding cannot leave the card without a receiver.
                    if number < ways:
                        break
                    number -= ways
            if receiver >= 0:
                hands[receiver] |= bit(self.cards[index])
                needs[receiver] -= 1
                state -= self.strides[receiver]
