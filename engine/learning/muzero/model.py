"""The model of `muzero`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.algorithm import resolve
from engine.learning.archive import Arrays, all_within, array_size, checked_array, damaged
from engine.learning.mlp import reader
from engine.learning.mlp.encoding import Encoding
from engine.learning.mlp.model import MlpModel

if TYPE_CHECKING:
    from engine.games.features import Features
    from engine.games.mcts.leaf_evaluator import LeafEvaluator

FIRST_WIDTH, STATE_WIDTH, DYNAMICS_WIDTH = 512, 128, 256
LARGEST_UNIT = 8  # Of a state that the dynamics made, so that a long line cannot overflow.


@dataclass(frozen=True, eq=False)
class MuZeroModel(MlpModel):
    """A perceptron whose second layer is the hidden state: its layers are the representation, its heads the prediction.

    The dynamics take a state and a move's slot to the next state, through one layer of their own. One more head reads
    from that state how the turn passed: by 0, 1, … seats, or, as its last output, to the end of the game.
    """

    FORMAT = 2

    @classmethod
    def untrained(
        cls,
        kind: str,
        features: Features,
        encoding: Encoding,
        seed: int,
        widths: tuple[int, int] = (FIRST_WIDTH, STATE_WIDTH),
    ) -> MuZeroModel:
        weights = dict(MlpModel.untrained("self_play", features, encoding, seed, widths).weights)
        random = np.random.default_rng([seed, 1])
        scales = {"dynamics": STATE_WIDTH**-0.5, "action": 0.5, "next": DYNAMICS_WIDTH**-0.5}
        for name, shape in dynamics_shapes(features.slot_count, features.game.players).items():
            weights[name] = random.standard_normal(shape, np.float32) * np.float32(scales.get(name, 0))
        return cls(kind, features.identity(), 0, encoding, weights)

    @property
    def replaces_rules(self) -> bool:
        return True

    def has_sizes_for(self, features: Features) -> bool:
        return super().has_sizes_for(features) and len(self.weights["turn"]) == features.game.players + 1

    def leaf_evaluator(self, features: Features) -> LeafEvaluator:
        evaluator: LeafEvaluator = resolve("engine.learning.muzero.latent_game:LatentEvaluator")(features, self)
        return evaluator


def dynamics_shapes(slots: int, players: int) -> dict[str, tuple[int, ...]]:
    return {
        "dynamics": (STATE_WIDTH, DYNAMICS_WIDTH),
        "action": (slots, DYNAMICS_WIDTH),
        "next": (DYNAMICS_WIDTH, STATE_WIDTH),
        "next_bias": (STATE_WIDTH,),
        "turn": (players + 1, STATE_WIDTH),
        "turn_bias": (players + 1,),
    }


def read(kind: str, game: str, games: int, arrays: Arrays) -> MuZeroModel:
    """Check the arrays of a model file."""
    perceptron = reader.read(kind, game, games, arrays)
    if len(perceptron.weights["second_bias"]) != STATE_WIDTH or not perceptron.has_policy:
        raise damaged(f"a model of muzero has a policy, and a state {STATE_WIDTH} wide")
    weights = dict(perceptron.weights)
    for name, shape in dynamics_shapes(perceptron.slot_count, array_size(arrays, "turn_bias") - 1).items():
        weights[name] = checked_array(arrays, name, np.float32, shape)
        if not all_within(weights[name], -reader.LARGEST_WEIGHT, reader.LARGEST_WEIGHT):
            raise damaged(f"{name} holds a weight that is not a number, or is beyond {reader.LARGEST_WEIGHT:,.0f}")
    return MuZeroModel(kind, game, games, perceptron.encoding, weights)
