"""The terms of the pawns: their structure, the king's shelter, and passed pawns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.chess.evaluation.terms import START

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import PAWN, ROOK, eastward, westward
    from engine.games.domains.chess.evaluation.view import A_FILE, ALL, distance, downwards, from_edge, term
    from engine.native import bit, lowest_bit, reverse_bytes

    SideView: Any
else:
    from cython.cimports.engine.games.domains.chess.attacks import PAWN, ROOK, eastward, westward
    from cython.cimports.engine.games.domains.chess.evaluation.view import (
        A_FILE,
        ALL,
        distance,
        downwards,
        from_edge,
        term,
    )
    from cython.cimports.engine.native import bit, lowest_bit, reverse_bytes

DOUBLED = cython.declare(cython.int, START["doubled"])
ISOLATED = cython.declare(cython.int, START["isolated"])
BACKWARD = cython.declare(cython.int, START["backward"])
CONNECTED = cython.declare(cython.int, START["connected"])
PASSED = cython.declare(cython.int, START["passed"])
PASSED_FILE = cython.declare(cython.int, START["passed_file"])
PASSED_CONNECTED = cython.declare(cython.int, START["passed_connected"])
PASSED_OWN_KING = cython.declare(cython.int, START["passed_own_king"])
PASSED_OTHER_KING = cython.declare(cython.int, START["passed_other_king"])
PASSED_WAY = cython.declare(cython.int, START["passed_way"])
PASSED_BEFORE_ROOK = cython.declare(cython.int, START["passed_before_rook"])
UNSTOPPABLE = cython.declare(cython.int, START["unstoppable"])
SHELTER = cython.declare(cython.int, START["shelter"])
STORM = cython.declare(cython.int, START["storm"])


def score_pawns(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    """Score what depends on pawns and kings alone, and so can be cached. Sets `own.passers`."""
    pawns, blockers = own.pieces[PAWN], reverse_bytes(other.pieces[PAWN])
    doubled = downwards(pawns >> 8)
    neighbours = westward(pawns) | eastward(pawns)
    in_reach = reverse_bytes(downwards(reverse_bytes(neighbours)))  # Level with a neighbour, or ahead of one.
    opposed = downwards(blockers >> 8)
    own.passers = pawns & ~(doubled | opposed | westward(opposed) | eastward(opposed))
    backward = ~in_reach & (blockers | reverse_bytes(other.attacks[PAWN])) >> 8
    score: cython.longlong = term(own, own.piece_square + 5 * 64 + (own.king ^ own.mirror), 1)
    score += score_shelter(own, other)
    while pawns:
        square = lowest_bit(pawns)
        pawn, rank, file = bit(square), square >> 3, from_edge(square & 7)
        half_open: cython.int = not pawn & opposed
        support: cython.int = ((pawn & neighbours) != 0) + 2 * ((pawn & own.attacks[PAWN]) != 0)
        score += term(own, own.piece_square + (square ^ own.mirror), 1)
        if pawn & doubled:
            score += term(own, DOUBLED + file, 1)
        if support:
            score += term(own, CONNECTED + 8 * (support - 1) + rank, 1)
        elif not neighbours & A_FILE << (square & 7):
            score += term(own, ISOLATED + 4 * half_open + file, 1)
        elif pawn & backward:
            score += term(own, BACKWARD + half_open, 1)
        if pawn & own.passers:
            score += term(own, PASSED + rank, 1) + term(own, PASSED_FILE + file, 1)
            score += term(own, PASSED_CONNECTED + rank, support != 0)
            score += term(own, PASSED_OWN_KING + 8 * rank + distance(own.king, square + 8), 1)
            score += term(own, PASSED_OTHER_KING + 8 * rank + distance(other.king ^ 56, square + 8), 1)
        pawns &= pawns - 1
    return score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_shelter(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    rank: cython.int = own.king >> 3
    middle: cython.int = max(1, min(own.king & 7, 6))
    outward: cython.int = -1 if own.mirror else 1
    score: cython.longlong = 0
    place: cython.int
    for place in range(3):
        ahead = A_FILE << middle + (outward if place == 1 else -outward if place else 0) << 8 * rank
        shield, storm = own.pieces[PAWN] & ahead, reverse_bytes(other.pieces[PAWN]) & ahead
        near: cython.int = (lowest_bit(shield) >> 3) - rank if shield else 7
        far: cython.int = (lowest_bit(storm) >> 3) - rank if storm else 7
        score += term(own, SHELTER + 8 * place + near, 1)
        score += term(own, STORM + 16 * place + 8 * (far == near + 1 and far < 7) + far, 1)
    return score


def score_passers(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    """Score what the pieces do to the passed pawns."""
    occupied = own.pieces[ALL] | reverse_bytes(other.pieces[ALL])
    attacked = reverse_bytes(other.attacks[ALL])
    passers = own.passers
    score: cython.longlong = 0
    unstoppable: cython.bint = False
    while passers:
        square = lowest_bit(passers)
        rank, stop, way = square >> 3, bit(square + 8), A_FILE << square + 8
        state: cython.int = 0 if occupied & stop else 1 if attacked & stop else 2 if (occupied | attacked) & way else 3
        score += term(own, PASSED_WAY + 8 * state + rank, 1)
        score += term(own, PASSED_BEFORE_ROOK, (downwards(bit(square)) & own.pieces[ROOK]) != 0)
        unstoppable |= distance(other.king ^ 56, 56 + (square & 7)) > min(5, 7 - rank) + 1
        passers &= passers - 1
    return score + term(own, UNSTOPPABLE, unstoppable and not other.material)
