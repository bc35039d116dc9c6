"""The solutions of one job, whichever algorithm or thread finds them, and the result that they make."""

import bisect
import math
import threading
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from engine.budget import Budget
from engine.constraints.model.evaluator import ConstraintEvaluator
from engine.constraints.problem import ConstraintProblem
from engine.result import Outcome, Result

MOST_HISTORY = 200
BYTES_PER_SOLUTION, BYTES_PER_VALUE = 500, 100


@dataclass(frozen=True)
class PoolEntry:
    values: tuple[int, ...]
    cost: float
    solution: Any


class SolutionPool:
    """Keeps the best solution, or the `wanted` best. Each is tested against the whole model, and its cost recomputed.

    When listing, one solution more than is wanted has to turn up before the list is known to be incomplete.
    """

    def __init__(
        self, problem: ConstraintProblem, budget: Budget, solutions: int | None, target: float | None, **_: Any
    ) -> None:
        self.problem, self.budget = problem, budget
        self.listing = solutions is not None
        self.wanted = solutions or 1
        self.sign = -1 if problem.maximises else 1
        self.target_cost: float | Fraction = -math.inf if target is None else self.sign * target
        if target is not None and problem.cost_scale:
            self.target_cost = self.sign * Fraction(repr(target)) * problem.cost_scale
        self.kept: list[PoolEntry] = []  # Cheapest first, then in the order found.
        self.has_more = False
        self.exhausted = False  # A search has shown that nothing else is within the cost limit.
        self.least_cost = problem.least_cost()
        self.history: list[list[float]] = []
        self.hint = problem.initial  # Values worth trying first.
        self.stats: dict[str, Any] = {}
        self._seen: set[tuple[int, ...]] = set()
        self._lock = threading.Lock()
        self._evaluator = ConstraintEvaluator(problem.model, budget)
        self._bytes_each = BYTES_PER_SOLUTION + BYTES_PER_VALUE * problem.model.variable_count
        budget.watch(lambda: self.result() if self.kept else None)
        if problem.initial is not None and problem.admits(problem.initial):
            self.offer(problem.initial)

    @property
    def finished(self) -> bool:
        if self.exhausted:
            return True
        if self.problem.has_objective:
            return self._meets_bound and not self.listing
        return self.has_more if self.listing else bool(self.kept)

    @property
    def _meets_bound(self) -> bool:
        return bool(self.kept) and self.least_cost is not None and self.kept[0].cost <= self.least_cost

    @property
    def cost_limit(self) -> float:
        """The greatest cost that is still of interest."""
        if not self.problem.has_objective or not (self.has_more if self.listing else self.kept):
            return math.inf
        worst = self.kept[-1].cost
        return math.nextafter(worst, -math.inf) if isinstance(worst, float) else worst - 1

    def offer(self, values: tuple[int, ...]) -> None:
        """Keep an assignment if it is a solution, is new, and is good enough."""
        values = self.problem.canonical(values)
        with self._lock:
            if values in self._seen or (cost := self._evaluator.cost(values)) is None:
                return
            if len(self.kept) == self.wanted:
                self.has_more = True
                if cost >= self.kept[-1].cost:
                    return
            elif not self.budget.reserve(self._bytes_each) and self.kept:
                self.budget.end_because("memory")
                return
            if self.problem.has_objective and (not self.kept or cost < self.kept[0].cost):
                self._improve(values, cost)
            self._seen.add(values)
            found = PoolEntry(values, cost, self.problem.describe(values))
            bisect.insort(self.kept, found, key=lambda entry: entry.cost)
            if len(self.kept) > self.wanted:
                self._seen.remove(self.kept.pop().values)

    def raise_bound(self, least_cost: float | None) -> None:
        if least_cost is not None and (self.least_cost is None or least_cost > self.least_cost):
            self.least_cost = least_cost

    def _improve(self, values: tuple[int, ...], cost: float) -> None:
        self.hint = values
        if len(self.history) == MOST_HISTORY:
            del self.history[1::2]
        self.history.append([round(self.budget.elapsed_ms(), 3), self._objective(cost)])
        if cost <= self.target_cost:
            self.budget.end_because("target")

    def _objective(self, cost: float) -> float:
        objective = self.sign * cost + 0  # Adding 0 turns -0.0 into 0.0.
        return objective / self.problem.cost_scale if self.problem.cost_scale else objective

    def result(self) -> Result:
        with self._lock:
            kept, history = self.kept[:], self.history[:]
        answer: dict[str, Any] = {"solution": kept[0].solution if kept else None}
        stats = dict(self.stats)
        outcome = Outcome.FEASIBLE if kept else Outcome.INFEASIBLE if self.exhausted else Outcome.UNKNOWN
        if self.problem.has_objective:
            answer["objective"] = self._objective(kept[0].cost) if kept else None
            stats["history"] = history
            least = kept[0].cost if kept and self.exhausted else self.least_cost
            if least is not None and outcome is not Outcome.INFEASIBLE:
                answer["bound"] = self._objective(least)
            if kept and least is not None and kept[0].cost <= least:
                outcome, answer["bound"] = Outcome.OPTIMAL, answer["objective"]
        answer |= self.problem.details(kept[0].values if kept else None)
        if self.listing:
            answer["solutions"] = [found.solution for found in kept]
            answer["complete"] = self.exhausted and not self.has_more
            if self.problem.has_objective:
                answer["objectives"] = [self._objective(found.cost) for found in kept]
        return Result(outcome, answer, stats)
