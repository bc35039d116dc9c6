"""Move ordering and the null move for chess."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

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
    from engine.native import INFINITY, bit, lowest_bit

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
    from cython.cimports.engine.native import INFINITY, bit, lowest_bit

TABLES = cython.declare(cython.pointer[Geometry], geometry())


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
        """Rank sound captures by the victim, then checks, and last the moves that a pawn or an exchange punishes."""
        board = cython.address(self.chess.now.board)
        count = list_moves(board, purpose == FOR_QUIESCENCE, out)
        index: cython.int
        if purpose == FOR_QUIESCENCE:
            kept: cython.int = 0
            for index in range(count):
                out[kept], ranks[kept] = out[index], capture_rank(board, out[index])
                kept += ranks[kept] >= NOISY
            return kept

        other, occupied = board.sides[1 - board.side], board.sides[0] | board.sides[1]
        guarded = pawn_attacks(board.kinds[PAWN] & other, 1 - board.side)
        king = lowest_bit(board.kinds[KING] & other)
        checks = cython.declare(cython.ulonglong[7])  # The squares from which each kind gives check.
        checks[PAWN], checks[KNIGHT], checks[KING] = (
            TABLES.reach[king].pawn[1 - board.side],
            TABLES.reach[king].knight,
            0,
        )
        checks[BISHOP], checks[ROOK] = bishop_attacks(TABLES, king, occupied), rook_attacks(TABLES, king, occupied)
        checks[QUEEN] = checks[BISHOP] | checks[ROOK]
        check_bonus: cython.int = 2 * NOISY if purpose == TO_SOLVE else 250  # The solver is looking for a mate.
        for index in range(count):
            move = out[index]
            kind: cython.int = move >> KIND_SHIFT & 7
            target = bit(move >> TARGET_SHIFT & 63)
            if target & other or move >> PROMOTION_SHIFT:
                ranks[index] = capture_rank(board, move)
            else:
                ranks[index] = (kind != PAWN) * (200 * (guarded >> (move & 63) & 1) - 400 * ((guarded & target) != 0))
            ranks[index] += check_bonus * ((checks[kind] & target) != 0)
        return count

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
    return NOISY + 8 + gain if passes_see(board, move) else gain
