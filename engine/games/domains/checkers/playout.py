"""Playouts of checkers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.checkers.board import playout_winner
    from engine.games.domains.checkers.game import Checkers
    from engine.games.playout import Playout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.checkers.board import playout_winner
    from cython.cimports.engine.games.domains.checkers.game import Checkers
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class CheckersPlayout(Playout):
    checkers: Checkers

    def __init__(self, game: Checkers, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.checkers = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        winner = playout_winner(self.checkers.now, rng, self.heavy)
        self.payoffs[0] = 0 if winner < 0 else 1 - 2 * winner
        self.payoffs[1] = -self.payoffs[0]
