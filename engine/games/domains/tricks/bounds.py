"""Tricks that a side is certain of, told between two tricks without a search.

A test that succeeds sets `relevant` to the cards whose ranks it rests on. Its answer holds for every position with the
same suit lengths in which those cards, and all above them, lie in the same hands.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.domains.tricks.table import cards_of, hand_at, nth_highest
    from engine.native import highest_bit, popcount

    TrickState: Any
else:
    from cython.cimports.engine.games.domains.tricks.table import cards_of, hand_at, nth_highest
    from cython.cimports.engine.native import highest_bit, popcount

# A line of cashed winners so far. `side_room` is how many more may come from side suits before one of the partners
# would have only trumps left, and have to ruff.
Cashing: Any = cython.struct(
    missing=cython.int, trump_rounds=cython.int, side_room=cython.int, relevant=cython.ulonglong
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def top_cards(own: cython.ulonglong, others: cython.ulonglong) -> cython.int:
    """Count the cards of one suit that are above all the others."""
    return popcount(own >> highest_bit(others) if others else own)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cash(
    play: cython.pointer[TrickState],
    steps: cython.int,
    suit: cython.int,
    most: cython.int,
    line: cython.pointer[Cashing],
) -> cython.int:
    """Add up to `most` of one hand's winners in a suit to a line, none of which can be ruffed. Return how many."""
    cards, trumps = cards_of(suit), cards_of(play.trump)
    own: cython.ulonglong = hand_at(play, steps) & cards
    mate: cython.ulonglong = hand_at(play, 2 - steps) & cards
    second, last = hand_at(play, 1), hand_at(play, 3)
    if own <= (mate | second | last) & cards:
        return 0
    longest: cython.int = max(popcount(mate), popcount(second & cards), popcount(last & cards))
    count = top_cards(own, (mate | second | last) & cards)
    count = min(popcount(own) if count >= longest else count, most, line.missing)
    if suit != play.trump:
        if popcount(second & trumps) > line.trump_rounds:
            count = min(count, popcount(second & cards))
        if popcount(last & trumps) > line.trump_rounds:
            count = min(count, popcount(last & cards))
    if count <= 0:
        return 0
    line.missing -= count
    line.relevant |= nth_highest(own, min(count, longest))
    return count


def has_quick_tricks(play: cython.pointer[TrickState], wanted: cython.int, relevant: cython.p_ulonglong) -> cython.bint:
    """Say whether the leader can cash so many tricks: top trumps, side suits, and then the partner's winners."""
    own, partner, trumps = hand_at(play, 0), hand_at(play, 2), cards_of(play.trump)
    line = cython.declare(Cashing)
    line.missing, line.trump_rounds, line.relevant = wanted, 0, 0
    line.trump_rounds = cash(play, 0, play.trump, 13, cython.address(line))
    line.side_room = popcount(partner & ~trumps) if popcount(partner & trumps) > line.trump_rounds else 13
    side_tricks: cython.int = 0
    suit: cython.int
    for suit in range(4):
        if suit != play.trump:
            side_tricks += cash(play, 0, suit, line.side_room - side_tricks, cython.address(line))
    if line.missing and partner:
        if popcount(own & trumps) > line.trump_rounds:
            line.side_room = min(line.side_room, popcount(own & ~trumps))
        line.side_room -= side_tricks
        cross_to_partner(play, cython.address(line))
    relevant[0] = line.relevant
    return line.missing == 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cross_to_partner(play: cython.pointer[TrickState], line: cython.pointer[Cashing]) -> cython.void:
    own = hand_at(play, 0)
    rounds = cash(play, 2, play.trump, 13, line) if own & cards_of(play.trump) else 0
    entry: cython.int = play.trump
    suit: cython.int
    if not rounds:
        for entry in range(4):
            if entry != play.trump and own & cards_of(entry) and cash(play, 2, entry, min(1, line.side_room), line):
                break
        else:
            return
        line.side_room -= 1
        rounds = cash(play, 2, play.trump, 13, line)
    line.trump_rounds += rounds
    for suit in range(4):
        if suit != play.trump and line.missing:
            counted: cython.int = suit == entry  # The entry is counted again with its suit.
            line.missing += counted
            line.side_room -= cash(play, 2, suit, line.side_room + counted, line) - counted


def has_sure_tricks(
    play: cython.pointer[TrickState], side: cython.int, wanted: cython.int, relevant: cython.p_ulonglong
) -> cython.bint:
    """Say whether a side must come to so many tricks, whoever leads: by long or high trumps, mostly."""
    trumps = cards_of(play.trump)
    first, second = play.hands[side] & trumps, play.hands[side + 2] & trumps
    theirs: cython.ulonglong = (play.hands[1 - side] | play.hands[3 - side]) & trumps
    relevant[0] = 0
    if max(popcount(first), popcount(second)) - popcount(theirs) >= wanted:
        return True
    if top_cards(first, theirs) >= wanted:
        relevant[0] = nth_highest(first, wanted)
    elif top_cards(second, theirs) >= wanted:
        relevant[0] = nth_highest(second, wanted)
    elif wanted == 1 and side != play.seat & 1:
        relevant[0] = guarded_trump(play) or stoppers(play)
    return relevant[0] != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def guarded_trump(play: cython.pointer[TrickState]) -> cython.ulonglong:
    """Return the second-best trump if a defender holds it, with a guard, directly behind the best."""
    trumps: cython.ulonglong = (play.hands[0] | play.hands[1] | play.hands[2] | play.hands[3]) & cards_of(play.trump)
    if play.seats < 4 or popcount(trumps) < 3:
        return 0
    best, second_best = nth_highest(trumps, 1), nth_highest(trumps, 2)
    behind = hand_at(play, 1 if hand_at(play, 0) & best else 3)
    return second_best if behind & second_best and popcount(behind & trumps) > 1 else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def stoppers(play: cython.pointer[TrickState]) -> cython.ulonglong:
    """Return the defenders' top cards, if they win the next trick whatever is led."""
    own, partner = hand_at(play, 0), hand_at(play, 2)
    defenders: cython.ulonglong = hand_at(play, 1) | hand_at(play, 3)
    tops: cython.ulonglong = 0
    suit: cython.int
    for suit in range(4):
        cards = cards_of(suit)
        if own & cards:
            if defenders & cards < (own | partner) & cards or (not partner & cards and partner & cards_of(play.trump)):
                return 0
            tops |= nth_highest(defenders & cards, 1)
    return tops
