"""The double-dummy solver: null-window search on the number of tricks, with partition search and quick tricks.

Ginsberg (1996), "Partition Search"; Chang (1996), "Building a Fast Double-Dummy Bridge Solver".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.domains.tricks.bounds import has_quick_tricks, has_sure_tricks
    from engine.games.domains.tricks.ordering import rank_cards
    from engine.games.domains.tricks.partitions import UNDECIDED, PartitionTable, read_holdings, remove_cards
    from engine.games.domains.tricks.table import cards_of, legal_cards, nth_highest, play_card, rivals, winning_card
    from engine.native import bit, highest_bit, lowest_bit, memset, popcount, scramble

    CUTOFF_BITS: cython.int
    Holdings: Any
    TrickState: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.domains.tricks.bounds import has_quick_tricks, has_sure_tricks
    from cython.cimports.engine.games.domains.tricks.ordering import rank_cards
    from cython.cimports.engine.games.domains.tricks.partitions import (
        UNDECIDED,
        PartitionTable,
        read_holdings,
        remove_cards,
    )
    from cython.cimports.engine.games.domains.tricks.table import (
        cards_of,
        legal_cards,
        nth_highest,
        play_card,
        rivals,
        winning_card,
    )
    from cython.cimports.engine.native import bit, highest_bit, lowest_bit, memset, popcount, scramble

NO_CARD = cython.declare(cython.const[cython.int], -1)
NO_CUTOFF = cython.declare(cython.const[cython.int], 15)  # In the clubs' bits, above the ace: never legal.
UNLISTED = cython.declare(cython.const[cython.int], -1)
HINT_BONUS = cython.declare(cython.const[cython.int], 20)


@cython.final
@cython.cclass
class DoubleDummySolver:
    """Serves any number of deals with the same seats and trumps. Once it has `halted`, its answers mean nothing."""

    if TYPE_CHECKING:
        cutoffs: Any
        relevant: cython.ulonglong

    def __init__(self, budget: Budget, size: int, tricks: int) -> None:
        self.budget, self.table, self.halted = budget, PartitionTable(budget, size, tricks), False
        memset(self.cutoffs, NO_CUTOFF, cython.sizeof(self.cutoffs))

    def takes(self, play: cython.pointer[TrickState], side: cython.int, wanted: cython.int) -> cython.bint:
        """Say whether a side takes so many of the tricks that are left, the one on the table included."""
        if wanted <= 0 or wanted > play.left:
            return wanted <= 0
        if side != play.seat & 1:
            return not self.takes(play, 1 - side, play.left - wanted + 1)
        holdings = cython.declare(Holdings)
        read_holdings(play, cython.address(holdings))
        if play.placed:
            return self.search_cards(play, cython.address(holdings), wanted, NO_CARD) != NO_CARD
        return self.search_lead(play, cython.address(holdings), wanted)

    def tricks_of(self, play: cython.pointer[TrickState], side: cython.int, guess: cython.int) -> cython.int:
        """Return how many of the tricks that are left a side takes, stepping from a guess as MTD(f) does."""
        lower: cython.int = 0
        upper: cython.int = play.left
        while lower < upper and not self.halted:
            guess = max(lower + 1, min(guess, upper))
            if self.takes(play, side, guess):
                lower = guess
            else:
                upper = guess - 1
        return lower

    def search_lead(
        self, play: cython.pointer[TrickState], before: cython.pointer[Holdings], wanted: cython.int
    ) -> cython.bint:
        """Say whether the leader's side takes from 1 to all of the tricks. `before` may include the last trick."""
        relevant = cython.address(self.relevant)
        side: cython.int = play.seat & 1
        if has_sure_tricks(play, side, wanted, relevant):
            return True
        if has_sure_tricks(play, 1 - side, play.left - wanted + 1, relevant):
            return False
        if play.left == 1:
            return self.search_cards(play, before, wanted, NO_CARD) != NO_CARD

        holdings = before[0]
        own: cython.ulonglong = play.hands[play.seat]
        remove_cards(
            cython.address(holdings), before.live & ~(play.hands[0] | play.hands[1] | play.hands[2] | play.hands[3])
        )
        lead: cython.int = NO_CARD
        known = self.table.probe(cython.address(holdings), play.seat, wanted, relevant, cython.address(lead))
        if known != UNDECIDED:
            return known
        if has_quick_tricks(play, wanted, relevant):
            return True
        if lead != NO_CARD:
            lead = lowest_bit(nth_highest(own & cards_of(lead >> 4), lead & 15))

        lead = self.search_cards(play, cython.address(holdings), wanted, lead)
        if self.halted:
            return False
        if lead == NO_CARD:
            self.table.store(cython.address(holdings), play.seat, self.relevant, 0, wanted - 1, NO_CARD)
            return False
        place: cython.int = (lead & 48) + popcount((own & cards_of(lead >> 4)) >> lead)
        self.table.store(cython.address(holdings), play.seat, self.relevant, wanted, play.left, place)
        return True

    def search_cards(
        self, play: cython.pointer[TrickState], holdings: cython.pointer[Holdings], wanted: cython.int, hint: cython.int
    ) -> cython.int:
        """Return a card with which the mover's side takes `wanted` tricks, or `NO_CARD`."""
        cutoff = self.cutoffs + situation(play)
        legal = legal_cards(play)
        cards = cython.declare(cython.int[13])
        ranks = cython.declare(cython.int[13])
        count: cython.int = UNLISTED
        card: cython.int = cutoff[0]  # It is tried before any other is listed.
        refuted: cython.ulonglong = ~legal
        relevant: cython.ulonglong = 0
        index: cython.int
        while not self.halted:
            if not refuted & bit(card):
                if self.search_after(play, holdings, wanted, card):
                    cutoff[0] = card
                    return card
                relevant |= self.relevant
                # If the refutation takes this card for a small one, it holds for all the small ones of its suit.
                marked: cython.ulonglong = self.relevant & cards_of(card >> 4)
                small: cython.ulonglong = cards_of(card >> 4) & ((marked & (~marked + 1)) - 1)
                refuted |= small if small & bit(card) else bit(card)
            if count == 0 or not legal & ~refuted:
                break
            if count == UNLISTED:
                count = rank_cards(play, cards, ranks)
                for index in range(count if play.placed == 0 else 0):
                    ranks[index] += HINT_BONUS * (cards[index] == hint)
            best: cython.int = 0
            for index in range(1, count):
                best = index if ranks[index] > ranks[best] else best
            card = cards[best]
            count -= 1
            cards[best], ranks[best] = cards[count], ranks[count]
        self.relevant = with_equivalents(play, relevant)
        return NO_CARD

    def search_after(
        self, play: cython.pointer[TrickState], holdings: cython.pointer[Holdings], wanted: cython.int, card: cython.int
    ) -> cython.bint:
        """Say whether the mover's side takes `wanted` tricks by playing this card."""
        if not self.budget.spend():
            self.halted = True
            return False
        after = play[0]
        play_card(cython.address(after), card)
        if after.placed:
            return self.search_cards(cython.address(after), holdings, play.left - wanted + 1, NO_CARD) == NO_CARD

        won: cython.bint = (after.seat ^ play.seat) & 1 == 0
        leader_wants: cython.int = wanted - 1 if won else play.left - wanted
        self.relevant = 0
        leader_takes: cython.bint = leader_wants <= 0 or (
            leader_wants <= after.left and self.search_lead(cython.address(after), holdings, leader_wants)
        )
        winner = winning_card(cython.address(after), play.led)
        if popcount((play.trick | bit(card)) & cards_of(winner >> 4)) > 1:  # It won by its rank.
            self.relevant |= bit(winner)
        return leader_takes == won


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def with_equivalents(play: cython.pointer[TrickState], relevant: cython.ulonglong) -> cython.ulonglong:
    """Only one card of a sequence is tried, so a sequence that is partly relevant must be so as a whole."""
    legal, others = legal_cards(play), rivals(play)
    suit: cython.int
    for suit in range(4):
        marked: cython.ulonglong = relevant & cards_of(suit)
        lowest: cython.ulonglong = marked & (~marked + 1)
        if lowest & legal:
            below: cython.ulonglong = cards_of(suit) & (lowest - 1)
            relevant |= legal & below & (~(bit(highest_bit(others & below)) - 1) if others & below else below)
    return relevant


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def situation(play: cython.pointer[TrickState]) -> cython.int:
    """Hash what most decides the right card: the suit led if the mover can follow it, or else the mover's hand."""
    cards: cython.ulonglong = play.hands[play.seat]
    if cards & cards_of(play.led):
        cards = (play.hands[0] | play.hands[1] | play.hands[2] | play.hands[3]) & cards_of(play.led)
    trick: cython.ulonglong = (play.best << 8 | play.winner << 6 | play.led << 4) * (play.placed > 0)
    return scramble(scramble(cards) + (trick | play.placed << 2 | play.seat)) >> (64 - CUTOFF_BITS)
