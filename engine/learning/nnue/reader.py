"""Checks the arrays of a model file from `learn`. Compiled code trusts every index that passes."""

import numpy as np

from engine.learning.archive import Arrays, all_within, array_size, checked_array, checked_label, damaged
from engine.learning.nnue.architecture import Architecture
from engine.learning.nnue.inputs import MOST_INPUTS, WHOLE, InputLayout, Ints
from engine.learning.nnue.model import (
    ORDERINGS,
    SEARCHES,
    WIDTH_UNIT,
    NnueModel,
    SearchSettings,
    weight_shapes,
)

LARGEST_WEIGHT = 1e4
WIDEST_LAYER = 1024
MOST_CELLS = 4096
MOST_VIEWPOINTS = 8


def read(kind: str, game: str, games: int, arrays: Arrays) -> NnueModel:
    (rows, width), (policy_rows, _) = _shape(arrays, "first"), _shape(arrays, "policy")
    outputs = array_size(arrays, "value_bias")
    if width % WIDTH_UNIT or not 0 < width <= WIDEST_LAYER:
        raise damaged(f"the first layer's width must be a multiple of {WIDTH_UNIT}, up to {WIDEST_LAYER:,}")
    shapes = weight_shapes(rows, policy_rows, width, outputs)
    weights = {
        name: checked_array(arrays, name, np.float16, shape).astype(np.float32) for name, shape in shapes.items()
    }
    for name, array in weights.items():
        if not all_within(array, -LARGEST_WEIGHT, LARGEST_WEIGHT):
            raise damaged(f"{name} holds a weight that is not a number, or is beyond {LARGEST_WEIGHT:,.0f}")
    architecture = _architecture(arrays, rows, policy_rows)
    if (architecture.row_count, architecture.policy_row_count) != (rows, policy_rows) or weights["first"][0].any():
        raise damaged("its weights do not fit its rows")
    algorithm, ordering = checked_label(arrays, "algorithm"), checked_label(arrays, "ordering")
    if algorithm not in SEARCHES or ordering not in ORDERINGS or (ordering == "policy" and not policy_rows):
        raise damaged("it names a search that cannot use it")
    settings = SearchSettings(algorithm, ordering, _number(arrays, "margin", 0, 100))
    model = NnueModel(kind, game, games, architecture, weights, settings)
    model.quantised  # noqa: B018  Now, and not on a search's clock.
    return model


def _architecture(arrays: Arrays, rows: int, policy_rows: int) -> Architecture:
    fields = (array_size(arrays, "cell"),)
    layout = InputLayout(
        _indexes(arrays, "cell", fields, 0, MOST_CELLS),
        _indexes(arrays, "bit", fields, WHOLE, 32),
        checked_array(arrays, "low", np.int32, fields),
        _indexes(arrays, "levels", fields, 2, MOST_INPUTS),
    )
    if not 0 < layout.input_count <= 2 * MOST_INPUTS or (np.diff(layout.cell) < 0).any():
        raise damaged("its fields make no sense")
    (views, slots), (symmetries, _) = _shape(arrays, "policy_rows"), _shape(arrays, "input_images")
    if not (0 < views <= MOST_VIEWPOINTS and symmetries):
        raise damaged("its viewpoints or its symmetries make no sense")
    return Architecture(
        layout,
        _indexes(arrays, "rows", (views, layout.input_count + 1), 0, rows),
        _indexes(arrays, "policy_rows", (views, slots), 0, policy_rows),
        _indexes(arrays, "input_images", (symmetries, layout.input_count), 0, layout.input_count),
        _indexes(arrays, "slot_images", (symmetries, slots), 0, slots),
        bool(checked_array(arrays, "is_relative", np.bool_, ())),
        bool(checked_array(arrays, "is_linear", np.bool_, ())),
        _number(arrays, "payoff_scale", 1e-300, 1e300),
    )


def _shape(arrays: Arrays, name: str) -> tuple[int, int]:
    array_size(arrays, name)
    if arrays[name].ndim != 2:
        raise damaged(f"{name} is not a matrix")
    return arrays[name].shape[0], arrays[name].shape[1]


def _indexes(arrays: Arrays, name: str, shape: tuple[int, ...], low: int, limit: int) -> Ints:
    array = checked_array(arrays, name, np.int32, shape)
    if not all_within(array, low, limit - 1):
        raise damaged(f"{name} holds a number outside {low} to {limit - 1:,}")
    return array


def _number(arrays: Arrays, name: str, low: float, high: float) -> float:
    array = checked_array(arrays, name, np.float64, ())
    if not all_within(array, low, high):
        raise damaged(f"its {name} makes no sense")
    return float(array)
