"""Estimates of the cost left that a puzzle's rules did not supply themselves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY, ceil
    from engine.rules.machine import HALTED, Machine

    Entry: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY, ceil
    from cython.cimports.engine.rules.machine import HALTED, Entry, Machine

FAR = cython.declare(cython.const[cython.double], 1e6)
ROUNDING = cython.declare(cython.const[cython.double], 1e-9)


@cython.cclass
class CellEstimator:
    """Reads a state's unpacked cells. `effort` counts its work, in about nanoseconds, for searches that take turns."""

    if TYPE_CHECKING:  # Declared in estimator.pxd.
        effort: int

    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        """Zero or more, and infinite only where it is proven that no goal can be reached."""
        return 0

    def estimate_each(self, states: cython.int[:, ::1]) -> list[float]:
        return [self.estimate(cython.address(states[row, 0])) for row in range(states.shape[0])]


@cython.final
@cython.cclass
class CombinedEstimator(CellEstimator):
    """The sum of two estimates that count different costs, or the greater of two that may count the same."""

    first: CellEstimator
    second: CellEstimator
    adds: cython.bint

    def __init__(self, first: CellEstimator, second: CellEstimator, adds: bool) -> None:
        self.first, self.second, self.adds = first, second, adds

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        before = self.first.effort + self.second.effort
        a = self.first.estimate(cells)
        b = self.second.estimate(cells) if a < INFINITY else a
        self.effort += self.first.effort + self.second.effort - before
        return a + b if self.adds else max(a, b)


@cython.final
@cython.cclass
class RoundedEstimator(CellEstimator):
    """Takes off what rounding may have added to a lower bound, and then rounds up if every path has a `whole` cost."""

    inner: CellEstimator
    whole: cython.bint

    def __init__(self, inner: CellEstimator, whole: bool) -> None:
        self.inner, self.whole = inner, whole

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        before = self.inner.effort
        bound = self.inner.estimate(cells) * (1 - ROUNDING)
        self.effort += self.inner.effort - before
        return ceil(bound) if self.whole else bound


@cython.final
@cython.cclass
class GoalCount(CellEstimator):
    """How many parts of the goal are unmet, plus a fraction that grows with how far they are from holding."""

    machine: Machine
    unmet: Entry
    distance: Entry
    size: cython.int

    def __init__(self, rules: Any, budget: Budget) -> None:
        self.machine = Machine(rules.goal_code, budget)
        self.unmet, self.distance = self.machine.entry("unmet"), self.machine.entry("distance")
        self.size = len(rules.state.opening)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        unmet: cython.double = 0
        distance: cython.double = 0
        state = cython.cast(cython.p_void, cells)
        self.effort += 20 + 2 * self.size
        # Every part is evaluated, so one may fault that the goal itself would have shielded.
        if self.machine.run(self.unmet, state, cython.address(unmet), 0) == HALTED:
            return FAR
        if self.machine.run(self.distance, state, cython.address(distance), 0) == HALTED:
            return FAR
        return unmet + 1 - 1 / (1 + distance)
