"""Move ordering and the null move for chess."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.chess.evaluation.terms import MARGIN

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
        rook_attacks,
    )
    from engine.games.domains.chess.board import KIND_SHIFT, PROMOTION_SHIFT, TARGET_SHIFT, begin_turn, passes_see
    from engine.games.domains.chess.game import Chess
    from engine.games.domains.chess.moves import list_moves
    from engine.games.domains.chess.ordering import QuietOrdering
    from engine.games.hints import FOR_QUIESCENCE, NOISY, TO_SEARCH, TO_SOLVE, SearchHints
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
    from cython.cimports.engine.games.domains.chess.ordering import QuietOrdering
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, NOISY, TO_SEARCH, TO_SOLVE, SearchHints
    from cython.cimports.engine.native import INFINITY, bit, ceil, lowest_bit

TABLES = cython.declare(cython.pointer[Geometry], geometry())
CENTIPAWNS_PER_MARGIN = cython.declare(cython.int, MARGIN)


@cython.final
@cython.cclass
class ChessHints(SearchHints):
    chess: Chess
    ordering = cython.declare(QuietOrdering, visibility="readonly")

    def __init__(self, game: Chess) -> None:
        super().__init__(game)
        self.chess, self.ordering = game, QuietOrdering()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """Captures that lose no material are noisy, other captures rank below 0, and quiet moves at 0.

        That serves a playout. A search has `rank_quiet_moves` rank all but the noisy ones again.
        """
        board = cython.address(self.chess.now.board)
        count = list_moves(board, purpose == FOR_QUIESCENCE, out)
        index: cython.int
        if purpose == FOR_QUIESCENCE:
            kept: cython.int = 0
            for index in range(count):
                out[kept], ranks[kept] = out[index], capture_rank(board, out[index])
                kept += ranks[kept] >= NOISY
            return kept

        for index in range(count):
            move = out[index]
            takes: cython.bint = board.kind_at[move >> TARGET_SHIFT & 63] | move >> PROMOTION_SHIFT
            ranks[index] = capture_rank(board, move) if takes else 0
        if purpose == TO_SOLVE:  # The solver is looking for a mate.
            for index in range(count):
                ranks[index] += 2 * NOISY * gives_check(board, out[index])
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank_quiet_moves(self, moves: cython.p_int, count: cython.int, ranks: cython.p_int) -> cython.void:
        self.ordering.rank(cython.address(self.chess.now.board), moves, count, ranks)

    def list_quiet_moves(self) -> list[tuple[int, int]]:
        """For learning: show the network the moves that are not noisy, and return them with their ranks."""
        moves, ranks = cython.declare(cython.int[416]), cython.declare(cython.int[416])
        count = self.ranked_moves(TO_SEARCH, moves, ranks)
        self.rank_quiet_moves(moves, count, ranks)
        return [(moves[index], ranks[index]) for index in range(count) if ranks[index] < NOISY]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def may_gain(self, move: cython.int, margins: cython.double) -> cython.bint:
        """A check may gain anything: a mate, or a draw by perpetual check."""
        board = cython.address(self.chess.now.board)
        if gives_check(board, move):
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
    return NOISY + 8 + gain if passes_see(board, move, 0) else gain - 100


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
def gives_check(board: cython.pointer[ChessBoard], move: cython.int) -> cython.bint:
    """Say whether the piece that moves will attack the king. Discovered checks are overlooked."""
    return checking_squares(board, move >> KIND_SHIFT & 7) & bit(move >> TARGET_SHIFT & 63) != 0
