"""Reads the numbers and arrays that callers send as constants and state."""

import bisect
import itertools
import math
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote
from engine.rules.semantics import EXACT_INTEGERS, LARGEST_CELL, SMALLEST_CELL

MOST_DIMENSIONS = 8
MOST_PADDED_CELLS = 1 << 22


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


def read_ragged(value: Any) -> tuple[NDArray[Any], list[NDArray[np.int64] | None]]:
    """Like `read_numbers`, where rows may differ in length. They are padded, and `Variable.lengths` is returned too."""
    levels: list[list[int]] = []  # The length of each list at each depth.
    items = [value]
    while items and isinstance(items[0], list) and len(levels) <= MOST_DIMENSIONS:
        if not all(isinstance(item, list) for item in items):
            index = next(index for index, item in enumerate(items) if not isinstance(item, list))
            raise Invalid(f"Expected a list, not {quote(items[index])}.", *_ragged_place(index, levels))
        levels.append(list(map(len, items)))
        items = list(itertools.chain.from_iterable(items))
    if len(levels) > MOST_DIMENSIONS or all(min(level) == max(level) for level in levels):
        return read_numbers(value), []

    shape = tuple(map(max, levels))
    if math.prod(side or 1 for side in shape) > MOST_PADDED_CELLS:
        raise Invalid(f"With each row as long as the longest, a ragged array may have {MOST_PADDED_CELLS:,} cells.")
    try:
        cells = read_numbers(items)
    except Invalid as error:
        place, detail = error.findings[0]
        raise Invalid(detail, *(_ragged_place(int(place[0]), levels) if place else ())) from None
    present = np.array(True)
    lengths: list[NDArray[np.int64] | None] = []
    for level, side in zip(levels, shape, strict=True):
        table = np.zeros(present.shape, np.int64)
        table[present] = level
        lengths.append(table if min(level) < side else None)
        present = np.arange(side) < table[..., None]
    padded = np.full(shape, cells[0] if cells.size else 0, cells.dtype)  # A real cell, so that the range stays tight.
    padded[present] = cells
    return padded, lengths


def _ragged_place(index: int, levels: list[list[int]]) -> list[int]:
    place = []
    for level in reversed(levels):
        starts = [0, *itertools.accumulate(level)]
        parent = bisect.bisect(starts, index) - 1
        place.append(index - starts[parent])
        index = parent
    return place[::-1]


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
