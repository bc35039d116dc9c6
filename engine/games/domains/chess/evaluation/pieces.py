"""The terms of the pieces: where they stand, what they reach, and what they threaten."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.chess.evaluation.terms import START

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        bishop_attacks,
        eastward,
        geometry,
        rook_attacks,
        westward,
    )
    from engine.games.domains.chess.evaluation.view import ALL, FIRST_RANK, distance, downwards, term
    from engine.native import bit, lowest_bit, popcount, reverse_bytes

    Geometry: Any
    SideView: Any
else:
    from cython.cimports.engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        Geometry,
        bishop_attacks,
        eastward,
        geometry,
        rook_attacks,
        westward,
    )
    from cython.cimports.engine.games.domains.chess.evaluation.view import ALL, FIRST_RANK, distance, downwards, term
    from cython.cimports.engine.native import bit, lowest_bit, popcount, reverse_bytes

MOBILITY = cython.declare(cython.int, START["mobility"])
OWN_KING_DISTANCE = cython.declare(cython.int, START["own_king_distance"])
OTHER_KING_DISTANCE = cython.declare(cython.int, START["other_king_distance"])
OUTPOST = cython.declare(cython.int, START["outpost"])
MINOR_BEHIND_PAWN = cython.declare(cython.int, START["minor_behind_pawn"])
BISHOP_PAWNS = cython.declare(cython.int, START["bishop_pawns"])
BISHOP_ON_LONG_DIAGONAL = cython.declare(cython.int, START["bishop_on_long_diagonal"])
ROOK_ON_FILE = cython.declare(cython.int, START["rook_on_file"])
SPACE = cython.declare(cython.int, START["space"])
RESTRICTED = cython.declare(cython.int, START["restricted"])
KING_ATTACK = cython.declare(cython.int, START["king_attack"])
KING_ATTACKERS = cython.declare(cython.int, START["king_attackers"])
WEAK_KING_SQUARES = cython.declare(cython.int, START["weak_king_squares"])
SAFE_CHECK = cython.declare(cython.int, START["safe_check"])
UNSAFE_CHECK = cython.declare(cython.int, START["unsafe_check"])
OPEN_LINES_TO_KING = cython.declare(cython.int, START["open_lines_to_king"])
THREAT_BY_PAWN = cython.declare(cython.int, START["threat_by_pawn"])
THREAT_BY_MINOR = cython.declare(cython.int, START["threat_by_minor"])
THREAT_BY_ROOK = cython.declare(cython.int, START["threat_by_rook"])
THREAT_BY_KING = cython.declare(cython.int, START["threat_by_king"])
THREAT_BY_PUSH = cython.declare(cython.int, START["threat_by_push"])
HANGING = cython.declare(cython.int, START["hanging"])

TABLES = cython.declare(cython.pointer[Geometry], geometry())
CENTRE = cython.declare(cython.const[cython.ulonglong], 0x0000001818000000)
OWN_CENTRE_FILES = cython.declare(cython.const[cython.ulonglong], 0x000000003C3C3C00)
OUTPOST_SQUARES = cython.declare(cython.const[cython.ulonglong], 0x00007E7E7E000000)
ONE_COLOUR = cython.declare(cython.const[cython.ulonglong], 0x55AA55AA55AA55AA)


def score_pieces(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    """Score each piece by itself, and fill in what the side attacks."""
    pawns = own.pieces[PAWN]
    occupied = own.pieces[ALL] | reverse_bytes(other.pieces[ALL])
    guarded = reverse_bytes(other.attacks[PAWN])
    room = ~(guarded | pawns & (occupied >> 8 | FIRST_RANK << 8) | own.pieces[KING])
    zone = reverse_bytes(other.attacks[KING] << 8) & ~guarded | reverse_bytes(other.attacks[KING])
    score: cython.longlong = 0

    pieces = own.pieces[KNIGHT]
    while pieces:
        square = lowest_bit(pieces)
        score += score_piece(own, other, KNIGHT, square, TABLES.reach[square].knight, room, zone)
        pieces &= pieces - 1
    pieces = own.pieces[BISHOP]
    while pieces:
        square = lowest_bit(pieces)
        reached = bishop_attacks(TABLES, square, occupied ^ own.pieces[QUEEN])
        alike = pawns & (ONE_COLOUR if ONE_COLOUR & bit(square) else ~ONE_COLOUR)
        score += score_piece(own, other, BISHOP, square, reached, room, zone)
        score += term(own, BISHOP_PAWNS, popcount(alike) - 3) + term(
            own, BISHOP_PAWNS + 1, popcount(alike & occupied >> 8)
        )
        score += term(own, BISHOP_ON_LONG_DIAGONAL, popcount(reached & CENTRE) > 1)
        pieces &= pieces - 1
    pieces = own.pieces[ROOK]
    while pieces:
        square = lowest_bit(pieces)
        reached = rook_attacks(TABLES, square, occupied ^ own.pieces[ROOK] ^ own.pieces[QUEEN])
        file = TABLES.reach[square].file
        score += score_piece(own, other, ROOK, square, reached, room, zone)
        score += term(own, ROOK_ON_FILE + (not file & reverse_bytes(other.pieces[PAWN])), not file & pawns)
        pieces &= pieces - 1
    pieces = own.pieces[QUEEN]
    while pieces:
        square = lowest_bit(pieces)
        reached = bishop_attacks(TABLES, square, occupied) | rook_attacks(TABLES, square, occupied)
        score += score_piece(own, other, QUEEN, square, reached, room, zone)
        pieces &= pieces - 1

    outposts = OUTPOST_SQUARES & own.attacks[PAWN] & ~downwards(guarded)
    score += term(own, OUTPOST, popcount(own.pieces[KNIGHT] & outposts))
    score += term(own, OUTPOST + 1, popcount(own.pieces[BISHOP] & outposts))
    score += term(own, MINOR_BEHIND_PAWN, popcount((own.pieces[KNIGHT] | own.pieces[BISHOP]) << 8 & pawns))
    return score + term(own, SPACE, popcount(OWN_CENTRE_FILES & downwards(pawns >> 8) & ~guarded))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_piece(
    own: cython.pointer[SideView],
    other: cython.pointer[SideView],
    kind: cython.int,
    square: cython.int,
    reached: cython.ulonglong,
    room: cython.ulonglong,
    zone: cython.ulonglong,
) -> cython.longlong:
    own.attacked_twice |= own.attacks[ALL] & reached
    own.attacks[ALL] |= reached
    own.attacks[kind] |= reached
    own.attackers += (reached & zone) != 0
    own.force += popcount(reached & zone)
    return (
        term(own, own.piece_square + 64 * (kind - PAWN) + (square ^ own.mirror), 1)
        + term(own, MOBILITY + 28 * (kind - KNIGHT) + popcount(reached & room), 1)
        + term(own, OWN_KING_DISTANCE + 8 * (kind - KNIGHT) + distance(square, own.king), 1)
        + term(own, OTHER_KING_DISTANCE + 8 * (kind - KNIGHT) + distance(square, other.king ^ 56), 1)
    )


def score_attack(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    """Score the threats to the other side's king and pieces, once both sides' attacks are known."""
    return score_threats(own, other) + (score_king_attack(own, other) if own.material else 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_king_attack(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    king: cython.int = other.king ^ 56
    queen: cython.int = own.pieces[QUEEN] != 0
    occupied = own.pieces[ALL] | reverse_bytes(other.pieces[ALL])
    defended = reverse_bytes(other.attacks[ALL])
    firmly = reverse_bytes(other.attacked_twice | other.attacks[ALL] & ~other.attacks[KING] & ~other.attacks[QUEEN])
    weak = own.attacks[ALL] & ~firmly
    safe = ~own.pieces[ALL] & (~defended | weak & own.attacked_twice)
    score: cython.longlong = term(own, KING_ATTACK + 24 * queen + min(own.force + own.attackers, 23), 1)
    score += term(own, KING_ATTACKERS + 5 * queen + min(own.attackers, 4), 1)
    weak_squares: cython.int = min(popcount(weak & TABLES.reach[king].king), 4)
    score += term(own, WEAK_KING_SQUARES + 15 * queen + 5 * min(own.attackers, 2) + weak_squares, 1)

    diagonals, lines = bishop_attacks(TABLES, king, occupied), rook_attacks(TABLES, king, occupied)
    by_knight = TABLES.reach[king].knight & own.attacks[KNIGHT]
    by_bishop, by_rook = diagonals & own.attacks[BISHOP], lines & own.attacks[ROOK]
    checks: cython.int = SAFE_CHECK + 8 * queen + 4 * (own.attackers > 1)
    score += term(own, checks, (by_knight & safe) != 0) + term(own, checks + 1, (by_bishop & safe) != 0)
    score += term(own, checks + 2, (by_rook & safe) != 0)
    score += term(own, checks + 3, ((diagonals | lines) & own.attacks[QUEEN] & safe) != 0)
    score += term(own, UNSAFE_CHECK + queen, popcount((by_knight | by_bishop | by_rook) & ~safe & ~own.pieces[ALL]))
    return score + term(own, OPEN_LINES_TO_KING + 16 * queen + min(popcount((diagonals | lines) & ~occupied), 15), 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_threats(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    victims = reverse_bytes(other.pieces[ALL] ^ other.pieces[KING])
    pawns, guarded = reverse_bytes(other.pieces[PAWN]), reverse_bytes(other.attacks[PAWN])
    defended = reverse_bytes(other.attacks[ALL])
    by_minor = own.attacks[KNIGHT] | own.attacks[BISHOP]
    score: cython.longlong = 0
    kind: cython.int
    for kind in range(KING - PAWN):
        targets = reverse_bytes(other.pieces[PAWN + kind]) & (own.attacks[PAWN] | by_minor | own.attacks[ROOK])
        if targets:
            score += term(own, THREAT_BY_PAWN + kind, popcount(targets & own.attacks[PAWN]))
            score += term(own, THREAT_BY_MINOR + kind, popcount(targets & by_minor & ~guarded))
            score += term(own, THREAT_BY_MINOR + 5 + kind, popcount(targets & by_minor & guarded))
            score += term(own, THREAT_BY_ROOK + kind, popcount(targets & own.attacks[ROOK] & ~guarded))
            score += term(own, THREAT_BY_ROOK + 5 + kind, popcount(targets & own.attacks[ROOK] & guarded))

    firmly = guarded | reverse_bytes(other.attacked_twice) & ~own.attacked_twice
    hanging = victims & own.attacks[ALL] & ~own.attacks[PAWN] & (~defended | own.attacked_twice & ~firmly)
    score += term(own, HANGING, popcount(hanging & pawns)) + term(own, HANGING + 1, popcount(hanging & ~pawns))
    score += term(own, THREAT_BY_KING, (victims & own.attacks[KING] & ~firmly) != 0)
    score += term(own, RESTRICTED, popcount(defended & own.attacks[ALL] & ~firmly))

    empty = ~(own.pieces[ALL] | reverse_bytes(other.pieces[ALL]))
    pushes = own.pieces[PAWN] << 8 & empty
    pushes = (pushes | (pushes & FIRST_RANK << 16) << 8 & empty) & ~guarded & (own.attacks[ALL] | ~defended)
    return score + term(own, THREAT_BY_PUSH, popcount((westward(pushes) | eastward(pushes)) << 8 & victims & ~pawns))
