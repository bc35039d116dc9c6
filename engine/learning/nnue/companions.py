"""An `NnueModel` behind the interfaces that searches know."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.learning.nnue.model import NnueModel

if TYPE_CHECKING:
    from engine.games.evaluation import Evaluation
    from engine.games.features import Features
    from engine.games.game import MAX_PLAYERS, OVER
    from engine.games.hints import FOR_QUIESCENCE, SearchHints
    from engine.games.mcts.leaf_evaluator import LeafEvaluator
    from engine.learning.nnue.network import QuantisedNetwork
    from engine.native import INFINITY, exp
else:
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.games.game import MAX_PLAYERS, OVER
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, SearchHints
    from cython.cimports.engine.games.mcts.leaf_evaluator import LeafEvaluator
    from cython.cimports.engine.learning.nnue.network import QuantisedNetwork
    from cython.cimports.engine.native import INFINITY, exp

RANKS_PER_LOGIT = cython.declare(cython.const[cython.double], 300)
RANKS_PER_PAYOFF = cython.declare(cython.const[cython.double], 400_000)  # Of the largest payoff.


@cython.final
@cython.cclass
class NnueEvaluation(Evaluation):
    """Its unit is the payoff in a game that is won on points, and otherwise half the log-odds of winning."""

    network: QuantisedNetwork

    def __init__(self, features: Features, model: NnueModel) -> None:
        architecture = model.architecture
        margin = model.settings.margin * (architecture.payoff_scale if architecture.is_linear else 1)
        super().__init__(features.game, margin=margin, is_native=False)
        self.network = QuantisedNetwork(features, model)

    def values_chance_nodes(self) -> bool:
        return True

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        self.network.forward()
        score = self.network.output(0)
        if self.network.is_linear:
            score = self.network.to_payoff(score)
        return -score if self.network.is_relative and self.network.viewpoint else score

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_payoff(self, score: cython.double) -> cython.double:
        return score if self.network.is_linear else self.network.to_payoff(score)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_payoffs(self, out: cython.p_double) -> cython.void:
        self.network.payoffs(out)


@cython.final
@cython.cclass
class PolicyOrdering(SearchHints):
    """Ranks moves by the policy, from 0 for its favourite downwards."""

    network: QuantisedNetwork

    def __init__(self, features: Features, model: NnueModel) -> None:
        super().__init__(features.game)
        self.network = QuantisedNetwork(features, model)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        if purpose == FOR_QUIESCENCE:
            return 0
        count = self.game.moves(out)
        self.network.refresh()
        highest: cython.int = -400_000
        index: cython.int
        for index in range(count):
            rank: cython.double = RANKS_PER_LOGIT * self.network.logit(out[index])
            ranks[index] = cython.cast(cython.int, max(-400_000.0, min(rank, 400_000.0)))
            highest = max(highest, ranks[index])
        for index in range(count):
            ranks[index] += 500 - highest
        return count


@cython.final
@cython.cclass
class ValueOrdering(SearchHints):
    """Ranks moves by the value of the position that each leads to. It pays where chance makes every node dear."""

    network: QuantisedNetwork

    def __init__(self, features: Features, model: NnueModel) -> None:
        super().__init__(features.game)
        self.network = QuantisedNetwork(features, model)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        if purpose == FOR_QUIESCENCE:
            return 0
        payoffs = cython.declare(cython.double[MAX_PLAYERS])
        mover, count = self.game.player(), self.game.moves(out)
        index: cython.int
        for index in range(count):
            self.game.play(out[index])
            if self.game.player() == OVER:
                payoffs[mover] = self.game.payoff(mover)
            else:
                self.network.payoffs(payoffs)
            self.game.undo()
            ranks[index] = cython.cast(cython.int, RANKS_PER_PAYOFF * payoffs[mover] / self.game.largest_payoff)
        return count


@cython.final
@cython.cclass
class NnueLeafEvaluator(LeafEvaluator):
    network: QuantisedNetwork

    def __init__(self, features: Features, model: NnueModel) -> None:
        super().__init__(features.game)
        self.network = QuantisedNetwork(features, model)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, payoffs: cython.p_double) -> cython.void:
        self.network.payoffs(payoffs)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        highest: cython.float = -INFINITY
        index: cython.int
        for index in range(count):
            out[index] = self.network.logit(moves[index]) if self.network.has_policy else 0
            highest = max(highest, out[index])
        total: cython.double = 0
        for index in range(count):
            out[index] = exp(out[index] - highest)
            total += out[index]
        for index in range(count):
            out[index] /= total
