"""A caller's objective as a landscape. Nothing is known of its structure, so each neighbour is evaluated whole."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, fabs, memcpy
    from engine.optimisation.domains.described.evaluator import ObjectiveEvaluator
    from engine.optimisation.domains.described.moves import VariableMoves
    from engine.optimisation.landscape import Landscape
    from engine.optimisation.linear.projection import EqualityProjection
    from engine.rng import Random

    Move: Any
    Assessment: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs, memcpy
    from cython.cimports.engine.optimisation.domains.described.evaluator import ObjectiveEvaluator
    from cython.cimports.engine.optimisation.domains.described.moves import VariableMoves
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.optimisation.linear.projection import EqualityProjection
    from cython.cimports.engine.rng import Random

CALIBRATION_SAMPLES = cython.declare(cython.const[cython.int], 32)
CALIBRATION_SHARE = cython.declare(cython.const[cython.double], 0.1)  # Of the budget, at most.
WEIGHT_SAFETY = cython.declare(cython.const[cython.double], 4)
REDRAWS = cython.declare(cython.const[cython.int], 4)
CELLS_NUDGED = cython.declare(cython.const[cython.int], 4)
BISECTIONS = cython.declare(cython.const[cython.int], 8)


@cython.final
@cython.cclass
class DescribedLandscape(Landscape):
    def __init__(self, problem: Any, budget: Budget, rng: Random) -> None:
        size = problem.model.size
        moves = len(problem.moves)
        super().__init__(
            budget, rng, size=size, neighbourhood=moves, solution_bytes=size * cython.sizeof(cython.double)
        )
        self.evaluator = ObjectiveEvaluator(problem, budget)
        self.moves = VariableMoves(problem.model, self.evaluator, rng)
        self.cells = self.evaluator.cells
        self.tried = 0
        self.tried_assessment = Assessment(INFINITY, False, -1)
        self.last_defined, self.has_defined = Block(budget), False
        self.last_defined.require(self.solution_bytes)
        equalities = problem.model.equalities
        self.projection: Any = None if equalities is None else EqualityProjection(problem.model, budget)
        self.exact_condition = -1 if equalities is None or equalities.exact is None else equalities.exact
        self.before_move = Block(budget)
        self.before_move.require(0 if equalities is None else self.solution_bytes)
        if self.evaluator.count:
            self.calibrate(Block(budget))

    def calibrate(self, scratch: Block) -> None:
        """Weigh each condition so that its variations over random solutions outweigh the objective's."""
        count, conditions = self.evaluator.count, self.evaluator.conditions
        last = cython.cast(cython.p_double, scratch.require(count * cython.sizeof(cython.double)))
        variation: cython.double = 0
        last_cost: cython.double = INFINITY
        highest: cython.double = -INFINITY
        samples: cython.int = 0
        while samples < CALIBRATION_SAMPLES and self.budget.alive() and self.budget.fraction_used() < CALIBRATION_SHARE:
            self.moves.draw_all()
            for index in range(count):
                distance = max(0.0, self.evaluator.violation(index))
                if distance < INFINITY:
                    # For now the weight holds the variation.
                    conditions[index].weight += fabs(distance - last[index]) if samples else 0
                    last[index] = distance
            cost = self.evaluator.sign * self.evaluator.run(self.evaluator.objective)
            if fabs(cost) < INFINITY:
                variation += fabs(cost - last_cost) if last_cost < INFINITY else 0
                last_cost, highest = cost, max(highest, cost)
            samples += 1
        self.evaluator.fallback_cost = highest if highest > -INFINITY else 0
        for index in range(count):
            conditions[index].scale = conditions[index].weight / samples if conditions[index].weight > 0 else 1
            typical = variation / samples if variation > 0 else 1
            conditions[index].weight = WEIGHT_SAFETY * typical / conditions[index].scale
            conditions[index].first_weight = conditions[index].weight

    def assess(self) -> Assessment:
        """Evaluate the cells, having moved them to the nearest point that meets the linear equalities."""
        if self.projection is not None:
            self.projection.project(self.cells)
            if self.exact_condition >= 0:
                self.meet_exactly()
        return self.evaluator.evaluate()

    def meet_exactly(self) -> cython.void:
        """Nudge one of the equality's last cells, whose rounding has the least chance to grow, until it holds."""
        tries: cython.int = CELLS_NUDGED
        term: cython.int
        for term in range(self.projection.starts[1] - 1, -1, -1):
            cell = self.projection.columns[term]
            if not self.projection.fixed[cell] and self.moves.lower[cell] < self.cells[cell] < self.moves.upper[cell]:
                if (
                    tries == 0
                    or not 0
                    <= self.evaluator.violation(self.exact_condition)
                    < 1e-9 * self.evaluator.conditions[self.exact_condition].scale
                ):
                    return
                self.moves.repair(self.exact_condition, cell)
                tries -= 1

    def accept(self, assessment: Assessment) -> cython.void:
        self.cost, self.feasible = assessment.cost, assessment.feasible
        self.tried += 1

    def accept_defined(self, redraws: cython.int) -> cython.void:
        """Accept the cells, or if they have no value others that do, so that a search never has to start from none."""
        assessment = self.assess()
        tries: cython.int = 0
        while assessment.cost == INFINITY and self.budget.spend():
            tries += 1
            if not self.has_defined and tries % 2:
                self.moves.draw_close_together()
            elif not self.has_defined or tries <= redraws:
                self.moves.draw_all()
            elif tries <= redraws + BISECTIONS:
                self.moves.approach(cython.cast(cython.p_double, self.last_defined.data))
            else:
                memcpy(self.cells, self.last_defined.data, self.solution_bytes)
            assessment = self.assess()
        if assessment.cost < INFINITY:
            self.has_defined = True
            self.save(self.last_defined.data)
        self.accept(assessment)

    # A solution

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def save(self, solution: cython.p_void) -> cython.void:
        memcpy(solution, self.cells, self.solution_bytes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        memcpy(self.cells, solution, self.solution_bytes)
        if self.has_defined:
            self.accept(self.assess())
        else:  # A warm start.
            self.accept_defined(0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def randomise(self) -> cython.void:
        self.moves.draw_all()
        self.accept_defined(REDRAWS)

    # Its neighbours

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        if not self.moves.describe(index, move):
            return False
        if self.projection is not None:
            self.save(self.before_move.data)
        undoing = self.moves.make(move)
        self.tried_assessment = self.assess()
        if self.projection is None:
            self.moves.make(cython.address(undoing))
        else:
            memcpy(self.cells, self.before_move.data, self.solution_bytes)
        self.tried += 1
        move.c, move.delta = self.tried, self.tried_assessment.cost - self.cost
        return self.tried_assessment.cost < INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        self.moves.make(move)
        self.accept(self.tried_assessment if move.c == self.tried and self.projection is None else self.assess())
