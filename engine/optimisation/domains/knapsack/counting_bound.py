"""An upper bound on a knapsack's value from how many items a packing can hold. Martello and Toth (1997).

Where values follow weights, fractions of items fill the sack far better than whole ones can, and the usual bound is
loose. But a packing has either no more items than the greedy one or at least one more, and neither kind can use the
fraction in between.
"""

import math

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget

BYTES_PER_ITEM = 32  # Of the arrays that it works in.
MOST_PRICES = 30
ROUNDING = 1e-13  # As a share of all the values and charges.

Numbers = NDArray[np.float64]


def counting_bound(values: Numbers, weights: Numbers, capacity: float, count: int, budget: Budget) -> float:
    """Bound the packings of up to `count` items and those of more. `count` is below the number of items."""

    def upper_bound(fewest: int, most: int) -> float:
        """Relax the capacity, and charge for weight instead (Lagrange). Any price gives a bound.

        Each choice of items is a line: its value, plus the price times the room that it leaves. The best price is
        where two lines meet.
        """

        def line(gains: Numbers) -> tuple[float, float]:
            taken = min(max(fewest, int(np.count_nonzero(gains > 0))), most)
            chosen = np.argpartition(-gains, taken - 1)[:taken]
            return float(values[chosen].sum()), capacity - float(weights[chosen].sum())

        light, heavy = line(-weights), line(values)
        if light[1] < -ROUNDING * capacity:
            return -math.inf
        lowest = heavy[0]
        for _ in range(MOST_PRICES):
            if heavy[1] >= min(0, light[1]) or not budget.alive():
                break
            price = max(0, (heavy[0] - light[0]) / (light[1] - heavy[1]))
            value, room = found = line(values - price * weights)
            lowest = min(lowest, value + price * room + ROUNDING * float(values.sum() + price * weights.sum()))
            if found in (light, heavy):
                break
            light, heavy = (found, heavy) if room >= 0 else (light, found)
        return lowest

    return max(upper_bound(0, count), upper_bound(count + 1, len(values)))
