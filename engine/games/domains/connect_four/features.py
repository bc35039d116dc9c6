"""Connect Four as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.features import Symmetry

if TYPE_CHECKING:
    from engine.games.domains.connect_four.board import CELLS, COLUMNS, ROWS, cell_at
    from engine.games.domains.connect_four.game import ConnectFour
    from engine.games.features import Features
else:
    from cython.cimports.engine.games.domains.connect_four.board import CELLS, COLUMNS, ROWS, cell_at
    from cython.cimports.engine.games.domains.connect_four.game import ConnectFour
    from cython.cimports.engine.games.features import Features


@cython.final
@cython.cclass
class ConnectFourFeatures(Features):
    four: ConnectFour

    def __init__(self, game: ConnectFour) -> None:
        super().__init__(game, cell_count=CELLS, slot_count=COLUMNS)
        self.four = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the rows from the top: 1 for the mover's discs and 2 for the other's."""
        index: cython.int
        for index in range(CELLS):
            cell = cell_at(index)
            out[index] = 2 * ((self.four.filled & cell) != 0) - ((self.four.own & cell) != 0)

    def symmetries(self) -> list[Symmetry]:
        mirrored = [COLUMNS - 1 - column for column in range(COLUMNS)]
        return [([row * COLUMNS + column for row in range(ROWS) for column in mirrored], mirrored)]

    def identity(self) -> str:
        return "connect_four"
