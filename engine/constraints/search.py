"""What the compiled algorithms have in common: each is a search that can pause, and goes on after a solution."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.constraints.evaluator import Evaluator
    from engine.constraints.model import Model
    from engine.constraints.propagator import Propagator
    from engine.constraints.store import Store
    from engine.rng import Random

    PAUSED: cython.int
    FOUND: cython.int
    EXHAUSTED: cython.int
    TOO_DEEP: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.constraints.evaluator import Evaluator
    from cython.cimports.engine.constraints.model import Model
    from cython.cimports.engine.constraints.propagator import Propagator
    from cython.cimports.engine.constraints.store import Store
    from cython.cimports.engine.rng import Random


class Turn(IntEnum):
    PAUSED = 0  # The turn or the budget is over.
    FOUND = 1  # The search's evaluator holds a solution.
    EXHAUSTED = 2  # There is no other solution within the ceiling.
    TOO_DEEP = 3  # There is none within the budget's depth.


@dataclass(frozen=True)
class Question:
    """A model as one search is to see it."""

    model: Model
    pins: Sequence[tuple[int, int]] = ()  # Variables and the values that they are held to, such as a sudoku's clues.
    muted: Sequence[int] = ()  # The origins of constraints to leave out.
    listing: bool = False  # Several solutions are wanted, so those that mirror one another all count.


@cython.cclass
class Search:
    def __init__(self, question: Question, budget: Budget, rng: Random) -> None:
        self.model = question.model
        self.budget = budget
        self.rng = rng
        self.evaluator = Evaluator(self.model, budget, question.muted)
        self.store = Store(self.evaluator, budget)
        self.propagator = Propagator(self.store)
        size: cython.size_t = self.model.variable_count * cython.sizeof(cython.longlong)
        self.hints = cython.cast(cython.p_longlong, self.evaluator.allocate(size))
        self.hinted = False
        self.symmetric = self.model.interchangeable and not question.listing
        self.contradicted = False
        for variable, value in () if self.store.halted else question.pins:
            self.contradicted |= not self.store.narrow(variable, value, value)

    def advance(self, until: cython.longlong) -> cython.int:
        """Search until the store's effort reaches `until`, or there is something to report."""
        return PAUSED

    def take_turn(self, effort: cython.longlong) -> int:
        """Go on for about `effort` steps, and return a `Turn`."""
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

    def demand(self, ceiling: cython.double) -> None:
        """From now on, accept no cost above `ceiling`."""
        if ceiling < self.evaluator.ceiling:
            self.propagator.lower_ceiling(ceiling)
