"""A caller's matrix of distances, where legs may be missing, or have a huge length in place of that."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote
from engine.optimisation.problem import EXACT_INTEGERS, penalty_above

TOO_LONG = "Integer distances are added exactly, so no tour may be able to reach 2^53. Use a larger unit"
LEAST_PLACEHOLDER = 999


class Legs:
    """`lengths` is the matrix that searches use. A missing leg costs `missing`, which is more than any real tour.

    One length may be too large to add to the others exactly, such as 2^63 - 1. It is the `huge` one, and `lengths` has
    `reduced` in its place. That still outweighs all the others together, so tours keep their order.
    """

    missing = math.inf
    huge: float = 0
    reduced = math.inf

    def __init__(self, matrix: NDArray[np.float64], as_written: Callable[[], set[float]]) -> None:
        """Takes over `matrix`, where NaN is a missing leg. `as_written` gives its numbers before they became floats."""
        self.lengths = matrix
        if len(matrix) * np.nanmax(matrix) >= EXACT_INTEGERS:
            self._reduce(as_written())
        if (absent := np.isnan(matrix)).any():
            matrix[absent] = self.missing = penalty_above(len(matrix) * np.nanmax(matrix))

    def _reduce(self, written: set[float]) -> None:
        count, largest = len(self.lengths), max(written)
        others = written - {largest}
        reduced = penalty_above(count * max(others, default=0))
        if reduced < largest:
            self.lengths[self.lengths == float(largest)] = reduced
            self.huge, self.reduced = largest, reduced
            written, count = others, 4 * count * count
        if inexact := [length for length in written if type(length) is int and count * length >= EXACT_INTEGERS]:
            raise Invalid(f"A distance of {quote(max(inexact))} is too large. {TOO_LONG}, and null for a missing leg.")

    def true_length(self, cost: float) -> float:
        """Return the caller's length of a tour that costs this much in `lengths`."""
        huge_legs, rest = divmod(cost, self.reduced)
        return int(huge_legs) * self.huge + (int(rest) if rest.is_integer() else rest)

    def cost_of(self, length: float) -> float:
        """Return the most that a tour no longer than this can cost in `lengths`."""
        huge_legs, rest = divmod(Fraction(length), Fraction(self.huge))
        return huge_legs * self.reduced + min(float(rest), self.reduced / 2)

    def find_placeholder(self, lengths: NDArray[np.float64]) -> float | None:
        """Return one of a tour's `lengths` that is so far above the real ones that it must stand for a missing leg."""
        if self.reduced in lengths:
            return self.reduced
        for shorter, length in itertools.pairwise([0.0, *np.unique(lengths).tolist()]):
            if length >= max(LEAST_PLACEHOLDER, 2 * shorter) and (shorter or _is_customary(length)):
                if length >= max(shorter, self._longest_below(length)) * self._suspicious_gap(length):
                    return float(length)
        return None

    def _longest_below(self, length: float) -> float:
        """A penalty may have been added to real lengths, so those near it do not count, unless it is a round one."""
        limit = length if _is_customary(length) else length / 2
        return float(self.lengths.max(where=self.lengths < limit, initial=0))

    def _suspicious_gap(self, length: float) -> int:
        if _is_customary(length):
            return 2
        at_least = self.lengths[(self.lengths >= length / 2) & (self.lengths < self.missing)]
        return 20 if len(at_least) > 2 and (at_least == length).all() else 1_000

    def why_infeasible(self, start: int, end: int | None, closed: bool) -> str | None:
        """Say why the missing legs leave no tour, if a quick test proves it."""
        count = len(self.lengths)
        if self.missing == math.inf:
            return None
        present = self.lengths < self.missing
        np.fill_diagonal(present, False)
        if not closed:
            present[:, start] = False
            if end is not None:
                present[end] = False
        if (city := _unreached(present, start)) is not None:
            return f"no legs lead from city {start} to city {city}"
        last = start if closed else end
        if last is not None and (city := _unreached(present.T, last)) is not None:
            return f"no legs lead from city {city} to city {last}"
        dead_ends = np.flatnonzero(~present.any(axis=1) | ((present | present.T).sum(axis=1) < 2)).tolist()
        dead_ends = [city for city in dead_ends if closed or city not in (start, end)]
        if count > 2 and len(dead_ends) > (last is None):
            return f"no tour can pass through city {dead_ends[-1]} on its way between two others"
        return None


def _is_customary(length: float) -> bool:
    """Say whether this is a number that people write for infinity, such as 9999, 1e9 or 65535."""
    whole = int(length)
    return length == whole and (
        f"{length:e}".startswith("1.000000e") or set(str(whole)) == {"9"} or not whole & whole + 1
    )


def _unreached(present: NDArray[np.bool_], origin: int) -> int | None:
    reached = np.zeros(len(present), np.bool_)
    frontier = np.array([origin])
    while len(frontier):
        reached[frontier] = True
        frontier = np.flatnonzero(present[frontier].any(axis=0) & ~reached)
    return None if reached.all() else int(reached.argmin())
