"""Playouts of Othello."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.othello.board import play_out
    from engine.games.domains.othello.game import Othello
    from engine.games.playout import Playout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.othello.board import play_out
    from cython.cimports.engine.games.domains.othello.game import Othello
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class OthelloPlayout(Playout):
    othello: Othello

    def __init__(self, game: Othello, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.othello = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        lead = play_out(self.othello.now.own, self.othello.now.other, rng, self.heavy)
        self.payoffs[self.othello.now.mover] = (lead > 0) - (lead < 0)
        self.payoffs[1 - self.othello.now.mover] = (lead < 0) - (lead > 0)
