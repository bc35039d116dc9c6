"""Rows to pair with columns, at the least total cost."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.optimisation.domains.assignment.matching import MinimumCostMatching
from engine.optimisation.problem import OptimisationProblem
from engine.result import Outcome, Result
from engine.rng import Random

MOST_LISTED = 12


class AssignmentProblem(OptimisationProblem):
    """A cost that is NaN forbids its pair. The matrix is kept with its shorter side as the rows."""

    kind = "assignment"
    interface = None  # It has no landscape: the exact method is quicker than any local search.

    def __init__(self, costs: NDArray[np.float64], maximises: bool) -> None:
        self.maximises, self.row_count = maximises, len(costs)
        self.transposed = costs.shape[0] > costs.shape[1]
        self.costs = np.ascontiguousarray(costs.T if self.transposed else costs)
        if maximises:
            np.negative(self.costs, out=self.costs)
        self.costs[np.isnan(self.costs)] = np.inf
        self.nbytes = self.costs.nbytes

    def describe(self, columns: NDArray[np.intp]) -> list[int | None]:
        solution: list[int | None] = [None] * self.row_count
        for pair in enumerate(columns.tolist()):
            row, column = pair[::-1] if self.transposed else pair
            solution[row] = column
        return solution

    def explain(self, crowded: list[int]) -> str:
        """Name the rows that break Hall's condition."""
        ours, theirs = ("column", "row") if self.transposed else ("row", "column")
        allowed = np.flatnonzero(np.isfinite(self.costs[crowded]).any(axis=0)).tolist()
        if not allowed:
            return f"Every pair is forbidden in {ours} {crowded[0]}."
        return f"These {ours}s: {_listed(crowded)} can be paired only with these fewer {theirs}s: {_listed(allowed)}."


def _listed(indexes: list[int]) -> str:
    rest = len(indexes) - MOST_LISTED
    return ", ".join(map(str, indexes[:MOST_LISTED])) + (f" and {rest:,} more" if rest > 0 else "")


def hungarian(problem: AssignmentProblem, budget: Budget, rng: Random, **_: Any) -> Result:
    columns, crowded = MinimumCostMatching(problem.costs.shape[1], budget).run(problem.costs, budget)
    result = problem.unanswered()
    if crowded:
        result.outcome, result.warnings = Outcome.INFEASIBLE, [problem.explain(crowded)]
    elif columns.min() >= 0:
        objective = problem.objective_of(math.fsum(problem.costs[np.arange(len(columns)), columns].tolist()))
        result.outcome = Outcome.OPTIMAL
        result.answer = {"solution": problem.describe(columns), "objective": objective, "bound": objective}
        result.stats["history"] = [[round(budget.elapsed_ms(), 3), objective]]
    return result
