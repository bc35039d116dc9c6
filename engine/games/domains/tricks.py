"""The card play of whist and bridge, for two or for two partnerships, with hands open or hidden."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.domains.tricks_cards import NAMES, SUITS, Knowledge, read_card, read_position, write_position

if TYPE_CHECKING:
    from engine.games.domains.tricks_dealer import Dealer
    from engine.games.domains.tricks_table import (
        NO_SUIT,
        legal_cards,
        play_card,
        quick_tricks,
        rank_cards,
        relative_key,
        top_trumps,
    )
    from engine.games.game import OVER, TO_QUIETEN
    from engine.games.hidden import HiddenGame
    from engine.native import lowest_bit, popcount
    from engine.rng import Random

    Play: Any
else:
    from cython.cimports.engine.games.domains.tricks_dealer import Dealer
    from cython.cimports.engine.games.domains.tricks_table import (
        NO_SUIT,
        Play,
        legal_cards,
        play_card,
        quick_tricks,
        rank_cards,
        relative_key,
        top_trumps,
    )
    from cython.cimports.engine.games.game import OVER, TO_QUIETEN
    from cython.cimports.engine.games.hidden import HiddenGame
    from cython.cimports.engine.native import lowest_bit, popcount
    from cython.cimports.engine.rng import Random

WHIM = cython.declare(cython.const[cython.int], 12)  # What a heavy playout may add to a card's promise, at random.
# Roughly how many positions an exact search visits: the first figure, times the second for each trick.
SOLVING_COSTS = {2: (8, 1.75), 4: (2, 3.2)}


def create(position: Any, trump: str | None) -> Tricks:
    knowledge, leader = read_position(position)
    return Tricks(knowledge, leader, NO_SUIT if trump in (None, "NT") else SUITS.index(trump or ""))


@cython.final
@cython.cclass
class Tricks(HiddenGame):
    """To a search there are two players, the sides. Until a world is entered, the hands hold only the known cards."""

    history: Play[53]
    now: cython.pointer[Play]
    tricks: cython.int
    knowledge: Knowledge  # As of the latest `advance`.
    dealer: Dealer

    def __init__(self, knowledge: Knowledge, leader: int, trump: int) -> None:
        super().__init__(max_moves=52, won_on_points=True, unit="tricks")
        self.knowledge = knowledge
        self.tricks = knowledge.known[0].bit_count() + knowledge.unknown[0]
        self.now = self.history
        self.now.seats, self.now.trump, self.now.seat = len(knowledge.known), trump, leader
        self.now.led, self.now.left = NO_SUIT, self.tricks
        for seat, hand in enumerate(knowledge.known):
            self.now.hands[seat] = hand

    # The rules

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.now[1] = self.now[0]
        self.now += 1
        play_card(self.now, move)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.now -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return self.expected_payoff(-self.now.margin if player & 1 else self.now.margin)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return relative_key(self.now)

    def copy(self) -> Tricks:
        twin: Tricks = Tricks(self.knowledge, 0, NO_SUIT)
        twin.history, twin.tricks, twin.dealer = self.history, self.tricks, self.dealer
        twin.now += self.now - cython.address(self.history[0])
        return twin

    def advance(self, move: int) -> None:
        self.knowledge = self._knowledge_now().after(self.now.seat, move, self._led())
        self.dealer = None  # type: ignore[assignment]
        self.play(move)

    # Judging a position

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        return self.margin_after_play(None)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def margin_after_play(self, rng: Random | None) -> cython.int:
        """Play out the hands with the most promising card each time, or given `rng` with one that is nearly so."""
        play = self.now[0]
        cards = cython.declare(cython.int[13])
        ranks = cython.declare(cython.int[13])
        index: cython.int
        while play.left:
            count = rank_cards(cython.address(play), cards, ranks)
            best: cython.int = 0
            for index in range(count):
                if rng is not None and not play.placed:
                    ranks[index] += rng.below(WHIM)
                best = index if ranks[index] > ranks[best] else best
            play_card(cython.address(play), cards[best])
        return play.margin

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_payoff(self, score: cython.double) -> cython.double:
        return score / self.tricks

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def final_score(self) -> cython.double:
        return self.now.margin

    def final_payoff(self, score: float) -> float:
        return float(self.expected_payoff(score))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        return 0 if purpose == TO_QUIETEN else rank_cards(self.now, out, ranks)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        side: cython.int = self.now.seat & 1
        margin: cython.int = -self.now.margin if side else self.now.margin
        lower[0], upper[0] = margin - self.now.left, margin + self.now.left
        if self.now.placed == 0 and lower[0] < target <= upper[0]:
            lower[0] += 2 * max(quick_tricks(self.now), top_trumps(self.now, side))
            upper[0] -= 2 * top_trumps(self.now, 1 - side)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def plies_left(self) -> cython.int:
        """Positions recur between tricks, so only those are said to be worth the table."""
        return 0 if self.now.placed else min(self.now.left * self.now.seats, 11)

    def solving_cost(self) -> float:
        first, growth = SOLVING_COSTS[self.now.seats]
        return float(first * growth**self.now.left)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        play = self.now[0]
        if heavy:
            play.margin = self.margin_after_play(rng)
        while play.left and not heavy:
            cards = legal_cards(cython.address(play))
            for _ in range(rng.below(popcount(cards))):
                cards &= cards - 1
            play_card(cython.address(play), lowest_bit(cards))
        payoffs[0], payoffs[1] = self.expected_payoff(play.margin), self.expected_payoff(-play.margin)

    # Hidden cards

    @property
    def is_hidden(self) -> bool:
        return any(self.knowledge.unknown)

    def check_mover_sees(self) -> None:
        if self.knowledge.unknown[self.now.seat]:
            detail = f"Player {self.now.seat} is to move, so that hand cannot be hidden. Name each of its cards."
            raise Invalid(detail, "hands", self.now.seat)

    def count_worlds(self) -> float:
        if self.dealer is None:
            self.dealer = Dealer(self.knowledge)
        return float(self.dealer.count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enter_random_world(self, rng: Random) -> cython.void:
        self.dealer.deal(self.now.hands, 0, rng)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enter_world(self, number: cython.longlong) -> cython.void:
        self.dealer.deal(self.now.hands, number, None)

    # Notation

    def identity(self) -> str:
        return f"tricks for {self.now.seats}, trump {'none' if self.now.trump == NO_SUIT else SUITS[self.now.trump]}"

    def seat(self) -> int:
        return int(self.now.seat)

    def seat_payoffs(self) -> list[float]:
        return [self.payoff(seat) for seat in range(self.now.seats)]

    def name(self, move: int) -> str:
        return NAMES[move]

    def parse(self, text: str) -> int:
        card = read_card(text)
        self._knowledge_now().after(self.now.seat, card, self._led())
        return card

    def legal_moves(self) -> list[int]:
        """For a hand with hidden cards, list what it may play in some deal."""
        knowledge = self._knowledge_now()
        if knowledge.unknown[self.now.seat]:
            return knowledge.playable(self.now.seat, self._led())
        return [self.scratch_moves[index] for index in range(self.moves(self.scratch_moves))]

    def position(self) -> dict[str, Any]:
        return write_position(self._knowledge_now(), self.now.seat)

    def _led(self) -> int | None:
        return 16 * self.now.led if self.now.placed else None

    def _knowledge_now(self) -> Knowledge:
        """Take the cards from the hands, which may have been dealt or played from since the latest `advance`."""
        seats: cython.int = self.now.seats
        hands = tuple([self.now.hands[seat] for seat in range(seats)])
        has_played = [(self.now.seat - 1 - seat) & (seats - 1) < self.now.placed for seat in range(seats)]
        unknown = [self.now.left - has_played[seat] - hands[seat].bit_count() for seat in range(seats)]
        return Knowledge(hands, tuple(unknown), self.knowledge.ruled_out, self.knowledge.unseen)
