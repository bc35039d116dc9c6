"""Backgammon as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.features import CellArray

if TYPE_CHECKING:
    from engine.games.domains.backgammon.board import BAR
    from engine.games.domains.backgammon.game import Backgammon
    from engine.games.features import Features
else:
    from cython.cimports.engine.games.domains.backgammon.board import BAR
    from cython.cimports.engine.games.domains.backgammon.game import Backgammon
    from cython.cimports.engine.games.features import Features


@cython.final
@cython.cclass
class BackgammonFeatures(Features):
    backgammon: Backgammon

    def __init__(self, game: Backgammon) -> None:
        super().__init__(game, cell_count=2 * (BAR + 1))
        self.backgammon = game

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def viewpoint(self) -> cython.int:
        return self.backgammon.now.turn

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the checkers of the player on roll, from those borne off to the bar, and then the other's."""
        now = self.backgammon.now
        own: cython.p_uchar = now.sides[now.turn].count
        other: cython.p_uchar = now.sides[1 - now.turn].count
        point: cython.int
        for point in range(BAR + 1):
            out[point], out[BAR + 1 + point] = own[point], other[point]

    def cell_arrays(self) -> list[CellArray]:
        return [(0, (BAR + 1,)), (BAR + 1, (BAR + 1,))]

    def identity(self) -> str:
        return "backgammon(gammons=true)" if self.backgammon.gammons else "backgammon"
