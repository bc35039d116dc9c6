"""Playouts of a described game."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.described.game import EVERY_MOVE, DescribedGame
    from engine.games.game import CHANCE, OVER
    from engine.games.playout import Playout
    from engine.native import memcpy
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.described.game import EVERY_MOVE, DescribedGame
    from cython.cimports.engine.games.game import CHANCE, OVER
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.rng import Random

SPARSE = cython.declare(
    cython.const[cython.int], 24
)  # With fewer than one move in so many legal, rejection sampling is slow.


@cython.final
@cython.cclass
class DescribedPlayout(Playout):
    described: DescribedGame

    def __init__(self, game: DescribedGame, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.described = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        """Play in one spare frame, as far as `max_plies` allows. Compiled code does most of it."""
        self.described.push_frame()
        dense: cython.bint = (
            self.described.root.mover == CHANCE or self.described.root_count * SPARSE >= self.described.player_moves
        )
        going: cython.bint = self.described.frame.mover != OVER
        while going and not (
            dense and self.described.run(self.described.playout, self.described.final_payoffs, rng.bits())
        ):
            count = self.described.resolve(EVERY_MOVE)
            if self.described.frame.mover == OVER:
                break
            if self.described.budget is not None and self.described.budget.ended():
                self.described.score_as_draw()
                break
            if self.described.frame.mover == CHANCE:
                going = self.described.step(self.described.draw_outcome(rng, count))
            else:
                dense = count * SPARSE >= self.described.player_moves
                going = self.described.step(self.described.found[rng.below(count)])
        memcpy(self.payoffs, self.described.final_payoffs, self.described.players * cython.sizeof(cython.double))
        self.described.undo()
