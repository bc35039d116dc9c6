"""Go as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.domains.grids import grid_symmetries
from engine.games.features import Symmetry

if TYPE_CHECKING:
    from engine.games.domains.go.board import PASS, VACANT, GoBoard
    from engine.games.domains.go.game import Go
    from engine.games.features import Features
else:
    from cython.cimports.engine.games.domains.go.board import PASS, VACANT, GoBoard
    from cython.cimports.engine.games.domains.go.game import Go
    from cython.cimports.engine.games.features import Features


@cython.final
@cython.cclass
class GoFeatures(Features):
    go: Go
    board: GoBoard

    def __init__(self, game: Go) -> None:
        super().__init__(game, cell_count=game.size * game.size + 2, slot_count=game.size * game.size + 1)
        self.go = game
        self.board = game.board

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        size, stride = self.board.size, self.board.stride
        return size * size if move == PASS else (move // stride - 1) * size + move % stride - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write 1 for the mover's stones and 2 for the other's; then who has the komi, and whether a pass would end."""
        area = self.board.size * self.board.size
        index: cython.int
        for index in range(area):
            colour = self.board.colour[self.board.point_at(index)]
            out[index] = 0 if colour == VACANT else 1 + (colour != self.go.turn)
        out[area], out[area + 1] = self.go.turn, self.go.now.passes

    def symmetries(self) -> list[Symmetry]:
        area = self.board.size * self.board.size
        images = grid_symmetries(self.board.size, self.board.size)
        return [([*image, area, area + 1], [*image, area]) for image in images]

    def identity(self) -> str:
        return f"go(size={self.board.size}, komi={self.go.komi:g})"
