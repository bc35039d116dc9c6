"""Chess as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import KING, KNIGHT, QUEEN
    from engine.games.domains.chess.board import PROMOTION_SHIFT, TARGET_SHIFT
    from engine.games.domains.chess.game import Chess
    from engine.games.features import Features
else:
    from cython.cimports.engine.games.domains.chess.attacks import KING, KNIGHT, QUEEN
    from cython.cimports.engine.games.domains.chess.board import PROMOTION_SHIFT, TARGET_SHIFT
    from cython.cimports.engine.games.domains.chess.game import Chess
    from cython.cimports.engine.games.features import Features

PLAIN_SLOTS = cython.declare(cython.const[cython.int], 64 * 64)


@cython.final
@cython.cclass
class ChessFeatures(Features):
    chess: Chess

    def __init__(self, game: Chess) -> None:
        super().__init__(game, cell_count=69, slot_count=PLAIN_SLOTS + 72)
        self.chess = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        """Number a move by its two squares; or, if a pawn becomes less than a queen, by its files and that kind."""
        origin: cython.int = (move & 63) ^ 56 * self.chess.now.board.side
        target: cython.int = (move >> TARGET_SHIFT & 63) ^ 56 * self.chess.now.board.side
        promotion: cython.int = move >> PROMOTION_SHIFT
        if not promotion or promotion == QUEEN:
            return 64 * origin + target
        return PLAIN_SLOTS + 9 * (origin & 7) + 3 * (target - origin - 7) + promotion - KNIGHT

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """From the mover's end: the squares (its kinds, then the other's), castling rights and the en passant file."""
        board = cython.address(self.chess.now.board)
        index: cython.int
        for index in range(64):
            out[index ^ 56 * board.side] = board.kind_at[index] + KING * (board.sides[1 - board.side] >> index & 1)
        for index in range(4):
            out[64 + index] = board.castling >> (index ^ 2 * board.side) & 1
        out[68] = 1 + (board.en_passant & 7) if board.en_passant else 0

    def identity(self) -> str:
        return "chess"  # When a draw is claimed changes nothing that a model learns.
