"""Playouts of backgammon."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.backgammon.board import playout_winner
    from engine.games.domains.backgammon.game import Backgammon
    from engine.games.game import OVER
    from engine.games.playout import Playout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.backgammon.board import playout_winner
    from cython.cimports.engine.games.domains.backgammon.game import Backgammon
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class BackgammonPlayout(Playout):
    backgammon: Backgammon

    def __init__(self, game: Backgammon, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.backgammon = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        winner = (
            1 - self.backgammon.now.turn
            if self.game.player() == OVER
            else playout_winner(self.backgammon.now, rng, self.heavy)
        )
        self.payoffs[winner], self.payoffs[1 - winner] = 1, -1
