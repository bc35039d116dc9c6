"""Checkers as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.checkers.game import Checkers
    from engine.games.features import Features
    from engine.native import bit
else:
    from cython.cimports.engine.games.domains.checkers.game import Checkers
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.native import bit


@cython.final
@cython.cclass
class CheckersFeatures(Features):
    checkers: Checkers

    def __init__(self, game: Checkers) -> None:
        super().__init__(game, cell_count=32, slot_count=128)
        self.checkers = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        """Number a move by its square and first step. Captures that part ways later share a slot."""
        index = 34 - (move & 63) if self.checkers.now.turn else move & 63
        return 4 * (index - index // 9) + (move >> 10 & 3 ^ 2 * self.checkers.now.turn)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the squares from the mover's back row: 1 and 2 for one's own and the other's men, 3 and 4 for kings."""
        turn = self.checkers.now.turn
        square: cython.int
        for square in range(32):
            place = bit(34 - square - square // 8 if turn else square + square // 8)
            own: cython.int = (self.checkers.now.pieces[turn] & place) != 0
            other: cython.int = (self.checkers.now.pieces[1 - turn] & place) != 0
            out[square] = own + 2 * other + 2 * ((self.checkers.now.kings & place) != 0)

    def identity(self) -> str:
        return "checkers"
