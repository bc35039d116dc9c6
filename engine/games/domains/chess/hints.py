"""Move ordering and the null move for chess."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.chess.evaluation.terms import MARGIN, square_ranks

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        bishop_attacks,
        geometry,
        pawn_attacks,
        rook_attacks,
    )
    from engine.games.domains.chess.board import KIND_SHIFT, PROMOTION_SHIFT, TARGET_SHIFT, begin_turn, passes_see
    from engine.games.domains.chess.game import Chess
    from engine.games.domains.chess.moves import list_moves
    from engine.games.hints import FOR_QUIESCENCE, NOISY, TO_SOLVE, SearchHints
    from engine.native import INFINITY, bit, ceil, lowest_bit

    ChessBoard: Any
    Geometry: Any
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
        geometry,
        pawn_attacks,
        rook_attacks,
    )
    from cython.cimports.engine.games.domains.chess.board import (
        KIND_SHIFT,
        PROMOTION_SHIFT,
        TARGET_SHIFT,
        ChessBoard,
        begin_turn,
        passes_see,
    )
    from cython.cimports.engine.games.domains.chess.game import Chess
    from cython.cimports.engine.games.domains.chess.moves import list_moves
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, NOISY, TO_SOLVE, SearchHints
    from cython.cimports.engine.native import INFINITY, bit, ceil, lowest_bit

TABLES = cython.declare(cython.pointer[Geometry], geometry())
CENTIPAWNS_PER_MARGIN = cython.declare(cython.int, MARGIN)
SQUARE_RANKS = cython.declare(cython.int[448], square_ranks())  # By kind and square, from the mover's side.


@cython.final
@cython.cclass
class ChessHints(SearchHints):
    chess: Chess

    def __init__(self, game: Chess) -> None:
        super().__init__(game)
        self.chess = game

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """Rank sound captures by the victim, then checks, escapes and better squares; last, moves into a threat."""
        board = cython.address(self.chess.now.board)
        count = list_moves(board, purpose == FOR_QUIESCENCE, out)
        index: cython.int
        if purpose == FOR_QUIESCENCE:
            kept: cython.int = 0
            for index in range(count):
                out[kept], ranks[kept] = out[index], capture_rank(board, out[index])
                kept += ranks[kept] >= NOISY
            return kept

        other = board.sides[1 - board.side]
        checks = cython.declare(cython.ulonglong[7])
        for index in range(PAWN, KING + 1):
            checks[index] = checking_squares(board, index)
        threatened = cython.declare(cython.ulonglong[7])
        find_threats(board, threatened)
        flip: cython.int = 56 * board.side ^ 7 * (lowest_bit(board.kinds[KING] & ~other) & 7 < 4)
        check_bonus: cython.int = 2 * NOISY if purpose == TO_SOLVE else 250  # The solver is looking for a mate.
        for index in range(count):
            move = out[index]
            kind: cython.int = move >> KIND_SHIFT & 7
            target = bit(move >> TARGET_SHIFT & 63)
            if target & other or move >> PROMOTION_SHIFT:
                ranks[index] = capture_rank(board, move)
            else:
                ranks[index] = 250 * (threatened[kind] >> (move & 63) & 1) - 400 * ((threatened[kind] & target) != 0)
                ranks[index] += SQUARE_RANKS[64 * kind + (move >> TARGET_SHIFT & 63 ^ flip)]
                ranks[index] -= SQUARE_RANKS[64 * kind + (move & 63 ^ flip)]
            ranks[index] += check_bonus * ((checks[kind] & target) != 0)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def may_gain(self, move: cython.int, margins: cython.double) -> cython.bint:
        """A check may gain anything: a mate, or a draw by perpetual check."""
        board = cython.address(self.chess.now.board)
        if checking_squares(board, move >> KIND_SHIFT & 7) & bit(move >> TARGET_SHIFT & 63):
            return True
        return passes_see(board, move, cython.cast(cython.int, ceil(min(margins, 100) * CENTIPAWNS_PER_MARGIN)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def in_check(self) -> cython.bint:
        return self.chess.now.board.checkers != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play_null_move(self) -> cython.bint:
        board = cython.address(self.chess.now.board)
        if board.checkers or not board.sides[board.side] & ~(board.kinds[PAWN] | board.kinds[KING]):
            return False  # With only pawns, zugzwang is common.
        self.chess.now += 1
        self.chess.now.board = board[0]
        self.chess.now.reversible = self.chess.now.repeats = 0
        begin_turn(cython.address(self.chess.now.board), 1 - board.side, board.castling, 0)
        return True

    def solving_cost(self) -> float | None:
        return float(INFINITY)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def capture_rank(board: cython.pointer[ChessBoard], move: cython.int) -> cython.int:
    """Rank a capture or a promotion: the most valuable victim first, by the least valuable attacker."""
    promotion: cython.int = move >> PROMOTION_SHIFT
    if promotion and promotion != QUEEN:
        return -600
    gain: cython.int = 8 * (board.kind_at[move >> TARGET_SHIFT & 63] + promotion) - (move >> KIND_SHIFT & 7)
    return NOISY + 8 + gain if passes_see(board, move, 0) else gain


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def checking_squares(board: cython.pointer[ChessBoard], kind: cython.int) -> cython.ulonglong:
    """Return the squares from which one of the mover's pieces gives check."""
    king = lowest_bit(board.kinds[KING] & board.sides[1 - board.side])
    if kind <= KNIGHT:
        return TABLES.reach[king].knight if kind == KNIGHT else TABLES.reach[king].pawn[1 - board.side]
    occupied = board.sides[0] | board.sides[1]
    squares: cython.ulonglong = bishop_attacks(TABLES, king, occupied) if kind in (BISHOP, QUEEN) else 0
    return squares | rook_attacks(TABLES, king, occupied) if kind in (ROOK, QUEEN) else squares


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_threats(board: cython.pointer[ChessBoard], out: cython.p_ulonglong) -> cython.void:
    """Write, for each kind of the mover's pieces, the squares that a lesser piece attacks."""
    other, occupied = board.sides[1 - board.side], board.sides[0] | board.sides[1]
    out[PAWN] = out[KING] = 0
    out[KNIGHT] = out[BISHOP] = out[ROOK] = pawn_attacks(board.kinds[PAWN] & other, 1 - board.side)
    pieces = other & (board.kinds[KNIGHT] | board.kinds[BISHOP])
    while pieces:
        square = lowest_bit(pieces)
        is_knight: cython.bint = board.kind_at[square] == KNIGHT
        out[ROOK] |= TABLES.reach[square].knight if is_knight else bishop_attacks(TABLES, square, occupied)
        pieces &= pieces - 1
    out[QUEEN], pieces = out[ROOK], other & board.kinds[ROOK]
    while pieces:
        out[QUEEN] |= rook_attacks(TABLES, lowest_bit(pieces), occupied)
        pieces &= pieces - 1
