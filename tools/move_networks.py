"""Fits a move network to the choices of a search, by the cross-entropy of its softmax."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.games.domains.move_network import ONE, WIDTH, MoveWeights
from engine.learning.mlp.encoding import Floats
from engine.learning.mlp.model import Weights
from engine.learning.training.adam import Adam

Indices = NDArray[np.int32]


class Choice(NamedTuple):
    """One position, as a `FeatureRecorder` saw it."""

    contexts: list[bytes]  # One for all its moves, or one for each.
    moves: list[bytes]
    shares: list[float]  # Of the search's favour.


@dataclass(frozen=True)
class FeatureLists:
    features: NDArray[np.int16]
    starts: Indices

    @classmethod
    def of(cls, lists: list[bytes]) -> "FeatureLists":
        return cls(np.frombuffer(b"".join(lists), np.int16), np.cumsum([0, *map(len, lists)], dtype=np.int32) // 2)

    def matrix(self, columns: Indices) -> Any:
        """Return a sparse row for each list. `columns` has the place of each feature."""
        rows = np.ones(len(self.features), np.float32), columns[self.features], self.starts
        return sparse.csr_array(rows, shape=(len(self.starts) - 1, len(columns)))


@dataclass(frozen=True)
class Choices:
    contexts: FeatureLists
    moves: FeatureLists
    move_counts: Indices
    shares: Floats

    @classmethod
    def of(cls, choices: Sequence[Choice]) -> "Choices":
        contexts = FeatureLists.of([context for choice in choices for context in choice.contexts])
        moves = FeatureLists.of([move for choice in choices for move in choice.moves])
        counts = np.array([len(choice.moves) for choice in choices], np.int32)
        return cls(contexts, moves, counts, np.array([share for each in choices for share in each.shares], np.float32))


def batches(choices: list[Choice], size: int, random: np.random.Generator) -> list[Choices]:
    parts = np.array_split(random.permutation(len(choices)), max(1, len(choices) // size))
    return [Choices.of([choices[index] for index in part]) for part in parts]


def softmax(logits: Floats, counts: Indices) -> Floats:
    """Turn each position's logits into probabilities. `counts` says how many moves each has."""
    starts = np.cumsum(counts) - counts
    odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), counts))
    return np.asarray(odds / np.repeat(np.add.reduceat(odds, starts), counts))


def first_weights(context_features: int, move_features: int, random: np.random.Generator) -> Weights:
    return {
        "inputs": 0.015 + 0.04 * random.standard_normal((context_features, WIDTH), np.float32),
        "readouts": 0.02 * random.standard_normal((move_features, WIDTH), np.float32),
    }


def loss_and_gradients(weights: Weights, batch: Choices, image: Indices | None = None) -> tuple[float, Weights]:
    """`image` renames the features of the contexts, as a symmetry of the board does."""
    contexts = batch.contexts.matrix(np.arange(len(weights["inputs"]), dtype=np.int32) if image is None else image)
    moves = batch.moves.matrix(np.arange(len(weights["readouts"]), dtype=np.int32))
    units, readouts = np.maximum(contexts @ weights["inputs"], 0), moves @ weights["readouts"]
    sharing = batch.move_counts if len(units) < len(readouts) else np.ones(len(units), np.int32)
    seen = np.repeat(units, sharing, axis=0)
    policy = softmax(np.einsum("mu,mu->m", seen, readouts), batch.move_counts)

    slopes = (policy - batch.shares) / len(batch.move_counts)
    by_context = sparse.csr_array((slopes, np.arange(len(slopes)), np.append(0, np.cumsum(sharing))))
    gradients = {
        "inputs": contexts.T @ ((by_context @ readouts) * (units > 0)),
        "readouts": moves.T @ (slopes[:, None] * seen),
    }
    return float(-batch.shares @ np.log(policy + 1e-12)) / len(batch.move_counts), gradients


def fit(
    weights: Weights,
    data: list[Choices],
    random: np.random.Generator,
    *,
    epochs: int,
    rate: float,
    decay: float,
    images: Sequence[Indices | None] = (None,),
) -> Weights:
    order = np.concatenate([random.permutation(len(data)) for _ in range(epochs)])
    optimiser = Adam(weights)
    for step, index in enumerate(order):
        _, gradients = loss_and_gradients(optimiser.weights, data[index], images[step % len(images)])
        for name, gradient in gradients.items():
            gradient += decay * optimiser.weights[name]
        optimiser.step(gradients, rate * min(step / 50, 1 - step / len(order)))
    return optimiser.weights


def quantised(weights: Weights) -> MoveWeights:
    return MoveWeights(**{name: np.rint(ONE * array).astype(np.int16) for name, array in weights.items()})


def save(weights: MoveWeights, path: Path) -> None:
    np.savez_compressed(path, inputs=weights.inputs, readouts=weights.readouts)
