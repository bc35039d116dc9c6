"""The rules of trick play with every hand on the table. A card is 16 * suit + rank, and a hand is a set of bits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import lowest_bit, popcount, scramble

    NO_SUIT: cython.int
    TRUMPS: cython.int
    TrickState: Any
    # Inlined from table.pxd.
    bit: Any
    cards_of: Any
    hand_at: Any
    legal_cards: Any
    nth_highest: Any
    rivals: Any
    strength: Any
    winning_card: Any
else:
    from cython.cimports.engine.native import lowest_bit, popcount, scramble


def play_card(play: cython.pointer[TrickState], card: cython.int) -> cython.void:
    if play.placed == 0:
        play.led, play.best = card >> 4, 0
    if strength(play, card, play.led) > play.best:
        play.best, play.winner = strength(play, card, play.led), play.seat
    play.hands[play.seat] &= ~bit(card)
    play.trick |= bit(card)
    play.placed += 1
    play.seat = (play.seat + 1) & (play.seats - 1)
    if play.placed == play.seats:
        play.seat, play.led, play.placed, play.trick = play.winner, NO_SUIT, 0, 0
        play.margin += -1 if play.winner & 1 else 1
        play.left -= 1


def relative_key(play: cython.pointer[TrickState]) -> cython.ulonglong:
    """Hash who holds each suit's cards from the lowest up. Ranks matter only by their order among those in play."""
    odd: cython.ulonglong = play.hands[1] | play.hands[3]
    far: cython.ulonglong = play.hands[2] | play.hands[3]
    live: cython.ulonglong = play.hands[0] | odd | far | play.trick
    key: cython.ulonglong = (play.margin + 16) << 8 | play.led << 4 | play.seat
    if play.placed:
        winning = winning_card(play, play.led)
        key |= (popcount(live & (bit(winning) - 1)) << 2 | play.winner) << 16
    suit: cython.int
    for suit in range(4):
        holders: cython.ulonglong = 1
        cards: cython.ulonglong = live & cards_of(suit)
        while cards:
            card: cython.int = lowest_bit(cards)
            holders = holders << 3 | (play.trick >> card & 1) << 2 | (far >> card & 1) << 1 | odd >> card & 1
            cards &= cards - 1
        key = scramble(key) + holders
    return scramble(key)
