"""The m,n,k-games as a network reads them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.domains.grids import grid_symmetries
from engine.games.features import Symmetry

if TYPE_CHECKING:
    from engine.games.domains.mnk.board import VACANT, MnkBoard
    from engine.games.domains.mnk.game import Mnk
    from engine.games.features import Features
else:
    from cython.cimports.engine.games.domains.mnk.board import VACANT, MnkBoard
    from cython.cimports.engine.games.domains.mnk.game import Mnk
    from cython.cimports.engine.games.features import Features


@cython.final
@cython.cclass
class MnkFeatures(Features):
    board: MnkBoard

    def __init__(self, game: Mnk) -> None:
        super().__init__(game, cell_count=game.board.size, slot_count=game.board.size)
        self.board = game.board

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the rows from the top: 1 for the mover's stones and 2 for the other's."""
        point: cython.int
        for point in range(self.board.size):
            owner = self.board.owner[point]
            out[point] = 0 if owner == VACANT else 1 + (owner != self.board.count & 1)

    def symmetries(self) -> list[Symmetry]:
        return [(image, image) for image in grid_symmetries(self.board.rows, self.board.columns)]

    def identity(self) -> str:
        shape = self.board.rows, self.board.columns, self.board.k
        return "tic_tac_toe" if shape == (3, 3, 3) else "mnk(rows={}, columns={}, k={})".format(*shape)
