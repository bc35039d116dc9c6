"""Long lists of numbers as arrays, checked and copied in one pass. NumPy alone would take `True` for 1."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

LONG_INTEGER = cython.declare(cython.const[cython.int], 20)  # Characters, from which an integer may exceed 64 bits.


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


def reals(
    items: list[Any], minimum: cython.double, maximum: cython.double, gaps: cython.bint = False
) -> NDArray[np.float64] | None:
    """Return None unless every item is a number from `minimum` to `maximum`. With `gaps`, None is read as NaN."""
    array = np.empty(len(items))
    cells: cython.double[::1] = array
    at: cython.Py_ssize_t
    try:
        for at in range(len(items)):
            if type(items[at]) is not float and type(items[at]) is not int:
                if not gaps or items[at] is not None:
                    return None
                cells[at] = np.nan
                continue
            cells[at] = items[at]
            if not minimum <= cells[at] <= maximum:
                return None
    except OverflowError:
        return None
    return array


def has_long_integer(text: bytes) -> bool:
    """Say whether JSON text has a run of `LONG_INTEGER` digits and signs that does not follow a decimal point.

    Each window is scanned backward from its end, so most of the text is skipped.
    """
    letters: cython.p_uchar = text
    size: cython.Py_ssize_t = len(text)
    last: cython.Py_ssize_t = LONG_INTEGER - 1
    while last < size:
        first: cython.Py_ssize_t = last + 1
        while first > 0 and (ord("0") <= letters[first - 1] <= ord("9") or letters[first - 1] == ord("-")):
            first -= 1
        if last - first + 1 < LONG_INTEGER:
            last = first + LONG_INTEGER - 1
        elif first == 0 or letters[first - 1] != ord("."):
            return True
        else:
            while last < size and (ord("0") <= letters[last] <= ord("9") or letters[last] == ord("-")):
                last += 1
            last += LONG_INTEGER
    return False
