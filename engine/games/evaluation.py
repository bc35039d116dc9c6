"""The Evaluation interface: a static estimate of how a game stands."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import Game
    from engine.native import tanh

    DECISIVE: cython.int
    WIN: cython.int
else:
    from cython.cimports.engine.games.game import Game
    from cython.cimports.engine.native import tanh


@cython.cclass
class Evaluation:
    """Scores the position that `game` is in when asked. A score is player 0's advantage, in the evaluation's unit."""

    def __init__(
        self, game: Game, *, unit: str | None = None, margin: float = 0, score_scale: float = 0, is_native: bool = True
    ) -> None:
        self.game = game
        self.unit = unit  # What a score counts, if players know it: "centipawns". Results then have a `score`.
        self.margin = margin  # The futility margin: what a quiet move may gain. Above 0, a search may be selective.
        self.score_scale = score_scale  # The score that is worth a payoff of 0.76. With 0, a score is a payoff.
        self.is_native = is_native  # It counts in the unit of `SearchHints.bounds`, as a network does not.

    def evaluate(self) -> cython.double:
        """Score an unfinished game. Override it as `cpdef`."""
        return 0

    def expected_payoff(self, score: cython.double) -> cython.double:
        """Turn a score into a payoff. The function is increasing and odd."""
        return tanh(score / self.score_scale) if self.score_scale else score

    def expected_payoffs(self, out: cython.p_double) -> cython.void:
        """Write each player's expected payoff in an unfinished game. One score says nothing of unopposed players."""
        opposed: cython.bint = self.game.zero_sum or self.game.players == 1
        payoff: cython.double = self.expected_payoff(self.evaluate()) if opposed else 0
        player: cython.int
        for player in range(self.game.players):
            out[player] = -payoff if player else payoff

    def final_score(self) -> cython.double:
        """Score a finished game that is won on points."""
        return self.game.payoff(0)

    def final_payoff(self, score: float) -> float:
        """Turn a `final_score` into the payoff."""
        return score

    def values_chance_nodes(self) -> bool:
        """Say whether it may be asked with chance to move, so that a search need not look at every outcome first."""
        return False

    def probcut_deviation(self) -> float:
        """Return how far a deep search's score usually lies from a shallow one's, or 0 if that is unpredictable.

        Where it is known, as in a game without captures, the search prunes by ProbCut and orders moves by their scores.
        """
        return 0

    def set_weights(self, weights: dict[str, float]) -> None:
        """Select the linear evaluation, and override some of its named weights. The names have been checked."""


@cython.final
@cython.cclass
class NoEvaluation(Evaluation):
    """Every unfinished position is level."""

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        return 0
