"""The model of `self_play` and `td_learning`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.algorithm import resolve
from engine.learning.archive import Arrays
from engine.learning.mlp.encoding import Encoding, Floats
from engine.learning.model import Model

if TYPE_CHECKING:
    from engine.games.evaluation import Evaluation
    from engine.games.features import Features
    from engine.games.game import Game
    from engine.games.mcts.leaf_evaluator import LeafEvaluator

Weights = dict[str, Floats]

WIDTH_UNIT = 64  # The forward pass needs layers whose widths are multiples of this.
FIRST_WIDTH, SECOND_WIDTH = 256, 64
MOST_FIRST_LAYER_WEIGHTS = 1 << 18


@dataclass(frozen=True, eq=False)
class MlpModel(Model):
    """Two hidden layers of rectified units, then a value head and perhaps a policy head.

    The value head gives each player's expected payoff, starting with the player whose view the cells take; a zero-sum
    game needs only that one. The policy head gives a logit for each slot.
    """

    FORMAT = 1

    encoding: Encoding
    weights: Weights

    @classmethod
    def untrained(cls, kind: str, features: Features, encoding: Encoding, seed: int) -> MlpModel:
        affordable = MOST_FIRST_LAYER_WEIGHTS // encoding.input_count // WIDTH_UNIT * WIDTH_UNIT
        first = min(FIRST_WIDTH, max(WIDTH_UNIT, affordable))
        slots = features.slot_count if kind == "self_play" else 0
        shapes = weight_shapes(encoding.input_count, first, SECOND_WIDTH, value_count(features.game), slots)
        weights = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
        # He et al. (2015), for the inputs that are set at one time. The heads start at zero.
        random = np.random.default_rng(seed)
        for name, inputs_set in ("first", len(encoding.levels)), ("second", first):
            weights[name] += random.standard_normal(shapes[name], np.float32) * np.float32((2 / inputs_set) ** 0.5)
        return cls(kind, features.identity(), 0, encoding, weights)

    @property
    def slot_count(self) -> int:
        return len(self.weights["policy"])

    @property
    def parameter_count(self) -> int:
        return sum(array.size for array in self.weights.values())

    @property
    def nbytes(self) -> int:
        return 4 * (self.parameter_count + self.weights["first"].size)

    @cached_property
    def first_layer_table(self) -> Floats:
        return self.encoding.fold(self.weights["first"])

    @property
    def has_policy(self) -> bool:
        return self.slot_count > 0

    def arrays(self) -> Arrays:
        return {"low": self.encoding.low, "step": self.encoding.step, "levels": self.encoding.levels} | self.weights

    def has_sizes_for(self, features: Features) -> bool:
        sizes = len(self.encoding.levels) - 1, len(self.weights["value"]), self.slot_count or features.slot_count
        return sizes == (features.cell_count, value_count(features.game), features.slot_count)

    def evaluation(self, features: Features) -> Evaluation:
        evaluation: Evaluation = resolve("engine.learning.mlp.evaluation:NetworkEvaluation")(features, self)
        return evaluation

    def leaf_evaluator(self, features: Features) -> LeafEvaluator:
        evaluator: LeafEvaluator = resolve("engine.learning.mlp.leaf_evaluator:NetworkEvaluator")(features, self)
        return evaluator


def value_count(game: Game) -> int:
    return 1 if game.zero_sum else int(game.players)


def weight_shapes(inputs: int, first: int, second: int, values: int, slots: int) -> dict[str, tuple[int, ...]]:
    """Each matrix is laid out as the forward pass reads it: hidden layers by input, heads by output."""
    return {
        "first": (inputs, first),
        "first_bias": (first,),
        "second": (first, second),
        "second_bias": (second,),
        "value": (values, second),
        "value_bias": (values,),
        "policy": (slots, second),
        "policy_bias": (slots,),
    }
