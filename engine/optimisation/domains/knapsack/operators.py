"""Crossover and tabu attributes for knapsacks."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.optimisation.domains.knapsack.landscape import NO_ITEM, KnapsackLandscape
    from engine.optimisation.landscape import Move
    from engine.optimisation.operators import Attributes, Crossover, TabuAttributes, attribute
else:
    from cython.cimports.engine.optimisation.domains.knapsack.landscape import NO_ITEM, KnapsackLandscape
    from cython.cimports.engine.optimisation.landscape import Move
    from cython.cimports.engine.optimisation.operators import Attributes, Crossover, TabuAttributes, attribute


@cython.final
@cython.cclass
class UniformCrossover(Crossover):
    packing: KnapsackLandscape

    def __init__(self, packing: KnapsackLandscape) -> None:
        self.packing = packing

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        """Take each item's choice from either parent, as far as they fit, and fill up greedily."""
        theirs = cython.cast(cython.p_uchar, other)
        self.packing.weight = 0
        for item in range(self.packing.size):
            wanted = theirs[item] if self.packing.rng.below(2) else self.packing.taken[item]
            self.packing.taken[item] = False
            if wanted:
                self.packing.take_if_it_fits(item)
        for item in range(self.packing.size):
            self.packing.take_if_it_fits(item)
        self.packing.recompute()


@cython.final
@cython.cclass
class ItemAttributes(TabuAttributes):
    packing: KnapsackLandscape

    def __init__(self, packing: KnapsackLandscape) -> None:
        self.packing = packing

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def describe(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Attributes]) -> cython.void:
        a, b = move.a, move.a if move.b == NO_ITEM else move.b
        # The item that comes in, if one does.
        out.added[0] = out.added[1] = attribute(b if self.packing.taken[a] else a, 0)
        out.dropped[0] = attribute(a, 0)
        out.dropped[1] = out.dropped[2] = attribute(b, 0)
