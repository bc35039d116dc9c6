"""The model of `muzero`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.algorithm import resolve
from engine.learning.archive import Arrays, array_size, damaged
from engine.learning.mlp import reader
from engine.learning.mlp.encoding import Encoding, Floats
from engine.learning.mlp.model import MlpModel, value_count, weight_shapes

if TYPE_CHECKING:
    from engine.games.features import Features
    from engine.games.mcts.leaf_evaluator import LeafEvaluator

STATE_WIDTH, DYNAMICS_WIDTH = 128, 256  # As in latent_game.pxd.
FIRST_WIDTH, SECOND_WIDTH = 256, 64
LARGEST_UNIT = 64  # Of a state that the dynamics made, either way, so that a long line cannot overflow.


@dataclass(frozen=True, eq=False)
class MuZeroModel(MlpModel):
    """The representation is linear, and the prediction is a perceptron that reads the state.

    A move changes a linear state by little more than one row of weights, which dynamics can learn almost exactly. From
    a state behind hidden layers they would have to work the position out again, and a search gains nothing by them.

    One more head reads how the turn passed: by 0, 1, … seats, or, as its last output, to the end of the game.
    """

    FORMAT = 2

    @classmethod
    def untrained(cls, kind: str, features: Features, encoding: Encoding, seed: int) -> MuZeroModel:
        random, game = np.random.default_rng(seed), features.game
        spreads = {  # The heads start at zero.
            "representation": len(encoding.levels) ** -0.5,
            "first": (2 / STATE_WIDTH) ** 0.5,
            "second": (2 / FIRST_WIDTH) ** 0.5,
            "dynamics": STATE_WIDTH**-0.5,
            "action": 0.5,
            "next": 0.01,
        }
        weights = {
            name: random.standard_normal(shape, np.float32) * np.float32(spreads.get(name, 0))
            for name, shape in shapes(encoding, value_count(game), features.slot_count, game.players).items()
        }
        return cls(kind, features.identity(), 0, encoding, weights)

    @property
    def replaces_rules(self) -> bool:
        return True

    @cached_property
    def state_table(self) -> Floats:
        return self.encoding.fold(self.weights["representation"])

    @cached_property
    def first_layer_table(self) -> Floats:
        """For a real position, the representation and the first layer are one."""
        return self.state_table @ self.weights["first"]

    @property
    def nbytes(self) -> int:
        return 4 * (self.parameter_count + self.encoding.level_count * (STATE_WIDTH + FIRST_WIDTH))

    def has_sizes_for(self, features: Features) -> bool:
        return super().has_sizes_for(features) and len(self.weights["turn"]) == features.game.players + 1

    def leaf_evaluator(self, features: Features) -> LeafEvaluator:
        evaluator: LeafEvaluator = resolve("engine.learning.muzero.latent_game:LatentEvaluator")(features, self)
        return evaluator


def shapes(encoding: Encoding, values: int, slots: int, players: int) -> dict[str, tuple[int, ...]]:
    return weight_shapes(STATE_WIDTH, FIRST_WIDTH, SECOND_WIDTH, values, slots) | {
        "representation": (encoding.input_count, STATE_WIDTH),
        "dynamics": (STATE_WIDTH, DYNAMICS_WIDTH),
        "action": (slots, DYNAMICS_WIDTH),
        "next": (DYNAMICS_WIDTH, STATE_WIDTH),
        "skip": (STATE_WIDTH, STATE_WIDTH),
        "next_bias": (STATE_WIDTH,),
        "turn": (players + 1, SECOND_WIDTH),
        "turn_bias": (players + 1,),
    }


def read(kind: str, game: str, games: int, arrays: Arrays) -> MuZeroModel:
    """Check the arrays of a model file."""
    encoding = reader.read_encoding(arrays)
    values, slots, turns = (array_size(arrays, f"{head}_bias") for head in ("value", "policy", "turn"))
    if not slots:
        raise damaged("a model of muzero has a policy")
    return MuZeroModel(
        kind, game, games, encoding, reader.read_weights(arrays, shapes(encoding, values, slots, turns - 1))
    )
