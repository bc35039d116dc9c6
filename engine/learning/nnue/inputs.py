"""How a position's cells become the network's inputs, with no knowledge of what the cells mean."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.games.features import CellArray

Ints = NDArray[np.int32]

WHOLE = -1  # As a field's `bit`: the field is the whole cell.
MOST_CATEGORIES = 32  # A cell with more levels is a count, whose neighbouring levels are alike.
MOST_COUNT_LEVELS = 1024
MOST_INPUTS = 30_000
COUNT_HEADROOM = 4  # Good play reaches counts that random play never does.


@dataclass(frozen=True, eq=False)
class InputLayout:
    """A field is a cell, or one bit of a cell, and is at one of its `levels`. Each level of each field is an input.

    A whole cell is at level `value - low`, clipped. Fields are in the order of their cells.
    """

    cell: Ints
    bit: Ints
    low: Ints
    levels: Ints

    @classmethod
    def fit(cls, cells: Ints, arrays: list[CellArray]) -> "InputLayout":
        """Cover `cells`, whose rows are positions in the order of play. The cells of one array get the same levels."""
        most_levels = MOST_INPUTS // cells.shape[1]
        fields = []
        for first, shape in arrays:
            size = math.prod(shape)
            ranges = _ranges(cells[:, first : first + size], max(most_levels, MOST_INPUTS // 4 // len(arrays) // size))
            fields += [(cell, *each) for cell in range(first, first + size) for each in ranges]
        return cls(*(np.array(column, np.int32) for column in zip(*fields, strict=True)))

    @cached_property
    def first_input(self) -> Ints:
        return (np.cumsum(self.levels) - self.levels).astype(np.int32)

    @cached_property
    def input_count(self) -> int:
        return int(self.levels.sum())

    @cached_property
    def field_of_input(self) -> Ints:
        return np.repeat(np.arange(len(self.cell), dtype=np.int32), self.levels)

    @cached_property
    def table(self) -> Ints:
        """The fields as compiled code reads them."""
        return np.column_stack([self.cell, self.bit, self.low, self.levels, self.first_input])

    @cached_property
    def first_field(self) -> Ints:
        """Where the fields of each cell begin, and last where they all end."""
        return np.searchsorted(self.cell, np.arange(self.cell[-1] + 2)).astype(np.int32)

    def levels_of(self, cells: Ints) -> Ints:
        """Turn rows of cells into rows of levels."""
        values = cells[:, self.cell].astype(np.int64)
        levels = np.where(self.bit == WHOLE, values - self.low, values >> np.maximum(self.bit, 0) & 1)
        clipped: Ints = np.clip(levels, 0, self.levels - 1).astype(np.int32)
        return clipped


def _ranges(values: Ints, most_levels: int) -> list[tuple[int, int, int]]:
    """Return the bit, the low and the levels of each field that a cell of this array has."""
    low, high = int(values.min()), int(values.max())
    span = high - low + 1
    if span > min(most_levels, MOST_COUNT_LEVELS) or (span > MOST_CATEGORIES and low >= 0 and _is_bit_set(values)):
        top = 32 if low < 0 else min(31, high.bit_length() + 2)
        return [(bit, 0, 2) for bit in range(max(0, top - most_levels // 2), top)]
    if span > MOST_CATEGORIES // 2:
        levels = min(COUNT_HEADROOM * span, MOST_COUNT_LEVELS, most_levels)
        return [(WHOLE, max(-(2**31), low - (levels - span) // 2) if low < -1 else low, levels)]
    # Small numbers from zero up may be counts too: checkers on a point, goals scored.
    levels = min(most_levels, max(16, 2 * span)) if low >= 0 and span > 3 else max(2, span)
    return [(WHOLE, low, levels)]


def _is_bit_set(values: Ints) -> bool:
    """Say whether moves set or clear bits of these cells, rather than add to them."""
    before, after = values[:-1], values[1:]
    changed = (before != after) & (before != 0) & (after != 0)
    common = (before & after)[changed]
    return bool(changed.any() and ((common == before[changed]) | (common == after[changed])).mean() > 0.8)
