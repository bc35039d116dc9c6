"""A model as bytes: an uncompressed NumPy `.npz` archive of plain arrays, never a pickle."""

import io
import math
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid
from engine.learning.encoding import MOST_LEVELS, Encoding
from engine.learning.model import FORMAT, KINDS, WIDTH_UNIT, Model, weight_shapes

Arrays = dict[str, NDArray[Any]]

LARGEST_WEIGHT = 1e4  # No sum in the forward pass can then overflow.
LARGEST_CELL = 2**32
WIDEST_LAYER = 4096
MOST_ARRAYS = 64


def write_model(model: Model) -> bytes:
    return pack(model_arrays(model))


def read_model(file: bytes) -> Model:
    """Check every array, or raise `Invalid`: the file may have come from anywhere."""
    return model_from(unpack(file))


def model_arrays(model: Model) -> Arrays:
    labels = {"format": FORMAT, "kind": model.kind, "game": model.game, "games": model.games}
    encoding = {"low": model.encoding.low, "step": model.encoding.step, "levels": model.encoding.levels}
    return {name: np.array(label) for name, label in labels.items()} | encoding | model.weights


def model_from(arrays: Arrays) -> Model:
    version = int(_array(arrays, "format", np.int64, ()))
    if version != FORMAT:
        raise Invalid(f"This model is in format {version}, and this release reads format {FORMAT}.")
    kind, game, games = _label(arrays, "kind"), _label(arrays, "game"), int(_array(arrays, "games", np.int64, ()))
    if kind not in KINDS or not 0 <= games < 2**53:
        raise _damaged("its kind or its count of games makes no sense")

    cells = (_length(arrays, "levels"),)
    low, step, levels = (_array(arrays, name, np.int64, cells) for name in ("low", "step", "levels"))
    if not (
        _within(low, -LARGEST_CELL, LARGEST_CELL) and _within(step, 1, LARGEST_CELL) and _within(levels, 1, MOST_LEVELS)
    ):
        raise _damaged("the ranges of its cells make no sense")
    encoding = Encoding(low, step, levels)

    first, second, values, slots = (
        _length(arrays, f"{layer}_bias") for layer in ("first", "second", "value", "policy")
    )
    if any(width % WIDTH_UNIT or not 0 < width <= WIDEST_LAYER for width in (first, second)):
        raise _damaged(f"a hidden layer's width must be a multiple of {WIDTH_UNIT}, up to {WIDEST_LAYER:,}")
    shapes = weight_shapes(encoding.input_count, first, second, values, slots)
    weights = {name: _array(arrays, name, np.float32, shape) for name, shape in shapes.items()}
    for name, array in weights.items():
        if not _within(array, -LARGEST_WEIGHT, LARGEST_WEIGHT):
            raise _damaged(f"{name} holds a weight that is not a number, or is beyond {LARGEST_WEIGHT:,.0f}")
    return Model(kind, game, games, encoding, weights)


def pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Like `numpy.savez`, but sure to hold no date: the same model must have the same bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def unpack(file: bytes) -> Arrays:
    """Like `numpy.load`, but it never takes more memory than the file does, whatever the headers claim."""
    try:
        with zipfile.ZipFile(io.BytesIO(file)) as archive:
            members = archive.infolist()
            if any(member.compress_type != zipfile.ZIP_STORED for member in members):
                raise Invalid("A model file must not be compressed: write it with numpy.savez.")
            if len(members) > MOST_ARRAYS or sum(member.compress_size for member in members) > len(file):
                raise _damaged("it lists more than it can hold")
            return {member.filename.removesuffix(".npy"): _unpack_array(archive.read(member)) for member in members}
    except Invalid:
        raise
    except Exception as error:  # zipfile and NumPy's header parser raise a dozen kinds on damaged bytes.
        raise _damaged(f"it is not a whole .npz archive of plain arrays ({str(error)[:100]})") from None


def _unpack_array(content: bytes) -> NDArray[Any]:
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    array = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return array.reshape(shape, order="F" if by_column else "C").copy(order="C")


def _array(arrays: Arrays, name: str, dtype: type[np.generic], shape: tuple[int, ...]) -> NDArray[Any]:
    array = _present(arrays, name)
    if array.dtype != dtype or array.shape != shape:
        raise _damaged(f"{name} is {array.dtype} of shape {array.shape}, not {np.dtype(dtype)} of shape {shape}")
    return array


def _label(arrays: Arrays, name: str) -> str:
    array = _present(arrays, name)
    if array.dtype.kind == "U" and array.shape == () and array.nbytes <= 4096:
        label = array.tobytes().decode("utf-32-le", errors="replace").rstrip("\0")
        if label.isprintable():
            return label
    raise _damaged(f"{name} is not a short text")


def _length(arrays: Arrays, name: str) -> int:
    return _present(arrays, name).size


def _present(arrays: Arrays, name: str) -> NDArray[Any]:
    if name not in arrays:
        raise _damaged(f"it has no array named {name}")
    return arrays[name]


def _within(array: NDArray[Any], low: float, high: float) -> bool:
    return bool(((array >= low) & (array <= high)).all())


def _damaged(reason: str) -> Invalid:
    return Invalid(f"This is not a model file, or it is damaged: {reason}.")
