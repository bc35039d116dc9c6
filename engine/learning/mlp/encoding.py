"""How a position's cells become a network's inputs, with no knowledge of what the cells mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

MOST_LEVELS = 16
MOST_INPUTS = 16_384
FEWEST_LEVELS_OF_A_COUNT = 4


@dataclass(frozen=True)
class Encoding:
    """Cell `c` is at level `(value - low[c]) // step[c]`, clipped to its `levels[c]` levels.

    Each level has a one-hot input, which suits a cell that names a piece. A cell with many levels may be a count
    instead, so it also has a scalar input in proportion to its level: what is learnt of 5 then says something of 6.
    """

    low: Integers
    step: Integers
    levels: Integers

    @classmethod
    def fit(cls, samples: NDArray[np.int32], players: int) -> "Encoding":
        """Cover the values in `samples`: a row for each position, its last cell being the player whose view it is."""
        low, high = samples.min(axis=0).astype(np.int64), samples.max(axis=0).astype(np.int64)
        most_levels = max(2, min(MOST_LEVELS, MOST_INPUTS // len(low)))
        if high[:-1].max() - low[:-1].min() < most_levels:
            # On a board, a piece that was seen on one square may yet come to any other.
            low[:-1], high[:-1] = low[:-1].min(), high[:-1].max()
        step = (high - low) // most_levels + 1
        low[-1], high[-1], step[-1] = 0, players - 1, 1
        return cls(low, step, (high - low) // step + 1)

    @cached_property
    def offsets(self) -> Integers:
        """Where each cell's levels begin among the inputs."""
        return np.cumsum(self.levels) - self.levels

    @cached_property
    def level_count(self) -> int:
        return int(self.levels.sum())

    @cached_property
    def counts(self) -> Integers:
        """The cells that have a scalar input."""
        return np.flatnonzero(self.levels >= FEWEST_LEVELS_OF_A_COUNT)

    @property
    def input_count(self) -> int:
        return self.level_count + len(self.counts)

    @cached_property
    def zero_levels(self) -> Integers:
        """Each cell's level when it holds 0. Most cells do, so the forward pass skips them."""
        return self.levels_of(np.zeros(len(self.low), np.int32))

    def levels_of(self, cells: NDArray[np.int32]) -> Integers:
        return np.clip((cells - self.low) // self.step, 0, self.levels - 1)

    def scalars(self, levels: Integers, cells: Integers) -> Floats:
        return ((levels - self.zero_levels[cells]) * (4 / (self.levels[cells] - 1))).astype(np.float32)

    def inputs(self, cells: NDArray[np.int32]) -> Floats:
        """Turn rows of cells into rows of inputs. A cell that holds 0 sets none."""
        levels = self.levels_of(cells)
        inputs = np.zeros((len(cells), self.input_count), np.float32)
        np.put_along_axis(inputs, self.offsets + levels, levels != self.zero_levels, axis=1)
        inputs[:, self.level_count :] = self.scalars(levels[:, self.counts], self.counts)
        return inputs

    def fold(self, weights: Floats) -> Floats:
        """Merge the first layer's scalar inputs into its one-hot rows, so that a cell costs one row to read."""
        table = weights[: self.level_count].copy()
        cells = np.repeat(np.arange(len(self.levels)), self.levels)
        rows = np.flatnonzero(np.isin(cells, self.counts))
        scalars = self.scalars(rows - self.offsets[cells[rows]], cells[rows])
        table[rows] += scalars[:, None] * weights[self.level_count + np.searchsorted(self.counts, cells[rows])]
        return table
