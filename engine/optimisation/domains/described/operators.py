"""The operators of a caller's objective."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.optimisation.crossover import blend, cross_permutations
    from engine.optimisation.domains.described.evaluator import ObjectiveEvaluator
    from engine.optimisation.domains.described.landscape import DescribedLandscape
    from engine.optimisation.domains.described.moves import INSERT, PERMUTED, REAL, VariableMoves
    from engine.optimisation.landscape import Move
    from engine.optimisation.operators import (
        Attributes,
        Crossover,
        Gradient,
        Penalties,
        Perturbation,
        TabuAttributes,
        attribute,
    )
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.optimisation.crossover import blend, cross_permutations
    from cython.cimports.engine.optimisation.domains.described.evaluator import ObjectiveEvaluator
    from cython.cimports.engine.optimisation.domains.described.landscape import DescribedLandscape
    from cython.cimports.engine.optimisation.domains.described.moves import INSERT, PERMUTED, REAL, VariableMoves
    from cython.cimports.engine.optimisation.landscape import Move
    from cython.cimports.engine.optimisation.operators import (
        Attributes,
        Crossover,
        Gradient,
        Penalties,
        Perturbation,
        TabuAttributes,
        attribute,
    )

FIRST_MARGIN = cython.declare(cython.const[cython.double], 1e-1)  # As a share of a condition's scale.
LAST_MARGIN = cython.declare(cython.const[cython.double], 2e-6)
MOST_STAGES = cython.declare(cython.const[cython.int], 14)
REPAIR_TRIES = cython.declare(cython.const[cython.int], 16)


@cython.final
@cython.cclass
class VariableMutation(Perturbation):
    described: DescribedLandscape

    def __init__(self, described: DescribedLandscape) -> None:
        super().__init__(described)
        self.described = described

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def kick(self) -> cython.void:
        for _ in range(1 + self.described.rng.below(3)):
            self.described.moves.mutate()
        self.described.accept_defined(0)


@cython.final
@cython.cclass
class MixedCrossover(Crossover):
    described: DescribedLandscape
    moves: VariableMoves
    scratch: Block

    def __init__(self, described: DescribedLandscape) -> None:
        self.described, self.moves = described, described.moves
        self.scratch = Block(described.budget)
        self.scratch.require(3 * described.size * cython.sizeof(cython.int))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, saved: cython.pointer[cython.const[cython.void]]) -> cython.void:
        """Permutations are matched in part, integers come from either parent, and reals are blended."""
        other = cython.cast(cython.p_double, saved)
        child = cython.cast(cython.p_int, self.scratch.data)
        theirs = child + self.moves.size
        for cell in range(self.moves.size):
            cell_type = self.moves.types[cell]
            if cell_type.kind == PERMUTED:
                if cell == cell_type.first:
                    for place in range(cell_type.size):
                        child[place] = cython.cast(cython.int, self.moves.cells[cell + place])
                        theirs[place] = cython.cast(cython.int, other[cell + place])
                    cross_permutations(child, theirs, cell_type.size, theirs + self.moves.size, self.moves.rng)
                self.moves.cells[cell] = child[cell - cell_type.first]
            elif cell_type.kind == REAL:
                if self.moves.size <= 2 or self.moves.rng.below(2):
                    self.moves.cells[cell] = blend(
                        self.moves.cells[cell],
                        other[cell],
                        self.moves.lower[cell],
                        self.moves.upper[cell],
                        self.moves.rng,
                    )
            elif self.moves.rng.below(2):
                self.moves.cells[cell] = other[cell]
        self.described.accept_defined(0)


@cython.final
@cython.cclass
class ValueAttributes(TabuAttributes):
    moves: VariableMoves

    def __init__(self, described: DescribedLandscape) -> None:
        self.moves = described.moves

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def describe(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Attributes]) -> cython.void:
        old_a, old_b = self.moves.cells[move.a], self.moves.cells[move.b]
        out.added[0], out.added[1] = self.attribute_of(move.a, move.x, old_a), self.attribute_of(move.b, move.y, old_b)
        out.dropped[0] = self.attribute_of(move.a, old_a, move.x)
        out.dropped[1] = out.dropped[2] = self.attribute_of(move.b, old_b, move.y)
        if move.kind == INSERT:  # It brings only one of the two values to the other's place.
            out.added[0] = out.added[1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def attribute_of(self, cell: cython.int, value: cython.double, instead_of: cython.double) -> cython.ulonglong:
        """A real hardly ever takes the same value twice, so its attribute is the direction that it goes in."""
        if self.moves.types[cell].kind == REAL:
            return attribute(cell, value > instead_of)
        return attribute(cell, cython.cast(cython.longlong, value))


@cython.final
@cython.cclass
class TapeGradient(Gradient):
    described: DescribedLandscape

    def __init__(self, described: DescribedLandscape) -> None:
        self.described = described
        self.lower, self.upper = described.moves.lower, described.moves.upper

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def compute(self, out: cython.p_double) -> cython.void:
        self.described.evaluator.gradient(out)
        if self.described.projection is not None:
            self.described.projection.reduce_gradient(self.described.cells, out)


@cython.final
@cython.cclass
class ConditionPenalties(Penalties):
    described: DescribedLandscape
    evaluator: ObjectiveEvaluator
    stage: cython.int

    def __init__(self, described: DescribedLandscape) -> None:
        self.described, self.evaluator = described, described.evaluator
        self.stage = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def adapt(self) -> cython.void:
        self.evaluator.reweigh()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin_smooth_stage(self) -> cython.void:
        """Penalise squared distances from a margin inside the conditions, so that a minimum can be feasible."""
        if self.evaluator.count:
            if self.stage == 0:
                self.evaluator.margin, self.evaluator.steepness = FIRST_MARGIN, 1 / FIRST_MARGIN
            self.evaluator.smooth = True
            self.described.accept(self.evaluator.evaluate())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def end_smooth_stage(self) -> cython.bint:
        """Each stage is ten times as steep as the last, and has a tenth of the margin if that one ended feasible."""
        if not self.evaluator.smooth:
            return False
        self.evaluator.smooth = False
        assessment = self.evaluator.evaluate()
        self.stage += 1
        settled: cython.bint = assessment.feasible and (
            self.evaluator.penalty == 0 or self.evaluator.margin < LAST_MARGIN
        )
        if settled or self.stage == MOST_STAGES:
            self.stage = 0
        self.evaluator.steepness *= 10
        if assessment.feasible or self.stage % 2 == 0:
            self.evaluator.margin /= 10
        for _ in range(REPAIR_TRIES):  # No minimum of a penalty meets an equation exactly.
            if assessment.broken >= 0:
                self.described.moves.repair(assessment.broken, self.described.rng.below(self.described.size))
                assessment = self.described.assess()
        self.described.accept(assessment)
        return self.stage > 0
