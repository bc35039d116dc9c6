"""Generate and test: every complete assignment in turn. Winston, "Artificial Intelligence"."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.constraints.model.query import Query

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.constraints.algorithms.search import EXHAUSTED, FOUND, PAUSED, ConstraintSearch
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.constraints.algorithms.search import EXHAUSTED, FOUND, PAUSED, ConstraintSearch
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class GenerateAndTest(ConstraintSearch):
    """Counts through the assignments like an odometer, from `start` round to it again."""

    start: cython.p_longlong
    begun: cython.bint
    finished: cython.bint

    def __init__(self, query: Query, budget: Budget, rng: Random, randomised: bool = False) -> None:
        super().__init__(query, budget, rng)
        size: cython.size_t = self.model.variable_count * cython.sizeof(cython.longlong)
        self.start = cython.cast(cython.p_longlong, self.evaluator.allocate(size))
        variable: cython.int
        for variable in range(self.model.variable_count):
            domain = cython.address(self.store.domains[variable])
            skipped = (
                cython.cast(cython.longlong, self.rng.uniform() * (domain.high - domain.low + 1)) if randomised else 0
            )
            self.start[variable] = self.store.first_from(variable, min(domain.low + skipped, domain.high))
            self.evaluator.values[variable] = self.start[variable]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, until: cython.longlong) -> cython.int:
        while self.store.effort < until:
            if self.finished or (self.begun and not self.generate()):
                self.finished = True
                return EXHAUSTED
            if not self.store.work(self.model.variable_count + self.model.node_count) or not self.budget.spend():
                break
            self.begun = True
            if self.evaluator.is_solution():
                return FOUND
        return PAUSED

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def generate(self) -> cython.bint:
        """Move on to the next assignment, or return false if that is the first again."""
        values = self.evaluator.values
        variable: cython.int
        for variable in range(self.model.variable_count - 1, -1, -1):
            domain = cython.address(self.store.domains[variable])
            at_end: cython.bint = values[variable] == domain.high
            values[variable] = domain.low if at_end else self.store.first_from(variable, values[variable] + 1)
            if values[variable] != self.start[variable]:
                return True
        return False
