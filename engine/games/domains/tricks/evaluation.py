"""Estimates the lead in tricks by playing the hands out greedily."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.tricks.game import Tricks
    from engine.games.domains.tricks.ordering import margin_after_play
    from engine.games.evaluation import Evaluation
else:
    from cython.cimports.engine.games.domains.tricks.game import Tricks
    from cython.cimports.engine.games.domains.tricks.ordering import margin_after_play
    from cython.cimports.engine.games.evaluation import Evaluation


@cython.final
@cython.cclass
class TricksEvaluation(Evaluation):
    tricks: Tricks

    def __init__(self, game: Tricks) -> None:
        super().__init__(game, unit="tricks")
        self.tricks = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        return margin_after_play(self.tricks.now, None)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_payoff(self, score: cython.double) -> cython.double:
        return self.tricks.payoff_of(score)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def final_score(self) -> cython.double:
        return self.tricks.now.margin

    def final_payoff(self, score: float) -> float:
        return float(self.expected_payoff(score))
