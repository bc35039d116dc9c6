"""The tapered sum of the terms, and those of material."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.games.domains.chess.evaluation.terms import (
    MARGIN,
    PACKED,
    SCORE_SCALE,
    START,
    TERM_COUNT,
    UNITS_PER_CENTIPAWN,
    Values,
    packed,
)
from engine.games.domains.chess.evaluation.weights import WEIGHTS, linear_values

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
        eastward,
        geometry,
        westward,
    )
    from engine.games.domains.chess.evaluation.pawns import score_passers, score_pawns
    from engine.games.domains.chess.evaluation.pieces import score_attack, score_pieces
    from engine.games.domains.chess.evaluation.view import ALL, distance, from_edge, term
    from engine.games.domains.chess.game import Chess
    from engine.games.evaluation import Evaluation
    from engine.native import lowest_bit, memset, popcount, reverse_bytes, scramble

    ChessBoard: Any
    Geometry: Any
    SideView: Any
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
        eastward,
        geometry,
        westward,
    )
    from cython.cimports.engine.games.domains.chess.board import ChessBoard
    from cython.cimports.engine.games.domains.chess.evaluation.pawns import score_passers, score_pawns
    from cython.cimports.engine.games.domains.chess.evaluation.pieces import score_attack, score_pieces
    from cython.cimports.engine.games.domains.chess.evaluation.view import ALL, SideView, distance, from_edge, term
    from cython.cimports.engine.games.domains.chess.game import Chess
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.native import lowest_bit, memset, popcount, reverse_bytes, scramble

MATERIAL = cython.declare(cython.int, START["material"])
PAWN_COUNT = cython.declare(cython.int, START["pawn_count"])
BISHOP_PAIR = cython.declare(cython.int, START["bishop_pair"])
PIECE_WITH_PAWNS = cython.declare(cython.int, START["piece_with_pawns"])
OPPOSITE_BISHOPS = cython.declare(cython.int, START["opposite_bishops"])
BARREN_LEAD = cython.declare(cython.int, START["barren_lead"])
CORNERED_BARE_KING = cython.declare(cython.int, START["cornered_bare_king"])
TEMPO = cython.declare(cython.int, START["tempo"])

TABLES = cython.declare(cython.pointer[Geometry], geometry())
FULL_MATERIAL = cython.declare(cython.const[cython.int], 62)  # Both sides' pieces, in pawns.
CERTAIN_WIN = cython.declare(cython.const[cython.int], 25)  # In steps of cornering. It outweighs the terms left out.
UNITS = cython.declare(cython.double, UNITS_PER_CENTIPAWN)

PawnEntry: Any = cython.struct(key=cython.ulonglong, score=cython.longlong, passers=cython.ulonglong[2])


@cython.final
@cython.cclass
class ChessEvaluation(Evaluation):
    chess: Chess
    values: cython.longlong[::1]
    pawn_table: PawnEntry[1024]  # Pawns and kings move seldom, so their terms are cached.

    def __init__(self, game: Chess) -> None:
        super().__init__(game, unit="centipawns", margin=MARGIN, score_scale=SCORE_SCALE)
        self.chess = game
        self.values = PACKED

    def set_weights(self, weights: dict[str, float]) -> None:
        self.set_values(linear_values(WEIGHTS | weights))

    def set_values(self, values: Values) -> None:
        self.values = packed(values)
        memset(self.pawn_table, 0, cython.sizeof(self.pawn_table))

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        return self.tapered_sum(cython.NULL)

    def count_terms(self) -> tuple[Any, float]:
        """For tuning: return how often each term counts here, and the middlegame's share of the score."""
        counts = np.zeros(TERM_COUNT, np.int16)
        cells: cython.short[::1] = counts
        self.tapered_sum(cython.address(cells[0]))
        return counts, phase(cython.address(self.chess.now.board))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tapered_sum(self, counts: cython.p_short) -> cython.double:
        board = cython.address(self.chess.now.board)
        views = cython.declare(SideView[2])
        white, black = cython.address(views[WHITE]), cython.address(views[BLACK])
        side: cython.int
        for side in range(2):
            view_side(board, side, cython.address(views[side]))
            views[side].values, views[side].counts = cython.address(self.values[0]), counts

        score: cython.longlong = score_material(white, black) - score_material(black, white)
        if can_force_mate(white, black):
            score += score_mating_net(white, black)
        elif can_force_mate(black, white):
            score -= score_mating_net(black, white)
        else:
            score += self.score_position(white, black) + (
                -term(black, TEMPO, 1) if board.side else term(white, TEMPO, 1)
            )
        middlegame: cython.int = cython.cast(cython.int, score)
        endgame: cython.int = score - middlegame >> 32
        tapered: cython.double = endgame + (cython.cast(cython.double, middlegame) - endgame) * phase(board)
        return cython.cast(cython.longlong, tapered / UNITS)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def score_position(self, white: cython.pointer[SideView], black: cython.pointer[SideView]) -> cython.longlong:
        key = scramble(scramble(white.pieces[PAWN] + white.king) + black.pieces[PAWN] + black.king)
        entry = cython.address(self.pawn_table[key & 1023])
        if entry.key != key or white.counts:
            entry.key, entry.score = key, score_pawns(white, black) - score_pawns(black, white)
            entry.passers[WHITE], entry.passers[BLACK] = white.passers, black.passers
        white.passers, black.passers = entry.passers[WHITE], entry.passers[BLACK]

        score: cython.longlong = entry.score + score_pieces(white, black) - score_pieces(black, white)
        score += score_attack(white, black) - score_attack(black, white)
        return score + score_passers(white, black) - score_passers(black, white)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def phase(board: cython.pointer[ChessBoard]) -> cython.double:
    """From 1 with all the pieces on the board to 0 with none."""
    minors = popcount(board.kinds[KNIGHT] | board.kinds[BISHOP])
    material: cython.int = 3 * minors + 5 * popcount(board.kinds[ROOK]) + 9 * popcount(board.kinds[QUEEN])
    return min(material, FULL_MATERIAL) * (1.0 / FULL_MATERIAL)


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
    view.mirror = 7 if view.king & 7 < 4 else 0
    west, east = westward(view.pieces[PAWN]) << 8, eastward(view.pieces[PAWN]) << 8
    view.attacks[PAWN], view.attacks[KING] = west | east, TABLES.reach[view.king].king
    view.attacks[ALL] = view.attacks[PAWN] | view.attacks[KING]
    view.attacked_twice = west & east | view.attacks[PAWN] & view.attacks[KING]
    minors = popcount(view.pieces[KNIGHT] | view.pieces[BISHOP])
    view.material = 3 * minors + 5 * popcount(view.pieces[ROOK]) + 9 * popcount(view.pieces[QUEEN])
    view.force = view.attackers = 0
    view.sign = -1 if side else 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_material(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    pawns, bishops = popcount(own.pieces[PAWN]), popcount(own.pieces[BISHOP])
    score: cython.longlong = term(own, MATERIAL, pawns) + term(own, PAWN_COUNT + min(pawns, 8), 1)
    score += term(own, BISHOP_PAIR, bishops > 1)
    kind: cython.int
    for kind in range(KNIGHT, KING):
        count = popcount(own.pieces[kind])
        score += term(own, MATERIAL + kind - PAWN, count) + term(
            own, PIECE_WITH_PAWNS + kind - KNIGHT, count * (pawns - 5)
        )
    if bishops == 1 and popcount(other.pieces[BISHOP]) == 1:
        apart: cython.int = lowest_bit(own.pieces[BISHOP]) ^ lowest_bit(other.pieces[BISHOP]) ^ 56
        score += term(own, OPPOSITE_BISHOPS + (own.material + other.material == 6), pawns * ((apart ^ apart >> 3) & 1))
    if not pawns:
        lead = own.material - other.material
        if lead < 4 or (own.material == 6 and popcount(own.pieces[KNIGHT]) == 2):
            score += term(own, BARREN_LEAD, max(0, lead - popcount(other.pieces[PAWN])))
        elif other.material and not other.pieces[PAWN]:
            score += term(own, CORNERED_BARE_KING, cornering(own, other))
    return score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def can_force_mate(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.bint:
    """Say whether the pieces alone can mate a bare king. Any term but the mating net's would then only distract."""
    return other.pieces[ALL] == other.pieces[KING] and own.material > 3 * max(1, min(popcount(own.pieces[KNIGHT]), 2))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def score_mating_net(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.longlong:
    steps: cython.int = CERTAIN_WIN + cornering(own, other)
    if own.material == 6 and own.pieces[KNIGHT]:  # Bishop and knight mate only in a corner of the bishop's colour.
        bishop: cython.int = lowest_bit(own.pieces[BISHOP])
        king: cython.int = other.king ^ 56 ^ 7 * ((bishop ^ bishop >> 3) & 1)
        steps += 3 * abs(7 - (king >> 3) - (king & 7))
    return term(own, CORNERED_BARE_KING, steps)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cornering(own: cython.pointer[SideView], other: cython.pointer[SideView]) -> cython.int:
    """Count the steps by which the other king has been driven from the centre, and one's own has come near."""
    return 13 - 2 * (from_edge(other.king & 7) + from_edge(other.king >> 3)) - distance(own.king, other.king ^ 56)
