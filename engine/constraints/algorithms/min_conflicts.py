"""Min-conflicts: give every variable a value, then repair the assignment one variable at a time.

Minton, Johnston, Philips and Laird (1992), "Minimizing Conflicts". A value just left is tabu for a while, as in
Galinier and Hao (1999), "Hybrid Evolutionary Algorithms for Graph Coloring", and constraints that stay broken gain
weight, as in Morris (1993), "The Breakout Method for Escaping from Local Minima".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.constraints.model.query import Query

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.constraints.algorithms.search import EXHAUSTED, FOUND, PAUSED, ConstraintSearch
    from engine.constraints.algorithms.violations import ConflictCounts
    from engine.native import INFINITY, bit, highest_bit, memcpy, scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.constraints.algorithms.search import EXHAUSTED, FOUND, PAUSED, ConstraintSearch
    from cython.cimports.engine.constraints.algorithms.violations import ConflictCounts
    from cython.cimports.engine.native import INFINITY, bit, highest_bit, memcpy, scramble
    from cython.cimports.engine.rng import Random

TABU_SLOTS = cython.declare(cython.const[cython.int], 8_192)  # Hashed: a collision only forbids one move too many.
WORK_PER_STEP = cython.declare(cython.const[cython.int], 4_000)  # After this much, no further variable is considered.
MANY_CONFLICTS = cython.declare(cython.const[cython.int], 200)  # Among more variables, any move that gains will do.
SEEN_BEFORE_SIDEWAYS = cython.declare(cython.const[cython.int], 16)  # After this many, so will a sideways move.
MOST_VALUES_TRIED = cython.declare(cython.const[cython.int], 48)  # Of a variable whose conditions must be evaluated.
FIRST_PATIENCE = cython.declare(cython.const[cython.int], 50_000)  # Steps without progress before a fresh start.

Move: Any = cython.struct(variable=cython.int, ties=cython.int, value=cython.longlong, change=cython.double)


@cython.final
@cython.cclass
class MinConflicts(ConstraintSearch):
    """Values that propagation rules out from the start are never tried. A cost counts as one more constraint."""

    violations: ConflictCounts
    tabu_until: cython.p_longlong
    saved_values: cython.p_longlong
    order: cython.p_int
    randomised: cython.bint
    cost_limit_version: cython.longlong
    placed: cython.int  # How many variables, in `order`, have been given a value or been found to need no new one.
    solved: cython.bint
    step: cython.longlong
    fewest: cython.int
    patience: cython.longlong
    restart_at: cython.longlong
    best: Move

    def __init__(self, query: Query, budget: Budget, rng: Random, randomised: bool = False) -> None:
        super().__init__(query, budget, rng)
        self.violations = ConflictCounts(self.propagator)
        self.randomised = randomised
        self.patience = FIRST_PATIENCE
        count: cython.int = self.model.variable_count
        self.tabu_until = cython.cast(
            cython.p_longlong, self.evaluator.allocate(TABU_SLOTS * cython.sizeof(cython.longlong))
        )
        self.saved_values = cython.cast(
            cython.p_longlong, self.evaluator.allocate(count * cython.sizeof(cython.longlong))
        )
        self.order = cython.cast(cython.p_int, self.evaluator.allocate(count * cython.sizeof(cython.int)))
        variable: cython.int
        for variable in range(count):
            self.order[variable] = variable
        if randomised:
            rng.shuffle(self.order, count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, until: cython.longlong) -> cython.int:
        if self.cost_limit_version != self.propagator.cost_limit_version:
            self.cost_limit_version = self.propagator.cost_limit_version
            if not self.prune():
                return EXHAUSTED
            self.begin(False)
        if self.solved and not self.perturb():
            return EXHAUSTED
        while self.store.work(1) and self.store.effort < until:
            if self.placed < self.model.variable_count:
                if not self.place_next():
                    break
            elif self.violations.count == 0:
                self.solved = True
                return FOUND
            elif self.step >= self.restart_at:
                self.patience *= 2
                self.rng.shuffle(self.order, self.model.variable_count)
                self.begin(True)
            elif self.budget.spend():
                self.repair()
            else:
                break
        return PAUSED

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def prune(self) -> cython.bint:
        """Propagate. That tries values out in the evaluator, so the assignment is put aside meanwhile."""
        size: cython.size_t = self.model.variable_count * cython.sizeof(cython.longlong)
        memcpy(self.saved_values, self.evaluator.values, size)
        consistent = self.propagator.propagate()
        memcpy(self.evaluator.values, self.saved_values, size)
        return consistent

    # The first assignment

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self, afresh: cython.bint) -> cython.void:
        """Take back every value, or only those that are no longer allowed."""
        self.violations.forget_conditions()
        variable: cython.int
        for variable in range(self.model.variable_count):
            if self.violations.has_value[variable] and (
                afresh or not self.store.contains(variable, self.evaluator.values[variable])
            ):
                self.violations.unassign(variable)
        self.store.effort += self.model.variable_count
        self.hinted = self.hinted and not afresh
        self.placed = 0
        self.solved = False
        self.fewest = self.model.variable_count + 1
        self.restart_at = self.step + self.patience

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def place_next(self) -> cython.bint:
        variable: cython.int = self.order[self.placed]
        if not self.violations.has_value[variable]:
            if not self.budget.spend():
                return False
            hinted: cython.bint = self.hinted and self.store.contains(variable, self.hints[variable])
            self.violations.place(variable, self.hints[variable] if hinted else self.least_conflicting(variable))
        self.placed += 1
        if self.placed == self.model.variable_count:
            self.violations.evaluate_conditions()
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def least_conflicting(self, variable: cython.int) -> cython.longlong:
        domain = cython.address(self.store.domains[variable])
        first = domain.low if self.symmetric else self.random_value(variable)
        best, value = first, first
        fewest = self.violations.conflicts(variable, first)
        while fewest:
            value = domain.low if value == domain.high else self.store.first_from(variable, value + 1)
            if value == first:
                break
            count = self.violations.conflicts(variable, value)
            self.store.effort += 2
            if count < fewest:
                best, fewest = value, count
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def random_value(self, variable: cython.int) -> cython.longlong:
        domain = cython.address(self.store.domains[variable])
        skipped = cython.cast(cython.longlong, self.rng.uniform() * (domain.high - domain.low + 1))
        return self.store.first_from(variable, min(domain.low + skipped, domain.high))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def perturb(self) -> cython.bint:
        """Leave a solution by changing a few variables at random. False if no variable can change."""
        count: cython.int = self.model.variable_count
        changes: cython.int = 1 + self.rng.below(4)
        movable: cython.bint = False
        self.rng.shuffle(self.order, count)
        position: cython.int
        for position in range(count):
            variable: cython.int = self.order[position]
            if changes and self.store.domains[variable].size > 1:
                self.move(variable, self.random_value(variable))
                movable = True
                changes -= 1
        self.solved = False
        self.budget.spend()
        return movable

    # Repairs

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def repair(self) -> cython.void:
        """Make the best move that is not tabu, among the variables in conflict or, if they are many, some of them."""
        self.step += 1
        self.best.change, self.best.ties = INFINITY, 0
        count: cython.int = self.violations.count
        enough = self.store.effort + WORK_PER_STEP
        position = self.rng.below(count)
        seen: cython.int
        for seen in range(count):
            self.consider(self.violations.variables[position])
            position = position + 1 if position + 1 < count else 0
            will_do: cython.bint = self.best.change < 0 or (self.best.change == 0 and seen >= SEEN_BEFORE_SIDEWAYS)
            if self.store.effort >= enough or (count > MANY_CONFLICTS and will_do):
                break
        if self.best.ties:
            if self.best.change >= 0:
                self.violations.add_weight(self.best.variable)
            self.move(self.best.variable, self.best.value)
        if self.violations.count < self.fewest:
            self.fewest = self.violations.count
            self.restart_at = self.step + self.patience

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def move(self, variable: cython.int, value: cython.longlong) -> cython.void:
        left = self.evaluator.values[variable]
        self.violations.change(variable, value)
        tenure = 1 + self.rng.below(10) + 3 * min(self.violations.count, 1_000) // 5
        self.tabu_until[tabu_slot(variable, left)] = self.step + tenure

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def consider(self, variable: cython.int) -> cython.void:
        """Weigh the variable's other values: all of them, or a sample of near and far ones."""
        domain = cython.address(self.store.domains[variable])
        current = self.evaluator.values[variable]
        evaluated: cython.bint = self.violations.has_conditions(variable)
        before = self.violations.present_penalty(variable)
        value = domain.low
        if not evaluated:  # It is in conflict through differences, so its values are in a table.
            self.store.effort += domain.high - domain.low
            while True:
                value = self.violations.first_cheap_value(variable, value, domain.high, before + self.best.change)
                if value > domain.high:
                    return
                if value != current and self.store.contains(variable, value):
                    self.try_value(variable, value, before, False)
                value += 1
        if domain.size <= MOST_VALUES_TRIED:
            self.store.effort += 2 * domain.size
            while value <= domain.high:
                if value != current:
                    self.try_value(variable, value, before, True)
                value = self.store.first_from(variable, value + 1)
            return
        for _ in range(MOST_VALUES_TRIED // 2):
            scale: cython.longlong = bit(self.rng.below(highest_bit(domain.high - domain.low) + 1))
            stride = scale + cython.cast(cython.longlong, self.rng.uniform() * scale)
            if current < domain.high:
                self.try_value(
                    variable, self.store.first_from(variable, min(current + stride, domain.high)), before, True
                )
            if current > domain.low:
                self.try_value(
                    variable, self.store.last_up_to(variable, max(current - stride, domain.low)), before, True
                )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def try_value(
        self, variable: cython.int, value: cython.longlong, before: cython.double, evaluated: cython.bint
    ) -> cython.void:
        change = self.violations.difference_weight * self.violations.conflicts(variable, value) - before
        if evaluated and change <= self.best.change:
            change += self.violations.condition_penalty(variable, value)
        if change > self.best.change or self.tabu_until[tabu_slot(variable, value)] > self.step:
            return
        self.best.ties = self.best.ties + 1 if change == self.best.change else 1
        self.best.change = change
        if self.best.ties == 1 or self.rng.below(self.best.ties) == 0:
            self.best.variable, self.best.value = variable, value


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def tabu_slot(variable: cython.int, value: cython.longlong) -> cython.int:
    return scramble((value << 24) + variable) % TABU_SLOTS
