"""A mixed strategy for every player of one game."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Strategy:
    """Information set `i` has the key `keys[i]`, and the next `counts[i]` of the `probabilities` and `values`."""

    keys: NDArray[np.uint64]
    counts: NDArray[np.int32]
    probabilities: NDArray[np.float32]
    values: NDArray[np.float32]  # The mover's expected payoff after each move.

    def at(self, key: int, moves: int) -> tuple[list[float], list[float]] | None:
        """Return the probability and the value of each of so many legal moves, or None if the strategy has none."""
        found = np.flatnonzero(self.keys == np.uint64(key))
        if not found.size or self.counts[found[0]] != moves:
            return None
        first = int(self.counts[: found[0]].sum())
        weights = self.probabilities[first : first + moves].astype(np.float64)
        return (weights / weights.sum()).tolist(), self.values[first : first + moves].tolist()
