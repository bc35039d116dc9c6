"""A caller's objective as a landscape. Nothing is known of its structure, so each neighbour is evaluated whole."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, fabs, memcpy
    from engine.optimisation.domains.described.judge import Judge, Verdict
    from engine.optimisation.domains.described.moves import Moves
    from engine.optimisation.landscape import Landscape, Move, Traits
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs, memcpy
    from cython.cimports.engine.optimisation.domains.described.judge import Judge, Verdict
    from cython.cimports.engine.optimisation.domains.described.moves import Moves
    from cython.cimports.engine.optimisation.landscape import Landscape, Move, Traits
    from cython.cimports.engine.rng import Random

CALIBRATION_SAMPLES = cython.declare(cython.const[cython.int], 32)
CALIBRATION_SHARE = cython.declare(cython.const[cython.double], 0.1)  # Of the budget, at most.
WEIGHT_SAFETY = cython.declare(cython.const[cython.double], 4)
FIRST_MARGIN = cython.declare(cython.const[cython.double], 1e-1)  # As a share of a condition's scale.
LAST_MARGIN = cython.declare(cython.const[cython.double], 2e-6)
MOST_STAGES = cython.declare(cython.const[cython.int], 14)
REDRAWS = cython.declare(cython.const[cython.int], 4)
RETREATS = cython.declare(cython.const[cython.int], 8)
MENDING_TRIES = cython.declare(cython.const[cython.int], 16)


@cython.final
@cython.cclass
class DescribedLandscape(Landscape):
    judge: Judge
    moves: Moves
    cells: cython.p_double
    # Counts neighbours, and is written in each move: the last one need not be judged again when made.
    tried: cython.int
    tried_verdict: Verdict
    stage: cython.int
    anchor: Block  # The latest solution with a value that a large change led to.
    has_anchor: cython.bint

    def __init__(self, problem: Any, budget: Budget, rng: Random) -> None:
        size = problem.model.size
        moves = len(problem.moves)
        super().__init__(
            budget, rng, size=size, neighbourhood=moves, solution_bytes=size * cython.sizeof(cython.double)
        )
        self.judge = Judge(problem, budget)
        self.moves = Moves(problem.model, self.judge, rng)
        self.cells = self.judge.cells
        self.lower, self.upper = self.moves.lower, self.moves.upper
        self.tried = self.stage = 0
        self.anchor, self.has_anchor = Block(budget), False
        self.anchor.require(self.solution_bytes)
        if self.judge.count:
            self.calibrate(Block(budget))

    @cython.cfunc
    def calibrate(self, scratch: Block) -> None:
        """Weigh each condition so that its swings over random solutions outweigh the objective's."""
        count, conditions = self.judge.count, self.judge.conditions
        last = cython.cast(cython.p_double, scratch.require(count * cython.sizeof(cython.double)))
        swing: cython.double = 0
        last_cost: cython.double = INFINITY
        highest: cython.double = -INFINITY
        samples: cython.int = 0
        while samples < CALIBRATION_SAMPLES and self.budget.alive() and self.budget.fraction_used() < CALIBRATION_SHARE:
            self.moves.draw_all()
            for index in range(count):
                distance = max(0.0, self.judge.violation(index))
                if distance < INFINITY:
                    conditions[index].weight += fabs(distance - last[index]) if samples else 0  # Its swing, for now.
                    last[index] = distance
            cost = self.judge.sign * self.judge.attempt(self.judge.objective)
            if fabs(cost) < INFINITY:
                swing += fabs(cost - last_cost) if last_cost < INFINITY else 0
                last_cost, highest = cost, max(highest, cost)
            samples += 1
        self.judge.stand_in = highest if highest > -INFINITY else 0
        for index in range(count):
            conditions[index].scale = conditions[index].weight / samples if conditions[index].weight > 0 else 1
            typical = swing / samples if swing > 0 else 1
            conditions[index].weight = WEIGHT_SAFETY * typical / conditions[index].scale
            conditions[index].first_weight = conditions[index].weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def accept(self, verdict: Verdict) -> cython.void:
        self.cost, self.feasible = verdict.cost, verdict.feasible
        self.tried += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def settle(self, redraws: cython.int) -> cython.void:
        """Accept the cells, or if they have no value others that do, so that a search never has to start from none."""
        verdict = self.judge.judge()
        tries: cython.int = 0
        while verdict.cost == INFINITY and self.budget.spend():
            tries += 1
            if not self.has_anchor and tries % 2:
                self.moves.draw_close_together()
            elif not self.has_anchor or tries <= redraws:
                self.moves.draw_all()
            elif tries <= redraws + RETREATS:
                self.moves.approach(cython.cast(cython.p_double, self.anchor.data))
            else:
                memcpy(self.cells, self.anchor.data, self.solution_bytes)
            verdict = self.judge.judge()
        if verdict.cost < INFINITY:
            self.has_anchor = True
            self.save(self.anchor.data)
        self.accept(verdict)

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
        if self.has_anchor:
            self.accept(self.judge.judge())
        else:  # A warm start.
            self.settle(0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def randomise(self) -> cython.void:
        self.moves.draw_all()
        self.settle(REDRAWS)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        self.moves.cross(cython.cast(cython.p_double, other))
        self.settle(0)

    # Its neighbours

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        if not self.moves.describe(index, move):
            return False
        undoing = self.moves.make(move)
        self.tried_verdict = self.judge.judge()
        self.moves.make(cython.address(undoing))
        self.tried += 1
        move.c, move.delta = self.tried, self.tried_verdict.cost - self.cost
        return self.tried_verdict.cost < INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        self.moves.make(move)
        self.accept(self.tried_verdict if move.c == self.tried else self.judge.judge())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def traits(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Traits]) -> cython.void:
        self.moves.traits(move, out)

    # Hooks

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def review(self) -> cython.void:
        self.judge.reweigh()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def kick(self) -> cython.void:
        for _ in range(1 + self.rng.below(3)):
            self.moves.jolt()
        self.settle(0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gradient(self, out: cython.p_double) -> cython.void:
        self.judge.gradient(out)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def soften(self) -> cython.void:
        """Penalise squared distances from a margin inside the conditions, so that a minimum can be feasible."""
        if self.judge.count:
            if self.stage == 0:
                self.judge.margin, self.judge.stiffness = FIRST_MARGIN, 1 / FIRST_MARGIN
            self.judge.soft = True
            self.accept(self.judge.judge())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def harden(self) -> cython.bint:
        """Each stage is ten times as stiff as the last, and has a tenth of the margin if that one ended feasible."""
        if not self.judge.soft:
            return False
        self.judge.soft = False
        verdict = self.judge.judge()
        self.stage += 1
        settled: cython.bint = verdict.feasible and (self.judge.penalty == 0 or self.judge.margin < LAST_MARGIN)
        if settled or self.stage == MOST_STAGES:
            self.stage = 0
        self.judge.stiffness *= 10
        if verdict.feasible or self.stage % 2 == 0:
            self.judge.margin /= 10
        for _ in range(MENDING_TRIES):  # No minimum of a penalty meets an equation exactly.
            if verdict.broken >= 0:
                self.moves.mend(verdict.broken, self.rng.below(self.size))
                verdict = self.judge.judge()
        self.accept(verdict)
        return self.stage > 0
