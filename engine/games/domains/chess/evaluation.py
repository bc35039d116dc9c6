"""The chess evaluation: the weighted sum of the features that weights.py lists."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.chess.weights import WEIGHTS

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import (
        BISHOP,
        BLACK,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        WHITE,
        bishop_attacks,
        eastward,
        geometry,
        pawn_attacks,
        rook_attacks,
        westward,
    )
    from engine.games.domains.chess.game import Chess
    from engine.games.evaluation import Evaluation
    from engine.native import bit, lowest_bit, popcount, reverse_bytes

    ChessBoard: Any
    Geometry: Any
    Weights: Any
else:
    from cython.cimports.engine.games.domains.chess.attacks import (
        BISHOP,
        BLACK,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        WHITE,
        Geometry,
        bishop_attacks,
        eastward,
        geometry,
        pawn_attacks,
        rook_attacks,
        westward,
    )
    from cython.cimports.engine.games.domains.chess.game import Chess
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.native import bit, lowest_bit, popcount, reverse_bytes


# One side's pieces and what they attack, by kind and (at index 0) in all. Each side sees the board from its own end.
SideView: Any = cython.struct(
    pieces=cython.ulonglong[7], attacks=cython.ulonglong[7], king=cython.int, material=cython.int, force=cython.int
)

TABLES = cython.declare(cython.pointer[Geometry], geometry())
ALL = cython.declare(cython.const[cython.int], 0)
FIRST_RANK = cython.declare(cython.const[cython.ulonglong], 0xFF)
A_FILE = cython.declare(cython.const[cython.ulonglong], 0x0101010101010101)
CENTRE = cython.declare(cython.const[cython.ulonglong], 0x0000001818000000)
OUTPOSTS = cython.declare(cython.const[cython.ulonglong], 0x00007E7E7E000000)
FULL_MATERIAL = cython.declare(cython.const[cython.double], 62)  # Both sides' pieces, in pawns.
SCORE_SCALE = 450
MARGIN = 90


@cython.final
@cython.cclass
class ChessEvaluation(Evaluation):
    chess: Chess
    weights: Weights

    def __init__(self, game: Chess) -> None:
        super().__init__(game, unit="centipawns", margin=MARGIN, score_scale=SCORE_SCALE)
        self.chess = game
        self.set_weights({})

    def set_weights(self, weights: dict[str, float]) -> None:
        self.weights = WEIGHTS | weights

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        return evaluate_board(cython.address(self.chess.now.board), cython.address(self.weights))


def evaluate_board(board: cython.pointer[ChessBoard], worth: cython.pointer[Weights]) -> cython.double:
    views = cython.declare(SideView[2])
    white, black = cython.address(views[WHITE]), cython.address(views[BLACK])
    view_side(board, WHITE, white)
    view_side(board, BLACK, black)
    early: cython.double = min(1.0, (white.material + black.material) / FULL_MATERIAL)
    # The pieces come first, because they fill in what each side attacks.
    score: cython.double = score_pieces(white, black, worth, early) - score_pieces(black, white, worth, early)
    score += score_material(white, black, worth, early) - score_material(black, white, worth, early)
    score += score_pawns(white, black, worth, early) - score_pawns(black, white, worth, early)
    score += score_king(white, black, worth, early) - score_king(black, white, worth, early)
    score += score_threats(white, black, worth) - score_threats(black, white, worth)
    return score + (-worth.tempo if board.side else worth.tempo)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def view_side(board: cython.pointer[ChessBoard], side: cython.int, view: cython.pointer[SideView]) -> cython.void:
    kind: cython.int
    for kind in range(KING + 1):
        squares = board.sides[side] if kind == ALL else board.sides[side] & board.kinds[kind]
        view.pieces[kind] = reverse_bytes(squares) if side else squares
        view.attacks[kind] = 0
    view.king = lowest_bit(view.pieces[KING])
    view.attacks[PAWN] = pawn_attacks(view.pieces[PAWN], WHITE)
    view.attacks[KING] = TABLES.reach[view.king].king
    minors = popcount(view.pieces[KNIGHT] | view.pieces[BISHOP])
    view.material = 3 * minors + 5 * popcount(view.pieces[ROOK]) + 9 * popcount(view.pieces[QUEEN])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_material(
    own: cython.pointer[SideView], other: cython.pointer[SideView], worth: cython.pointer[Weights], early: cython.double
) -> cython.double:
    score: cython.double = (worth.pawn + worth.late_pawn * (1 - early)) * popcount(own.pieces[PAWN])
    score += worth.knight * popcount(own.pieces[KNIGHT]) + worth.bishop * popcount(own.pieces[BISHOP])
    score += (worth.rook + worth.late_rook * (1 - early)) * popcount(own.pieces[ROOK])
    score += worth.queen * popcount(own.pieces[QUEEN]) + worth.bishop_pair * (popcount(own.pieces[BISHOP]) > 1)
    if not own.pieces[PAWN]:
        lead = own.material - other.material
        only_knights: cython.bint = own.material == 6 and popcount(own.pieces[KNIGHT]) == 2
        if lead < 4 or only_knights:
            score += worth.barren_lead * 110 * max(0, lead - popcount(other.pieces[PAWN]))
        elif not other.pieces[PAWN] or not other.material:
            score += worth.cornered_bare_king * (13 - centrality(other.king) * 2 - distance(own.king, other.king ^ 56))
    return score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def score_pieces(
    own: cython.pointer[SideView], other: cython.pointer[SideView], worth: cython.pointer[Weights], early: cython.double
) -> cython.double:
    occupied = own.pieces[ALL] | reverse_bytes(other.pieces[ALL])
    guarded = reverse_bytes(other.attacks[PAWN])
    room = ~(guarded | own.pieces[PAWN] | own.pieces[KING])
    king_zone = reverse_bytes(other.attacks[KING] | other.attacks[KING] << 8) & ~guarded | reverse_bytes(
        other.attacks[KING]
    )
    score: cython.double = 0
    own.force = 0

    pieces = own.pieces[KNIGHT]
    while pieces:
        square = lowest_bit(pieces)
        reached = add_attacks(own, KNIGHT, TABLES.reach[square].knight, king_zone)
        score += worth.knight_mobility * (popcount(reached & room) - 4) + worth.central_knight * (
            centrality(square) - 3
        )
        pieces &= pieces - 1
    pieces = own.pieces[BISHOP]
    while pieces:
        reached = add_attacks(
            own, BISHOP, bishop_attacks(TABLES, lowest_bit(pieces), occupied ^ own.pieces[QUEEN]), king_zone
        )
        score += worth.bishop_mobility * (popcount(reached & room) - 6)
        pieces &= pieces - 1
    pieces = own.pieces[ROOK]
    while pieces:
        square = lowest_bit(pieces)
        reached = add_attacks(
            own, ROOK, rook_attacks(TABLES, square, occupied ^ own.pieces[ROOK] ^ own.pieces[QUEEN]), king_zone
        )
        score += worth.rook_mobility * (popcount(reached & room) - 7)
        if not TABLES.reach[square].file & own.pieces[PAWN]:
            score += worth.rook_on_open_file * (1 if TABLES.reach[square].file & other.pieces[PAWN] else 2)
        pieces &= pieces - 1
    pieces = own.pieces[QUEEN]
    while pieces:
        square = lowest_bit(pieces)
        reached = bishop_attacks(TABLES, square, occupied) | rook_attacks(TABLES, square, occupied)
        score += worth.queen_mobility * (popcount(add_attacks(own, QUEEN, reached, king_zone) & room) - 12)
        pieces &= pieces - 1
    own.attacks[ALL] = own.attacks[PAWN] | own.attacks[KNIGHT] | own.attacks[BISHOP] | own.attacks[ROOK]
    own.attacks[ALL] |= own.attacks[QUEEN] | own.attacks[KING]

    minors = own.pieces[KNIGHT] | own.pieces[BISHOP]
    score += worth.early_minor_at_home * early * popcount(minors & FIRST_RANK)
    score += worth.outpost * popcount(minors & OUTPOSTS & own.attacks[PAWN] & ~downwards(guarded))
    return score + worth.rook_on_seventh * popcount(own.pieces[ROOK] & FIRST_RANK << 48)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_attacks(
    view: cython.pointer[SideView], kind: cython.int, reached: cython.ulonglong, king_zone: cython.ulonglong
) -> cython.ulonglong:
    view.attacks[kind] |= reached
    view.force += popcount(reached & king_zone) + ((reached & king_zone) != 0)
    return reached


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def score_pawns(
    own: cython.pointer[SideView], other: cython.pointer[SideView], worth: cython.pointer[Weights], early: cython.double
) -> cython.double:
    pawns, blockers = own.pieces[PAWN], reverse_bytes(other.pieces[PAWN])
    behind = downwards(pawns >> 8)
    files: cython.ulonglong = downwards(pawns) & FIRST_RANK
    files *= A_FILE
    score: cython.double = worth.early_central_pawn * early * popcount(pawns & CENTRE)
    score += worth.doubled_pawn * popcount(pawns & behind)
    score += worth.isolated_pawn * popcount(pawns & ~(westward(files) | eastward(files)))
    connected = pawns & (own.attacks[PAWN] | westward(pawns) | eastward(pawns))
    ranks: cython.int = popcount(connected >> 16) + popcount(connected >> 24) + popcount(connected >> 32)
    score += worth.connected_pawn * (ranks + 3 * popcount(connected >> 40))

    passers = pawns & ~behind & ~downwards((blockers | westward(blockers) | eastward(blockers)) >> 8)
    contested = own.pieces[ALL] | reverse_bytes(other.pieces[ALL] | other.attacks[ALL])
    is_unstoppable: cython.bint = False
    while passers:
        square = lowest_bit(passers)
        come: cython.int = (square >> 3) - 1
        late: cython.double = worth.late_passed_pawn + worth.late_free_passer * (not contested & bit(square + 8))
        late += worth.late_escorted_passer * (distance(other.king ^ 56, square + 8) - distance(own.king, square + 8))
        score += come * come * (worth.passed_pawn + late * (1 - early))
        is_unstoppable |= distance(other.king ^ 56, 56 + (square & 7)) > min(5, 6 - come) + 1
        passers &= passers - 1
    return score + worth.unstoppable_passer * (is_unstoppable and not other.material)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def score_king(
    own: cython.pointer[SideView], other: cython.pointer[SideView], worth: cython.pointer[Weights], early: cython.double
) -> cython.double:
    """Score the safety of one's own king, and the attack on the other."""
    beside = own.pieces[KING] | westward(own.pieces[KING]) | eastward(own.pieces[KING])
    pawns = own.pieces[PAWN]
    shelter: cython.int = 2 * popcount(pawns & (beside | beside << 8)) + popcount(pawns & beside << 16)
    safety: cython.double = worth.early_king_shelter * shelter
    safety += worth.early_king_on_open_file * popcount(beside & ~downwards(pawns))
    safety += worth.early_exposed_king * (min(own.king >> 3, 4) + 2 * (3 <= own.king & 7 <= 5))
    score: cython.double = safety * early + worth.late_central_king * (1 - early) * centrality(own.king)

    target: cython.int = other.king ^ 56
    occupied = own.pieces[ALL] | reverse_bytes(other.pieces[ALL])
    safe = ~(own.pieces[ALL] | reverse_bytes(other.attacks[ALL]))
    diagonals, lines = bishop_attacks(TABLES, target, occupied) & safe, rook_attacks(TABLES, target, occupied) & safe
    checks: cython.int = (TABLES.reach[target].knight & safe & own.attacks[KNIGHT]) != 0
    checks += ((diagonals & own.attacks[BISHOP]) != 0) + ((lines & own.attacks[ROOK]) != 0)
    checks += ((diagonals | lines) & own.attacks[QUEEN]) != 0
    attack_scale: cython.double = min(1.0, own.material / 24.0) * (1 if own.pieces[QUEEN] else 0.4)
    return score + attack_scale * (worth.king_attack * min(own.force * own.force, 500) + worth.safe_check * checks)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_threats(
    own: cython.pointer[SideView], other: cython.pointer[SideView], worth: cython.pointer[Weights]
) -> cython.double:
    pieces = reverse_bytes(other.pieces[ALL] ^ other.pieces[PAWN] ^ other.pieces[KING])
    rooks, queens = reverse_bytes(other.pieces[ROOK]), reverse_bytes(other.pieces[QUEEN])
    outranked = (own.attacks[KNIGHT] | own.attacks[BISHOP]) & (rooks | queens) | own.attacks[ROOK] & queens
    hanging = own.attacks[ALL] & reverse_bytes(other.pieces[ALL] & ~other.pieces[KING] & ~other.attacks[ALL])
    return (
        worth.threat_by_pawn * popcount(own.attacks[PAWN] & pieces)
        + worth.threat_by_lesser_piece * popcount(outranked)
        + worth.hanging_piece * popcount(hanging & ~own.attacks[PAWN])
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def downwards(squares: cython.ulonglong) -> cython.ulonglong:
    """Return `squares` and all below them."""
    squares |= squares >> 8
    squares |= squares >> 16
    return squares | squares >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def centrality(square: cython.int) -> cython.int:
    """From 0 in a corner to 6 in the middle."""
    return min(square & 7, 7 - (square & 7)) + min(square >> 3, 7 - (square >> 3))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def distance(first: cython.int, second: cython.int) -> cython.int:
    """In a king's steps."""
    return max(abs((first & 7) - (second & 7)), abs((first >> 3) - (second >> 3)))
