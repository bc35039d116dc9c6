"""The LeafEvaluator interface: how a simulation values the position at which it leaves the tree."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.evaluation import Evaluation
    from engine.games.game import Game
    from engine.games.playout import Playout
    from engine.native import INFINITY, exp, memcpy
    from engine.rng import Random
else:
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.game import Game
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.native import INFINITY, exp, memcpy
    from cython.cimports.engine.rng import Random


@cython.cclass
class LeafEvaluator:
    """Each method is about the position that `game` is in when asked, and leaves it so."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def imagines_game(self) -> bool:
        """Say whether `game` is a learnt model of the game, which shares only the root's moves with the real one."""
        return False

    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        """Write an estimate of each player's payoff in an unfinished game."""

    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        """Write the probability that each move is best. PUCT asks straight after `evaluate`."""
        index: cython.int
        for index in range(count):
            out[index] = 1.0 / count


@cython.final
@cython.cclass
class PlayoutEvaluator(LeafEvaluator):
    """The result of one playout."""

    playout: Playout
    rng: Random

    def __init__(self, playout: Playout, rng: Random) -> None:
        super().__init__(playout.game)
        self.playout, self.rng = playout, rng

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        self.playout.run(self.rng)
        memcpy(payoffs, self.playout.payoffs, cython.sizeof(self.playout.payoffs))


@cython.final
@cython.cclass
class StaticEvaluator(LeafEvaluator):
    """What an evaluation function expects."""

    evaluation: Evaluation

    def __init__(self, evaluation: Evaluation) -> None:
        super().__init__(evaluation.game)
        self.evaluation = evaluation

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        self.evaluation.expected_payoffs(payoffs)


def softmax(logits: cython.p_float, count: cython.int) -> cython.void:
    """Turn logits into probabilities, in place."""
    highest: cython.float = -INFINITY
    total: cython.double = 0
    index: cython.int
    for index in range(count):
        highest = max(highest, logits[index])
    for index in range(count):
        logits[index] = exp(logits[index] - highest)
        total += logits[index]
    for index in range(count):
        logits[index] /= total
