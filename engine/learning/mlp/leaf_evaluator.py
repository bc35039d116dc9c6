"""A learnt model as the leaf evaluator of a Monte Carlo tree search."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.learning.mlp.model import MlpModel

if TYPE_CHECKING:
    from engine.games.features import Features
    from engine.games.mcts.leaf_evaluator import LeafEvaluator, softmax
    from engine.learning.mlp.network import Network
else:
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator, softmax
    from cython.cimports.engine.learning.mlp.network import Network


@cython.final
@cython.cclass
class NetworkEvaluator(LeafEvaluator):
    """The value head stands in for a playout, and the policy head, if there is one, gives the priors."""

    features: Features
    network: Network

    def __init__(self, features: Features, model: MlpModel) -> None:
        super().__init__(features.game)
        self.features, self.network = features, Network(model)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        self.network.evaluate(self.features, payoffs)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        index: cython.int
        for index in range(count):
            out[index] = self.network.logit(self.features.slot(moves[index])) if self.network.has_policy else 0
        softmax(out, count)
