"""The one source of randomness, so that a seed repeats a search."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.native import cos, log, scramble, sqrt
else:
    from cython.cimports.engine.native import cos, log, scramble, sqrt

FULL_TURN = cython.declare(cython.double, math.tau)


@cython.final
@cython.cclass
class Random:
    """Wang Yi's wyrand generator. Each thread needs its own: see `split`."""

    if TYPE_CHECKING:  # Inlined from rng.pxd.
        bits: Callable[[], cython.ulonglong]  # 64 random bits.
        below: Callable[[cython.int], cython.int]  # An integer from 0 to `limit - 1`.
        uniform: Callable[[], cython.double]  # A number from 0 up to 1.

    def __init__(self, seed: int) -> None:
        self.state = scramble(seed & 0xFFFF_FFFF_FFFF_FFFF)

    def normal(self) -> cython.double:
        """Return a standard normal deviate, by the Box-Muller method."""
        radius = sqrt(-2 * log(1 - self.uniform()))
        return radius * cos(FULL_TURN * self.uniform())

    def shuffle(self, items: cython.p_int, count: cython.int) -> cython.void:
        last: cython.int
        for last in range(count - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def draw_seed(self) -> int:
        """Return a seed for another generator, such as NumPy's."""
        return int(self.bits() >> 1)

    def split(self) -> Random:
        """Return an independent generator."""
        return Random(self.draw_seed())
