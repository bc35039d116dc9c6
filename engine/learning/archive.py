"""Named arrays as bytes: an uncompressed NumPy `.npz` archive, never a pickle. Reading trusts nothing in the file."""

import io
import math
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid

Arrays = dict[str, NDArray[Any]]

MOST_ARRAYS = 64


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
                raise damaged("it lists more than it can hold")
            return {member.filename.removesuffix(".npy"): _unpack_array(archive.read(member)) for member in members}
    except Invalid:
        raise
    except Exception as error:  # zipfile and NumPy's header parser raise a dozen kinds on damaged bytes.
        raise damaged(f"it is not a whole .npz archive of plain arrays ({str(error)[:100]})") from None


def _unpack_array(content: bytes) -> NDArray[Any]:
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    array = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return array.reshape(shape, order="F" if by_column else "C").copy(order="C")


def checked_array(arrays: Arrays, name: str, dtype: type[np.generic], shape: tuple[int, ...]) -> NDArray[Any]:
    array = _present(arrays, name)
    if array.dtype != dtype or array.shape != shape:
        raise damaged(f"{name} is {array.dtype} of shape {array.shape}, not {np.dtype(dtype)} of shape {shape}")
    return array


def checked_label(arrays: Arrays, name: str) -> str:
    array = _present(arrays, name)
    if array.dtype.kind == "U" and array.shape == () and array.nbytes <= 4096:
        label = array.tobytes().decode("utf-32-le", errors="replace").rstrip("\0")
        if label.isprintable():
            return label
    raise damaged(f"{name} is not a short text")


def array_size(arrays: Arrays, name: str) -> int:
    return _present(arrays, name).size


def _present(arrays: Arrays, name: str) -> NDArray[Any]:
    if name not in arrays:
        raise damaged(f"it has no array named {name}")
    return arrays[name]


def all_within(array: NDArray[Any], low: float, high: float) -> bool:
    return bool(((array >= low) & (array <= high)).all())


def damaged(reason: str) -> Invalid:
    return Invalid(f"This is not a model file, or it is damaged: {reason}.")
