"""Checks the arrays of a perceptron's model file."""

import numpy as np

from engine.learning.archive import Arrays, all_within, array_size, checked_array, damaged
from engine.learning.mlp.encoding import MOST_LEVELS, Encoding
from engine.learning.mlp.model import WIDTH_UNIT, MlpModel, Weights, weight_shapes

LARGEST_WEIGHT = 1e4  # No sum in the forward pass can then overflow.
LARGEST_CELL = 2**32
WIDEST_LAYER = 4096


def read(kind: str, game: str, games: int, arrays: Arrays) -> MlpModel:
    encoding = read_encoding(arrays)
    first, second, values, slots = (
        array_size(arrays, f"{layer}_bias") for layer in ("first", "second", "value", "policy")
    )
    if any(width % WIDTH_UNIT or not 0 < width <= WIDEST_LAYER for width in (first, second)):
        raise damaged(f"a hidden layer's width must be a multiple of {WIDTH_UNIT}, up to {WIDEST_LAYER:,}")
    shapes = weight_shapes(encoding.input_count, first, second, values, slots)
    return MlpModel(kind, game, games, encoding, read_weights(arrays, shapes))


def read_encoding(arrays: Arrays) -> Encoding:
    cells = (array_size(arrays, "levels"),)
    low, step, levels = (checked_array(arrays, name, np.int64, cells) for name in ("low", "step", "levels"))
    if not (
        all_within(low, -LARGEST_CELL, LARGEST_CELL)
        and all_within(step, 1, LARGEST_CELL)
        and all_within(levels, 1, MOST_LEVELS)
    ):
        raise damaged("the ranges of its cells make no sense")
    return Encoding(low, step, levels)


def read_weights(arrays: Arrays, shapes: dict[str, tuple[int, ...]]) -> Weights:
    weights = {name: checked_array(arrays, name, np.float32, shape) for name, shape in shapes.items()}
    for name, array in weights.items():
        if not all_within(array, -LARGEST_WEIGHT, LARGEST_WEIGHT):
            raise damaged(f"{name} holds a weight that is not a number, or is beyond {LARGEST_WEIGHT:,.0f}")
    return weights
