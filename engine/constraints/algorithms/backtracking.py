"""Backtracking: depth-first search over partial assignments, with branch and bound when there is a cost.

Russell and Norvig, "Artificial Intelligence: A Modern Approach", on constraint satisfaction. The `weighted` ordering
is that of Boussemart, Hemery, Lecoutre and Sais (2004), "Boosting Systematic Search by Weighting Constraints".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.constraints.model.query import Query

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.constraints.algorithms.search import EXHAUSTED, FOUND, PAUSED, TOO_DEEP, ConstraintSearch
    from engine.constraints.algorithms.variable_order import VariableOrder
    from engine.memory import Block
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.constraints.algorithms.search import (
        EXHAUSTED,
        FOUND,
        PAUSED,
        TOO_DEEP,
        ConstraintSearch,
    )
    from cython.cimports.engine.constraints.algorithms.variable_order import VariableOrder
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.rng import Random

FIRST_RESTART = cython.declare(cython.const[cython.int], 200)  # Dead ends; each run is half as long again.
MOST_TRIED_SINGLY = cython.declare(cython.const[cython.int], 32)  # A variable with more values may be halved.

# A decision holds a variable to the values from `low` to `high`. If it is the `last`, the others need no trying.
Decision: Any = cython.struct(
    variable=cython.int,
    last=cython.bint,
    low=cython.longlong,
    high=cython.longlong,
    mark=cython.longlong,
    highest_used=cython.longlong,
)


@cython.final
@cython.cclass
class Backtracking(ConstraintSearch):
    """Each decision is tried, and then its opposite. With `randomised`, ties and values are picked at random."""

    maintains_arcs: cython.bint
    looks_ahead: cython.bint
    restarting: cython.bint
    started: cython.bint
    consistent: cython.bint
    hit_depth_limit: cython.bint
    depth: cython.int
    dead_ends: cython.longlong
    restart_at: cython.longlong
    variable_order: VariableOrder
    stack: Block
    decisions: cython.pointer[Decision]

    def __init__(
        self,
        query: Query,
        budget: Budget,
        rng: Random,
        randomised: bool = False,
        propagation: str = "arc_consistency",
        ordering: str = "weighted",
    ) -> None:
        super().__init__(query, budget, rng)
        self.maintains_arcs = propagation == "arc_consistency"
        self.looks_ahead = propagation == "forward_checking"
        self.restarting = ordering == "weighted"
        self.restart_at = FIRST_RESTART
        self.variable_order = VariableOrder(
            self.propagator, rng, ordering, fixed_is_done=self.maintains_arcs, randomised=randomised
        )
        self.stack = Block(budget)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, until: cython.longlong) -> cython.int:
        if not self.started:
            self.started = True
            self.consistent = self.infer_at_root()
        while self.store.work(1) and self.store.effort < until:
            if not self.consistent:
                if self.depth == 0:
                    return TOO_DEEP if self.hit_depth_limit else EXHAUSTED
                self.consistent = self.backtrack()
            elif self.restarting and self.dead_ends >= self.restart_at:
                self.consistent = self.restart()
            else:
                variable = self.variable_order.next_variable()
                if variable < 0:
                    self.accept()
                    return FOUND
                if self.depth == self.budget.max_depth:
                    self.hit_depth_limit, self.consistent = True, False
                elif self.make_room() and self.budget.spend():
                    self.consistent = self.decide(variable)
                else:
                    break
        return PAUSED

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def infer_at_root(self) -> cython.bint:
        if self.maintains_arcs:
            return self.propagator.propagate()
        index: cython.int
        for index in range(self.model.variable_count):
            self.propagator.assigned[index] = self.store.domains[index].size == 1
        for index in range(self.model.variable_count):
            if self.propagator.assigned[index] and not self.propagator.propagate_differences(
                index, not self.looks_ahead
            ):
                return False
        for index in range(self.model.condition_count):
            if not self.propagator.check_condition(index, self.looks_ahead):
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def make_room(self) -> cython.bint:
        if not self.stack.make_room((self.depth + 1) * cython.sizeof(Decision)):
            self.budget.end(OUT_OF_MEMORY)
            return False
        self.decisions = cython.cast(cython.pointer[Decision], self.stack.data)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def decide(self, variable: cython.int) -> cython.bint:
        decision = self.decisions + self.depth
        self.depth += 1
        self.budget.depth = max(self.budget.depth, self.depth)
        decision.variable = variable
        self.choose_values(decision)
        # Where values are interchangeable, one that is not in use yet is as good as any other such.
        decision.last = self.symmetric and decision.low > self.variable_order.highest_used
        decision.mark, decision.highest_used = self.store.mark(), self.variable_order.highest_used
        self.store.narrow(variable, decision.low, decision.high)
        if self.maintains_arcs:
            return self.propagator.propagate()
        self.set_assigned(variable, True)
        return self.propagator.check(variable, self.looks_ahead)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def backtrack(self) -> cython.bint:
        """Take back the latest decision, and rule out what it tried."""
        self.dead_ends += 1
        self.undo_to(self.depth - 1)
        decision = self.decisions + self.depth
        variable: cython.int = decision.variable
        domain = cython.address(self.store.domains[variable])
        possible: cython.bint
        if decision.last:
            return False
        if decision.low == decision.high:
            possible = self.store.remove(variable, decision.low)
        elif decision.low == domain.low:
            possible = self.store.narrow(variable, decision.high + 1, domain.high)
        else:
            possible = self.store.narrow(variable, domain.low, decision.low - 1)
        return possible and (not self.maintains_arcs or self.propagator.propagate())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo_to(self, depth: cython.int) -> cython.void:
        while self.depth > depth:
            self.depth -= 1
            decision = self.decisions + self.depth
            self.set_assigned(decision.variable, False)
            self.store.undo(decision.mark)
            self.variable_order.highest_used = decision.highest_used

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def set_assigned(self, variable: cython.int, assigned: cython.bint) -> cython.void:
        self.propagator.assigned[variable] = assigned
        self.store.mark_stale(variable)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def restart(self) -> cython.bint:
        """Begin again, so that the variables now known to be hard come first. The runs grow, so one will finish."""
        self.dead_ends = 0
        self.restart_at += self.restart_at // 2
        self.variable_order.randomised = True
        self.undo_to(0)
        return not self.maintains_arcs or self.propagator.propagate()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def accept(self) -> cython.void:
        variable: cython.int
        for variable in range(self.model.variable_count):
            self.evaluator.values[variable] = self.store.domains[variable].low
        self.consistent = False
        if self.model.objective < 0:
            self.restarting = False  # The rest of this run lists each other solution once.

    # Choosing values

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_values(self, decision: cython.pointer[Decision]) -> cython.void:
        variable: cython.int = decision.variable
        domain = cython.address(self.store.domains[variable])
        decision.low = decision.high = domain.low
        if self.symmetric:
            return
        singly: cython.bint = domain.bits != cython.NULL
        if self.hinted and singly and self.store.contains(variable, self.hints[variable]):
            decision.low = decision.high = self.hints[variable]
        elif self.maintains_arcs and self.affects_cost(variable):
            self.choose_cheaper_half(decision)
        elif self.maintains_arcs and domain.size > MOST_TRIED_SINGLY and self.is_watched(variable):
            decision.high = domain.low + (domain.high - domain.low) // 2
        elif self.variable_order.randomised and singly:
            drawn = domain.low + self.rng.below(domain.high - domain.low + 1)
            decision.low = decision.high = self.store.first_from(variable, drawn)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_watched(self, variable: cython.int) -> cython.bint:
        return self.model.watchers.starts[variable] < self.model.watchers.starts[variable + 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def affects_cost(self, variable: cython.int) -> cython.bint:
        last: cython.int = self.model.watchers.starts[variable + 1] - 1  # The cost is the last condition.
        return self.is_watched(variable) and self.model.watchers.links[last].other == self.model.objective

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_cheaper_half(self, decision: cython.pointer[Decision]) -> cython.void:
        """Choose the half of the variable's values in which the cost can be lower."""
        domain = cython.address(self.store.domains[decision.variable])
        cost = cython.address(self.model.conditions[self.model.objective])
        low, high = domain.low, domain.high
        middle = low + (high - low) // 2
        lower_end = self.store.last_up_to(decision.variable, middle)
        upper_start = self.store.first_from(decision.variable, middle + 1)
        domain.high = lower_end
        lower = self.propagator.bounds.enclose(cost.node)
        domain.low, domain.high = upper_start, high
        upper = self.propagator.bounds.enclose(cost.node)
        domain.low = low
        self.store.effort += 2 * cost.weight
        if upper.low < lower.low or (upper.low == lower.low and upper.high < lower.high):
            decision.low, decision.high = upper_start, high
        else:
            decision.low, decision.high = low, lower_end
