"""A learnt model as a game's evaluation."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.learning.mlp.model import MlpModel

if TYPE_CHECKING:
    from engine.games.evaluation import Evaluation
    from engine.games.features import Features
    from engine.games.game import MAX_PLAYERS
    from engine.learning.mlp.network import Network
else:
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.games.game import MAX_PLAYERS
    from cython.cimports.engine.learning.mlp.network import Network


@cython.final
@cython.cclass
class NetworkEvaluation(Evaluation):
    """Its unit is the payoff."""

    features: Features
    network: Network

    def __init__(self, features: Features, model: MlpModel) -> None:
        super().__init__(features.game, is_native=False)
        self.features, self.network = features, Network(model)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        self.expected_payoffs(payoffs)
        return 0.999 * payoffs[0]  # However sure the network is, a real win is better.

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_payoffs(self, out: cython.p_double) -> cython.void:
        self.network.evaluate(self.features, out)
