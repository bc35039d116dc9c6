"""Othello as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.domains.grids import grid_symmetries
from engine.games.features import Symmetry

if TYPE_CHECKING:
    from engine.games.domains.othello.game import PASS, Othello
    from engine.games.features import Features
else:
    from cython.cimports.engine.games.domains.othello.game import PASS, Othello
    from cython.cimports.engine.games.features import Features


@cython.final
@cython.cclass
class OthelloFeatures(Features):
    othello: Othello

    def __init__(self, game: Othello) -> None:
        super().__init__(game, cell_count=64, slot_count=PASS + 1)
        self.othello = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write 1 for the mover's discs and 2 for the other's."""
        square: cython.int
        for square in range(64):
            out[square] = (self.othello.now.own >> square & 1) + 2 * (self.othello.now.other >> square & 1)

    def symmetries(self) -> list[Symmetry]:
        return [(image, [*image, PASS]) for image in grid_symmetries(8, 8)]

    def identity(self) -> str:
        return "othello"
