"""The model that `learn` makes: its weights, their quantised form, and the search that plays best with it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.algorithm import resolve
from engine.learning.archive import Arrays
from engine.learning.mlp.model import Weights, value_count
from engine.learning.model import Model
from engine.learning.nnue.architecture import Architecture

if TYPE_CHECKING:
    from engine.games.evaluation import Evaluation
    from engine.games.features import Features
    from engine.games.game import Game
    from engine.games.hints import SearchHints
    from engine.games.mcts.leaf_evaluator import LeafEvaluator

SECOND_WIDTH = 32  # As in kernels.h.
WIDTH_UNIT = 128
LARGEST_SHORT = 32_767
SEARCHES = ("progressive_deepening", "expectiminimax", "puct")
ORDERINGS = ("game", "policy", "value")


@dataclass(frozen=True)
class SearchSettings:
    algorithm: str  # One of SEARCHES: what `auto` stands for.
    ordering: str = "game"  # One of ORDERINGS: what orders the moves of a depth-first search.
    margin: float = 0  # In units of the network's output. Above 0, a depth-first search is selective.


@dataclass(frozen=True, eq=False)
class NnueModel(Model):
    """A wide first layer that is updated move by move, a narrow second one, and a value for each player.

    Units are rectified. The policy reads the first layer, so ordering moves does not need the second.
    Nasu (2018), "Efficiently updatable neural-network-based evaluation functions for computer shogi".
    """

    architecture: Architecture
    weights: Weights
    settings: SearchSettings

    @property
    def search(self) -> str:
        return self.settings.algorithm

    @property
    def width(self) -> int:
        return int(self.weights["first"].shape[1])

    @property
    def has_policy(self) -> bool:
        return len(self.weights["policy"]) > 0

    @property
    def parameter_count(self) -> int:
        return sum(array.size for array in self.weights.values())

    @cached_property
    def nbytes(self) -> int:
        return 3 * super().nbytes  # The file's half floats, as floats and quantised.

    @cached_property
    def quantised(self) -> Arrays:
        """Each unit is scaled as far as its sum cannot overflow in any position: 16 bits first, then 32."""
        first, rows, layout = self.weights["first"], self.architecture.rows, self.architecture.layout
        sizes, starts = np.abs(first), [*layout.first_input, layout.input_count]
        bounds = np.max([np.maximum.reduceat(sizes[view], starts).sum(axis=0) for view in rows], axis=0)
        scales = (LARGEST_SHORT - len(starts)) / np.maximum(bounds, 1e-3)
        second, second_scales = _quantise(self.weights["second"] / scales)
        policy, policy_scales = _quantise(self.weights["policy"] / scales)
        return {
            "first": aligned(np.rint(first * scales).astype(np.int16)),
            "second": aligned(second.reshape(SECOND_WIDTH, -1, 2).transpose(1, 0, 2).reshape(-1, 2 * SECOND_WIDTH)),
            "second_scales": second_scales,
            "policy": aligned(policy),
            "policy_scales": policy_scales,
        }

    def arrays(self) -> Arrays:
        architecture = self.architecture
        fields = {name: getattr(architecture.layout, name) for name in ("cell", "bit", "low", "levels")}
        shape = {name: np.array(value) for name, value in vars(architecture).items() if name != "layout"}
        shape["payoff_scale"] = np.array(architecture.payoff_scale, np.float64)
        settings = {name: np.array(value) for name, value in vars(self.settings).items()}
        settings["margin"] = np.array(self.settings.margin, np.float64)
        return fields | shape | settings | {name: array.astype(np.float16) for name, array in self.weights.items()}

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"search": self.search}

    def has_sizes_for(self, features: Features) -> bool:
        architecture, game = self.architecture, features.game
        sizes = architecture.layout.cell[-1] + 1, len(architecture.rows), len(self.weights["value"])
        has_slots = architecture.policy_rows.shape[1] in (0, features.slot_count)
        has_unit = architecture.is_linear == game.won_on_points
        return has_slots and has_unit and sizes == (features.cell_count, game.players, value_count(game))

    def evaluation(self, features: Features) -> Evaluation:
        evaluation: Evaluation = resolve("engine.learning.nnue.companions:NnueEvaluation")(features, self)
        return evaluation

    def hints(self, features: Features) -> SearchHints | None:
        names = {"policy": "PolicyOrdering", "value": "ValueOrdering"}
        if self.settings.ordering not in names:
            return None
        hints: SearchHints = resolve(f"engine.learning.nnue.companions:{names[self.settings.ordering]}")(features, self)
        return hints

    def leaf_evaluator(self, features: Features) -> LeafEvaluator:
        evaluator: LeafEvaluator = resolve("engine.learning.nnue.companions:NnueLeafEvaluator")(features, self)
        return evaluator


def weight_shapes(rows: int, policy_rows: int, width: int, outputs: int) -> dict[str, tuple[int, ...]]:
    return {
        "first": (rows, width),
        "second": (SECOND_WIDTH, width),
        "second_bias": (SECOND_WIDTH,),
        "value": (outputs, SECOND_WIDTH),
        "value_bias": (outputs,),
        "policy": (policy_rows, width),
    }


def blank_weights(architecture: Architecture, width: int, game: Game) -> Weights:
    shapes = weight_shapes(architecture.row_count, architecture.policy_row_count, width, value_count(game))
    return {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """Return a copy that begins on a cache line, so that no vector load straddles two."""
    room = np.empty(array.nbytes + 64, np.uint8)
    start = -room.ctypes.data % 64
    copy = room[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def _quantise(rows: NDArray[np.float32]) -> tuple[NDArray[np.int16], NDArray[np.float32]]:
    """Return integer rows whose products with any 16-bit units fit in 32 bits, and what one step of each is worth."""
    sizes = np.abs(rows)
    steps = np.maximum(sizes.sum(axis=1) / (2 * LARGEST_SHORT - rows.shape[1]), sizes.max(axis=1) / LARGEST_SHORT)
    steps = np.maximum(steps, 1e-30).astype(np.float32)
    return np.rint(rows / steps[:, None]).astype(np.int16), steps
