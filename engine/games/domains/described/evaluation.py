"""A described game's own `evaluate`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.evaluation import Evaluation
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.evaluation import Evaluation


@cython.final
@cython.cclass
class DescribedEvaluation(Evaluation):
    described: DescribedGame

    def __init__(self, game: DescribedGame) -> None:
        super().__init__(game)
        self.described = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        score: cython.double = 0
        self.described.run(self.described.evaluate, cython.address(score), 0)
        return max(-1.0, min(1.0, score))
