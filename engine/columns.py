"""Long lists of numbers as arrays, checked and copied in one pass. NumPy alone would take `True` for 1."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray


def integers(items: list[Any]) -> NDArray[np.int64] | None:
    """Return None unless every item is an `int` of at most 64 bits."""
    array = np.empty(len(items), np.int64)
    cells: cython.longlong[::1] = array
    at: cython.Py_ssize_t
    try:
        for at in range(len(items)):
            if type(items[at]) is not int:
                return None
            cells[at] = items[at]
    except OverflowError:
        return None
    return array


def reals(items: list[Any], least: cython.double, most: cython.double) -> NDArray[np.float64] | None:
    """Return None unless every item is an `int` or a `float` from `least` to `most`."""
    array = np.empty(len(items))
    cells: cython.double[::1] = array
    at: cython.Py_ssize_t
    try:
        for at in range(len(items)):
            if type(items[at]) is not float and type(items[at]) is not int:
                return None
            cells[at] = items[at]
            if not least <= cells[at] <= most:
                return None
    except OverflowError:
        return None
    return array
