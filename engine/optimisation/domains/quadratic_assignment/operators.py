"""Crossover and tabu attributes for quadratic assignment."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.optimisation.crossover import cross_permutations
    from engine.optimisation.domains.quadratic_assignment.landscape import SwapLandscape
    from engine.optimisation.landscape import Move
    from engine.optimisation.operators import Attributes, Crossover, TabuAttributes, attribute
else:
    from cython.cimports.engine.optimisation.crossover import cross_permutations
    from cython.cimports.engine.optimisation.domains.quadratic_assignment.landscape import SwapLandscape
    from cython.cimports.engine.optimisation.landscape import Move
    from cython.cimports.engine.optimisation.operators import Attributes, Crossover, TabuAttributes, attribute


@cython.final
@cython.cclass
class PartiallyMatchedCrossover(Crossover):
    assignment: SwapLandscape

    def __init__(self, assignment: SwapLandscape) -> None:
        self.assignment = assignment

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        cross_permutations(
            self.assignment.place,
            cython.cast(cython.p_int, other),
            self.assignment.size,
            self.assignment.place + self.assignment.size,
            self.assignment.rng,
        )
        self.assignment.refresh()


@cython.final
@cython.cclass
class PlaceAttributes(TabuAttributes):
    assignment: SwapLandscape

    def __init__(self, assignment: SwapLandscape) -> None:
        self.assignment = assignment

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def describe(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Attributes]) -> cython.void:
        out.added[0], out.added[1] = (
            attribute(move.a, self.assignment.place[move.b]),
            attribute(move.b, self.assignment.place[move.a]),
        )
        out.dropped[0] = attribute(move.a, self.assignment.place[move.a])
        out.dropped[1] = out.dropped[2] = attribute(move.b, self.assignment.place[move.b])
