"""Double-dummy trick play: the rules, move ordering, and bounds that need no search.

Equivalent cards, quick tricks and relative ranks are as in Ginsberg (2001), "GIB: Imperfect Information in a
Computationally Challenging Game".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import bit, highest_bit, lowest_bit, popcount, scramble
    from engine.rng import Random

    NO_SUIT: cython.int
    TrickState: Any
else:
    from cython.cimports.engine.native import bit, highest_bit, lowest_bit, popcount, scramble
    from cython.cimports.engine.rng import Random

# A card's strength in a trick is its rank plus one of these, or 0 if it is a discard.
FOLLOWS = cython.declare(cython.const[cython.int], 16)
TRUMPS = cython.declare(cython.const[cython.int], 32)

# The most that a heavy playout adds to a lead's ordering score, at random.
RANK_NOISE = cython.declare(cython.const[cython.int], 12)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cards_of(suit: cython.int) -> cython.ulonglong:
    return 0 if suit == NO_SUIT else (bit(16) - 1) << (16 * suit)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hand_at(play: cython.pointer[TrickState], steps: cython.int) -> cython.ulonglong:
    """Return the hand so many seats after the mover's. In a game for two, seats 2 and 3 are empty."""
    return play.hands[(play.seat + steps) & (play.seats - 1)] if steps < play.seats else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def strength(play: cython.pointer[TrickState], card: cython.int, led: cython.int) -> cython.int:
    return TRUMPS + (card & 15) if card >> 4 == play.trump else FOLLOWS + (card & 15) if card >> 4 == led else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def best_reply(play: cython.pointer[TrickState], hand: cython.ulonglong, led: cython.int) -> cython.int:
    """Return the strength of the strongest card that a hand may play to a suit."""
    cards: cython.ulonglong = hand & cards_of(led) if hand & cards_of(led) else hand & cards_of(play.trump)
    return strength(play, highest_bit(cards), led) if cards else 0


# The rules


def legal_cards(play: cython.pointer[TrickState]) -> cython.ulonglong:
    following: cython.ulonglong = play.hands[play.seat] & cards_of(play.led)
    return following if following else play.hands[play.seat]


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
        winning: cython.int = 16 * (play.trump if play.best >= TRUMPS else play.led) + (play.best & 15)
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


# Move ordering


def rank_cards(play: cython.pointer[TrickState], out: cython.p_int, ranks: cython.p_int) -> cython.int:
    """List the legal cards with their ordering scores. Of equivalent cards, only the lowest is listed."""
    live: cython.ulonglong = play.hands[0] | play.hands[1] | play.hands[2] | play.hands[3] | play.trick
    legal = legal_cards(play)
    threat: cython.int = 0  # The best that the other side can still add to the trick.
    support: cython.int = 0  # And that the partner can.
    if 0 < play.placed < play.seats - 1:
        threat = best_reply(play, hand_at(play, 1), play.led)
        support = best_reply(play, hand_at(play, 2), play.led) if play.placed == 1 else 0
    count: cython.int = 0
    cards: cython.ulonglong = legal
    while cards:
        card: cython.int = lowest_bit(cards)
        cards &= cards - 1
        below: cython.ulonglong = live & cards_of(card >> 4) & (bit(card) - 1)
        if below and legal & bit(highest_bit(below)):
            continue
        out[count] = card
        if play.placed:
            ranks[count] = follow_score(play, card, threat, support) - card_cost(play, card, popcount(below))
        else:
            ranks[count] = lead_score(play, card) - popcount(below)
        count += 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lead_score(play: cython.pointer[TrickState], card: cython.int) -> cython.int:
    suit: cython.int = card >> 4
    second, partner, last = hand_at(play, 1), hand_at(play, 2), hand_at(play, 3)
    second_best, last_best = best_reply(play, second, suit), best_reply(play, last, suit)
    threat: cython.int = max(second_best, last_best)
    support = best_reply(play, partner, suit)
    choices: cython.int = popcount((second | last) & cards_of(suit))  # Few replies make a small tree.
    choices += 3 * ((second & cards_of(suit)) == 0) + 3 * (play.seats == 4 and (last & cards_of(suit)) == 0)
    if max(strength(play, card, suit), support) > threat:
        return 60 - 2 * choices
    if threat >= TRUMPS and suit != play.trump:
        return -20 - 2 * choices
    return (25 if support > last_best else 10) - 2 * choices


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def follow_score(
    play: cython.pointer[TrickState], card: cython.int, threat: cython.int, support: cython.int
) -> cython.int:
    own = strength(play, card, play.led)
    if ((play.winner ^ play.seat) & 1 == 0 and play.best > threat) or support > max(threat, play.best):
        return 0  # The trick is the partner's.
    if own > max(threat, play.best):
        return 100
    return 14 if own > play.best and play.placed == 2 and (play.winner ^ play.seat) & 1 else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def card_cost(play: cython.pointer[TrickState], card: cython.int, cards_below: cython.int) -> cython.int:
    """Estimate what it costs to part with a card. A discard is best made from a long suit."""
    if card >> 4 == play.led:
        return cards_below
    if card >> 4 == play.trump:
        return 30 + cards_below
    return 2 * cards_below - popcount(play.hands[play.seat] & cards_of(card >> 4))


# Quick tricks, counted between one trick and the next


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def top_cards(own: cython.ulonglong, others: cython.ulonglong) -> cython.int:
    """Count the cards of one suit that are above all the others."""
    return popcount(own >> highest_bit(others) if others else own)


def quick_tricks(play: cython.pointer[TrickState]) -> cython.int:
    """Count the tricks that the leader can take at once, side suits first, without the lead passing even to partner."""
    own = play.hands[play.seat]
    others: cython.ulonglong = hand_at(play, 1) | hand_at(play, 2) | hand_at(play, 3)
    total: cython.int = 0
    suit: cython.int
    steps: cython.int
    for suit in range(4):
        tops = top_cards(own & cards_of(suit), others & cards_of(suit))
        if not tops:
            continue
        longest: cython.int = 0
        unruffed: cython.int = 13
        for steps in range(1, play.seats):
            length: cython.int = popcount(hand_at(play, steps) & cards_of(suit))
            longest = max(longest, length)
            if suit != play.trump and hand_at(play, steps) & cards_of(play.trump):
                unruffed = min(unruffed, length)
        total += min(popcount(own & cards_of(suit)) if tops >= longest else tops, unruffed)
    return total


def top_trumps(play: cython.pointer[TrickState], side: cython.int) -> cython.int:
    """Count a side's sure trump tricks: each that one hand holds above the other side's, or beyond their number."""
    trumps = cards_of(play.trump)
    first, second = play.hands[side] & trumps, play.hands[side + 2] & trumps
    theirs: cython.ulonglong = (play.hands[1 - side] | play.hands[3 - side]) & trumps
    return max(
        top_cards(first, theirs), top_cards(second, theirs), max(popcount(first), popcount(second)) - popcount(theirs)
    )


def margin_after_play(start: cython.pointer[TrickState], rng: Random | None) -> cython.int:
    """Play out the hands with the most promising card each time, or given `rng` with one that is nearly so."""
    play = start[0]
    cards = cython.declare(cython.int[13])
    ranks = cython.declare(cython.int[13])
    index: cython.int
    while play.left:
        count = rank_cards(cython.address(play), cards, ranks)
        best: cython.int = 0
        for index in range(count):
            if rng is not None and not play.placed:
                ranks[index] += rng.below(RANK_NOISE)
            best = index if ranks[index] > ranks[best] else best
        play_card(cython.address(play), cards[best])
    return play.margin
