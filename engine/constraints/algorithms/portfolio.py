"""Runs the compiled searches: each thread interleaves its own in time slices, and all share one solution pool."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from engine.budget import Budget
from engine.constraints.algorithms.backtracking import Backtracking
from engine.constraints.algorithms.conflict import backtracking_oracle, explained_result
from engine.constraints.algorithms.generate_and_test import GenerateAndTest
from engine.constraints.algorithms.min_conflicts import MinConflicts
from engine.constraints.algorithms.search import ConstraintSearch, SearchStatus
from engine.constraints.model.query import Query
from engine.constraints.problem import ConstraintProblem
from engine.constraints.propagation.store import ENDLESS
from engine.constraints.solution_pool import SolutionPool
from engine.result import Result
from engine.rng import Random

# The last argument randomises the search, for threads beyond the first.
SearchFactory = Callable[[Query, Budget, Random, bool], ConstraintSearch]

EFFORT_PER_SLICE = 100_000  # Counted rather than timed, so that a seed repeats the result.
# Min-conflicts is the better at finding solutions, and only backtracking can show that there are no more.
PORTFOLIO: Sequence[SearchFactory] = (MinConflicts, Backtracking)


def backtracking(
    problem: ConstraintProblem, budget: Budget, rng: Random, propagation: str, ordering: str, **params: Any
) -> Result:
    return search([partial(Backtracking, propagation=propagation, ordering=ordering)], problem, budget, rng, **params)


def min_conflicts(problem: ConstraintProblem, budget: Budget, rng: Random, **params: Any) -> Result:
    return search([MinConflicts], problem, budget, rng, **params)


def generate_and_test(problem: ConstraintProblem, budget: Budget, rng: Random, **params: Any) -> Result:
    return search([GenerateAndTest], problem, budget, rng, **params)


def portfolio(problem: ConstraintProblem, budget: Budget, rng: Random, **params: Any) -> Result:
    return search(PORTFOLIO, problem, budget, rng, **params)


def search(
    factories: Sequence[SearchFactory], problem: ConstraintProblem, budget: Budget, rng: Random, **params: Any
) -> Result:
    pool = SolutionPool(problem, budget, **params)
    run(factories, pool, rng)
    return explained_result(pool, backtracking_oracle(budget, rng))


def run(
    factories: Sequence[SearchFactory],
    pool: SolutionPool,
    rng: Random,
    most_effort: int = ENDLESS,
    until_ms: float = math.inf,
) -> None:
    """Search until the pool is finished or the budget ends; or to `most_effort` in one search, or `until_ms`."""
    budget, query = pool.budget, pool.problem.query(pool.listing)
    generators = [rng.split() for _ in range(budget.threads)]

    def work(share: Budget, thread: int) -> None:
        searches = []
        for factory in factories:
            try:
                searches.append(factory(query, share, generators[thread], thread > 0))
                searches[-1].store.most_effort = most_effort
            except MemoryError:
                pass  # The others may need less.
        if searches:
            interleave(searches, pool, share, until_ms)
        elif thread == 0:
            share.end_because("memory")

    budget.in_threads(work)


def interleave(searches: list[ConstraintSearch], pool: SolutionPool, budget: Budget, until_ms: float) -> None:
    hint = None
    while not pool.finished and budget.alive() and budget.elapsed_ms() < until_ms:
        if hint is not pool.hint:
            hint = pool.hint
            for search in searches:
                search.suggest(hint or ())
        search = min(searches, key=lambda search: search.store.effort // EFFORT_PER_SLICE)
        search.limit_cost(pool.cost_limit)
        status = search.run_slice(EFFORT_PER_SLICE)
        if status == SearchStatus.FOUND:
            pool.offer(search.evaluator.assignment())
        elif status == SearchStatus.EXHAUSTED:
            pool.exhausted = True
        elif status == SearchStatus.TOO_DEEP:
            budget.end_because("depth")
        elif search.store.halted:
            return
