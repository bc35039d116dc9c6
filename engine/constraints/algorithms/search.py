"""What the compiled algorithms have in common: each is a search that can pause, and goes on after a solution."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

import cython

from engine.constraints.model.query import Query

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.constraints.model.evaluator import ConstraintEvaluator
    from engine.constraints.propagation.propagator import Propagator
    from engine.constraints.propagation.store import DomainStore
    from engine.rng import Random

    PAUSED: cython.int
    FOUND: cython.int
    EXHAUSTED: cython.int
    TOO_DEEP: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.constraints.model.evaluator import ConstraintEvaluator
    from cython.cimports.engine.constraints.propagation.propagator import Propagator
    from cython.cimports.engine.constraints.propagation.store import DomainStore
    from cython.cimports.engine.rng import Random


class SearchStatus(IntEnum):
    PAUSED = 0  # The time slice or the budget is over.
    FOUND = 1  # The search's evaluator holds a solution.
    EXHAUSTED = 2  # There is no other solution within the cost limit.
    TOO_DEEP = 3  # There is none within the budget's depth.


@cython.cclass
class ConstraintSearch:
    def __init__(self, query: Query, budget: Budget, rng: Random) -> None:
        self.model = query.model
        self.budget = budget
        self.rng = rng
        self.evaluator = ConstraintEvaluator(self.model, budget, query.disabled)
        self.store = DomainStore(self.evaluator, budget)
        self.propagator = Propagator(self.store)
        size: cython.size_t = self.model.variable_count * cython.sizeof(cython.longlong)
        self.hints = cython.cast(cython.p_longlong, self.evaluator.allocate(size))
        self.hinted = False
        self.symmetric = self.model.interchangeable and not query.listing
        self.contradicted = False
        for variable, value in () if self.store.halted else query.fixed_values:
            self.contradicted |= not self.store.narrow(variable, value, value)

    def advance(self, until: cython.longlong) -> cython.int:
        """Search until the store's effort reaches `until`, or there is something to report."""
        return PAUSED

    def run_slice(self, effort: cython.longlong) -> int:
        """Go on for about `effort` steps, and return a `SearchStatus`."""
        ending: cython.int = EXHAUSTED
        if not self.contradicted and not self.store.halted:
            with cython.nogil:
                ending = self.advance(self.store.effort + effort)
        return int(PAUSED if self.store.halted else ending)

    def suggest(self, values: Sequence[int]) -> None:
        """Name values to try first."""
        variable: cython.int
        for variable in range(self.model.variable_count):
            self.hints[variable] = values[variable]
        self.hinted = True

    def limit_cost(self, cost_limit: cython.double) -> None:
        """From now on, accept no cost above `cost_limit`."""
        if cost_limit < self.evaluator.cost_limit:
            self.propagator.lower_cost_limit(cost_limit)
