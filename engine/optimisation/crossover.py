"""Crossovers that several landscapes share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.rng import Random
else:
    from cython.cimports.engine.rng import Random

BLEND_MARGIN = cython.declare(cython.const[cython.double], 0.5)


def cross_permutations(
    child: cython.p_int,
    other: cython.pointer[cython.const[cython.int]],
    size: cython.int,
    place_of: cython.p_int,
    rng: Random,
) -> cython.void:
    """Give about a third of the places their values in `other`, by swaps. What the parents share stays.

    Uniform partially matched crossover: Cicirello and Smith (2000). `place_of` is room for `size` integers.
    """
    for place in range(size):
        place_of[child[place]] = place
    for place in range(size):
        if rng.below(3) == 0:
            source = place_of[other[place]]
            child[source], child[place] = child[place], child[source]
            place_of[child[source]], place_of[child[place]] = source, place


def blend(
    a: cython.double, b: cython.double, lowest: cython.double, highest: cython.double, rng: Random
) -> cython.double:
    """Draw a number from between two others or a little beyond. BLX-α: Eshelman and Schaffer (1993)."""
    share = rng.uniform() * (1 + 2 * BLEND_MARGIN) - BLEND_MARGIN
    return min(max(a + share * (b - a), lowest), highest)
