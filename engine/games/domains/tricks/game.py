"""The card play of whist and bridge, for two or for two partnerships, with hands open or hidden."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.tricks.cards import SUITS, Knowledge, read_position

if TYPE_CHECKING:
    from engine.games.domains.tricks.table import NO_SUIT, legal_cards, play_card, relative_key
    from engine.games.game import OVER, Game
    from engine.native import lowest_bit
else:
    from cython.cimports.engine.games.domains.tricks.table import NO_SUIT, legal_cards, play_card, relative_key
    from cython.cimports.engine.games.game import OVER, Game
    from cython.cimports.engine.native import lowest_bit


@cython.final
@cython.cclass
class Tricks(Game):
    """To a search there are two players, the sides. Until a world is entered, the hands hold only the known cards."""

    if TYPE_CHECKING:  # Declared in the .pxd.
        history: Any

    def __init__(self, knowledge: Knowledge, leader: int, trump: int) -> None:
        super().__init__(max_moves=52, won_on_points=True)
        self.knowledge = knowledge
        self.trick_count = knowledge.known[0].bit_count() + knowledge.unknown[0]
        self.now = self.history
        self.now.seats, self.now.trump, self.now.seat = len(knowledge.known), trump, leader
        self.now.led, self.now.left = NO_SUIT, self.trick_count
        for seat, hand in enumerate(knowledge.known):
            self.now.hands[seat] = hand

    def copy(self) -> Tricks:
        clone: Tricks = Tricks(self.knowledge, 0, NO_SUIT)
        clone.history, clone.trick_count = self.history, self.trick_count
        clone.now += self.now - cython.address(self.history[0])
        return clone

    def advance(self, move: int) -> None:
        self.knowledge = self.knowledge_now().after(self.now.seat, move, self.led_card())
        self.play(move)

    def player(self) -> cython.int:
        return self.now.seat & 1 if self.now.left else OVER

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        cards = legal_cards(self.now)
        count: cython.int = 0
        while cards:
            out[count] = lowest_bit(cards)
            cards &= cards - 1
            count += 1
        return count

    def play(self, move: cython.int) -> cython.void:
        self.now[1] = self.now[0]
        self.now += 1
        play_card(self.now, move)

    def undo(self) -> cython.void:
        self.now -= 1

    def payoff(self, player: cython.int) -> cython.double:
        return self.payoff_of(-self.now.margin if player & 1 else self.now.margin)

    def payoff_of(self, margin: cython.double) -> cython.double:
        return margin / self.trick_count

    def key(self) -> cython.ulonglong:
        return relative_key(self.now)

    def seat(self) -> int:
        return int(self.now.seat)

    def led_card(self) -> int | None:
        return 16 * self.now.led if self.now.placed else None

    def knowledge_now(self) -> Knowledge:
        """Take the cards from the hands, which may have been dealt or played from since the latest `advance`."""
        seats: cython.int = self.now.seats
        hands = tuple([self.now.hands[seat] for seat in range(seats)])
        has_played = [(self.now.seat - 1 - seat) & (seats - 1) < self.now.placed for seat in range(seats)]
        unknown = [self.now.left - has_played[seat] - hands[seat].bit_count() for seat in range(seats)]
        return Knowledge(hands, tuple(unknown), self.knowledge.ruled_out, self.knowledge.unseen)


def create(position: Any, trump: str | None) -> Tricks:
    knowledge, leader = read_position(position)
    return Tricks(knowledge, leader, NO_SUIT if trump in (None, "NT") else SUITS.index(trump or ""))
