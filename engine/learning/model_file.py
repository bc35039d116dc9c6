"""The model file: an archive with four labels, and the arrays of its kind."""

import functools
from pathlib import Path

import numpy as np

from engine.algorithm import resolve
from engine.errors import Invalid
from engine.learning.archive import Arrays, checked_array, checked_label, damaged, pack, unpack
from engine.learning.model import Model

# For each format and kind, the function `(kind, game, games, arrays)` that checks the arrays and returns the model.
READERS = {
    (1, "self_play"): "engine.learning.mlp.reader:read",
    (1, "td_learning"): "engine.learning.mlp.reader:read",
    (2, "value_iteration"): "engine.learning.puzzles.model:read",
    (2, "cfr"): "engine.learning.strategy_model:read",
    (2, "muzero"): "engine.learning.muzero.model:read",
    (2, "learn"): "engine.learning.nnue.reader:read",
}
LATEST_FORMAT = max(version for version, _ in READERS)


def write_model(model: Model) -> bytes:
    return pack(model_arrays(model))


def read_model(file: bytes) -> Model:
    """Check every array, or raise `Invalid`: the file may have come from anywhere."""
    return model_from(unpack(file))


@functools.cache
def read_shipped_model(path: Path) -> Model:
    return read_model(path.read_bytes())


def model_arrays(model: Model) -> Arrays:
    labels = {"format": model.FORMAT, "kind": model.kind, "game": model.game, "games": model.games}
    return {name: np.array(label) for name, label in labels.items()} | model.arrays()


def model_from(arrays: Arrays) -> Model:
    version = int(checked_array(arrays, "format", np.int64, ()))
    if not 1 <= version <= LATEST_FORMAT:
        raise Invalid(f"This model is in format {version}, and this release reads up to format {LATEST_FORMAT}.")
    kind, game = checked_label(arrays, "kind"), checked_label(arrays, "game")
    games = int(checked_array(arrays, "games", np.int64, ()))
    if (version, kind) not in READERS or not 0 <= games < 2**53:
        raise damaged("its kind or its count of games makes no sense")
    model: Model = resolve(READERS[version, kind])(kind, game, games, arrays)
    return model
