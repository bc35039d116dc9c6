"""Reads the numbers and rectangular arrays that callers send as constants and state."""

import itertools
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote
from engine.rules.semantics import EXACT_INTEGERS, LARGEST_CELL, SMALLEST_CELL

MOST_DIMENSIONS = 8


def read_numbers(value: Any) -> NDArray[Any]:
    """Return a number or nested lists as an array: of int64 if all are whole and fit, else of float64."""
    shape: list[int] = []
    cells = [value]
    while cells and isinstance(cells[0], list):
        if len(shape) == MOST_DIMENSIONS:
            raise Invalid(f"An array has at most {MOST_DIMENSIONS} dimensions.")
        for index, row in enumerate(cells):
            if not isinstance(row, list) or len(row) != len(cells[0]):
                expected = f"An array is rectangular: expected a list of {len(cells[0])}"
                raise Invalid(f"{expected}, not {quote(row)}.", *_place(index, shape))
        shape.append(len(cells[0]))
        cells = list(itertools.chain.from_iterable(cells))

    types = set(map(type, cells))
    if not types <= {int, float, bool}:
        index = next(index for index, cell in enumerate(cells) if type(cell) not in (int, float, bool))
        raise Invalid(f"Expected a number, not {quote(cells[index])}.", *_place(index, shape))
    try:
        reals = np.array(cells, dtype=np.float64)
        if not np.isfinite(reals).all():
            raise OverflowError
        if float not in types or ((reals == np.floor(reals)) & (np.abs(reals) < 2.0**63)).all():
            if float in types and np.abs(reals).max() >= EXACT_INTEGERS:
                cells = [int(Decimal(repr(cell))) if type(cell) is float else cell for cell in cells]
            return np.array(cells, dtype=np.int64).reshape(shape)
    except OverflowError:
        raise Invalid("A number is too large: integers have 64 bits.") from None
    for index in np.flatnonzero(np.abs(reals) >= EXACT_INTEGERS).tolist():
        if float(cells[index]) != cells[index]:
            detail = f"{cells[index]} would be rounded: an array with a decimal in it holds floats, exact up to 2**53."
            raise Invalid(detail, *_place(index, shape))
    return reals.reshape(shape)


def read_cells(value: Any) -> NDArray[np.int32]:
    """Like `read_numbers`, for state: integers of 32 bits."""
    array = read_numbers(value)
    wrong = np.flatnonzero((array != np.floor(array)) | (array < SMALLEST_CELL) | (array > LARGEST_CELL))
    if wrong.size:
        detail = f"State holds integers of 32 bits, not {quote(array.flat[wrong[0]].item())}."
        raise Invalid(detail, *_place(int(wrong[0]), list(array.shape)))
    return array.astype(np.int32)


def _place(index: int, shape: list[int]) -> tuple[int, ...]:
    return tuple(int(step) for step in np.unravel_index(index, shape))
