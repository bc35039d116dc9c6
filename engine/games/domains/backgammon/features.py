"""Backgammon as a network reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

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
        point: cython.int
        for point in range(BAR + 1):
            out[point] = self.backgammon.now.sides[self.backgammon.now.turn].count[point]
            out[BAR + 1 + point] = self.backgammon.now.sides[1 - self.backgammon.now.turn].count[point]

    def identity(self) -> str:
        return "backgammon"
