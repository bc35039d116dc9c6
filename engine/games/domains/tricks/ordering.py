"""Move ordering for trick play with open hands, which is also the policy of a heavy playout.

The weights were tuned by SPSA on random deals, for the fewest nodes in the double-dummy solver.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.domains.tricks.table import TRUMPS, cards_of, hand_at, legal_cards, play_card, rivals, strength
    from engine.native import bit, highest_bit, lowest_bit, popcount
    from engine.rng import Random

    TrickState: Any
else:
    from cython.cimports.engine.games.domains.tricks.table import (
        TRUMPS,
        cards_of,
        hand_at,
        legal_cards,
        play_card,
        rivals,
        strength,
    )
    from cython.cimports.engine.native import bit, highest_bit, lowest_bit, popcount
    from cython.cimports.engine.rng import Random

# The most that a heavy playout adds to a lead's score, at random.
RANK_NOISE = cython.declare(cython.const[cython.int], 24)
DECK = cython.declare(cython.const[cython.ulonglong], 0x1FFF_1FFF_1FFF_1FFF)


def rank_cards(play: cython.pointer[TrickState], out: cython.p_int, ranks: cython.p_int) -> cython.int:
    """List the legal cards with their scores, and return how many. Of equivalent cards, only the lowest is listed."""
    legal, others = legal_cards(play), rivals(play)
    # Adding carries each card up through the gaps, to the next one that is in play. The 14th bit of a suit stops it.
    gaps: cython.ulonglong = ~(legal | others) & DECK
    cards: cython.ulonglong = legal & ~(gaps + (legal << 1))
    if not cards & (cards - 1):
        out[0], ranks[0] = lowest_bit(cards), 0
        return 1
    threat: cython.int = 0  # The best that the other side can still add to the trick.
    support: cython.int = 0  # And that the partner can.
    if 0 < play.placed < play.seats - 1:
        threat = best_reply(play, hand_at(play, 1), play.led)
        support = best_reply(play, hand_at(play, 2), play.led) if play.placed == 1 else 0
    count: cython.int = 0
    while cards:
        card: cython.int = lowest_bit(cards)
        cards &= cards - 1
        out[count] = card
        if play.placed == 0:
            ranks[count] = lead_score(play, card)
        elif strength(play, card, play.led):
            ranks[count] = follow_score(play, card, threat, support)
        else:
            ranks[count] = discard_score(play, card)
        count += 1
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def best_reply(play: cython.pointer[TrickState], hand: cython.ulonglong, led: cython.int) -> cython.int:
    """Return the strength of the strongest card that a hand may play to a suit."""
    cards: cython.ulonglong = hand & cards_of(led) if hand & cards_of(led) else hand & cards_of(play.trump)
    return strength(play, highest_bit(cards), led) if cards else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def without_top(cards: cython.ulonglong) -> cython.ulonglong:
    return cards ^ bit(highest_bit(cards)) if cards else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lead_score(play: cython.pointer[TrickState], card: cython.int) -> cython.int:
    """Of two holdings in one suit, the greater as a number has the higher top card."""
    suit: cython.int = card >> 4
    cards, trumps = cards_of(suit), cards_of(play.trump)
    own, second = hand_at(play, 0) & cards, hand_at(play, 1) & cards
    partner, last = hand_at(play, 2) & cards, hand_at(play, 3) & cards
    second_best, last_best = best_reply(play, hand_at(play, 1), suit), best_reply(play, hand_at(play, 3), suit)
    threat: cython.int = max(second_best, last_best)
    support = best_reply(play, hand_at(play, 2), suit)
    above: cython.int = popcount((second | last) >> card)  # The other side's cards that beat this one.
    below: cython.int = popcount((own | second | partner | last) & (bit(card) - 1))

    # A void has many discards to choose from, which makes a large tree.
    score: cython.int = (
        3 * popcount(own) + popcount(partner) - 29 * (not second) - (21 if not last else -2 * popcount(last))
    )
    if suit == play.trump:
        score -= 4 if second | last else 28
    elif trumps:  # A singleton prepares a ruff.
        score += 6 * (popcount(partner) == 1 and hand_at(play, 2) & trumps != 0)
        score += 15 * (popcount(own) == 1 and hand_at(play, 0) & trumps != 0)
    if suit != play.trump and max(support, threat) >= TRUMPS:
        return score - below + (56 if support > threat else -10 + 12 * (support > last_best))
    if support > threat:  # The partner wins. It is better still with a finesse, or when this card unblocks.
        score += 19 * (without_top(partner) > last and second > own | last)
        return score + 58 - below + 13 * (popcount(own) < popcount(partner) and not above)
    if not above:  # This card wins.
        return score + 30 + 7 * (without_top(own) | partner > second | last)
    if partner > last:  # Through the second hand, towards the partner's honour.
        score += 9 + 4 * (partner > without_top(second))
    if second | last > own > without_top(second | last):  # The second-best card is best led only from a sequence.
        score += -29 if above > 1 else 12 + 30 * (popcount((own | partner) >> card) > 1)
    return score - 5 - 2 * below


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def follow_score(
    play: cython.pointer[TrickState], card: cython.int, threat: cython.int, support: cython.int
) -> cython.int:
    """Score a card of the suit led, or a ruff. Within each case the lowest comes first."""
    own = strength(play, card, play.led)
    ruffs: cython.bint = card >> 4 != play.led
    partner_leads: cython.bint = (play.winner ^ play.seat) & 1 == 0
    score: cython.int = -(card & 15)
    if (partner_leads and play.best > threat) or support > max(threat, play.best):  # The trick is the partner's.
        return score - 63 * ruffs
    if own > max(threat, play.best):  # It wins.
        return score + (26 if play.placed == 1 and not ruffs else 100)
    if own < play.best:
        return score - 100 * ruffs
    if ruffs:  # It can be overruffed.
        return score - 23
    if play.placed == 1:  # The second hand covers a card that the partner cannot.
        return score + 12 * (support < play.best)
    return score + 11 * (not partner_leads) + 8 * (own > second_threat(play) > play.best)  # The third hand plays high.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def second_threat(play: cython.pointer[TrickState]) -> cython.int:
    """Return the strength of the next hand's second-best card in the suit led."""
    cards = without_top(hand_at(play, 1) & cards_of(play.led))
    return strength(play, highest_bit(cards), play.led) if cards else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def discard_score(play: cython.pointer[TrickState], card: cython.int) -> cython.int:
    """Prefer a small card from a long suit, and keep winners and guards."""
    cards = cards_of(card >> 4)
    own, partner = hand_at(play, 0) & cards, hand_at(play, 2) & cards
    second, last = hand_at(play, 1) & cards, hand_at(play, 3) & cards
    length: cython.int = popcount(own)
    longest: cython.int = max(popcount(second), popcount(last))
    score: cython.int = 5 * length - 6 * popcount((own | partner | second | last) & (bit(card) - 1))
    score -= 10 * (bit(card) > second | last) + 21 * (own & (bit(card) - 1) != 0)
    if longest >= length == popcount((second | last) >> highest_bit(own)) + 1:  # It would unguard the best card.
        score -= 12
    score -= 6 * (length > max(longest, popcount(partner))) + 11 * (partner > own)  # A long suit, or an entry.
    return score + 10 * (length <= 2 and hand_at(play, 0) & cards_of(play.trump) != 0)  # Towards a ruff.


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
