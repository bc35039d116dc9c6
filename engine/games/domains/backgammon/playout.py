"""Playouts of backgammon."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.backgammon.board import playout_points
    from engine.games.domains.backgammon.game import Backgammon
    from engine.games.game import OVER
    from engine.games.playout import Playout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.backgammon.board import playout_points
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
        if self.game.player() == OVER:
            self.payoffs[0] = self.game.payoff(0)
        else:
            points = playout_points(self.backgammon.now, rng, self.heavy)
            self.payoffs[0] = points / 3.0 if self.backgammon.gammons else 1 if points > 0 else -1
        self.payoffs[1] = -self.payoffs[0]
