"""Finds an irreducible infeasible subset: which of a caller's constraints cannot hold together."""

from collections.abc import Callable

from engine.budget import Budget
from engine.constraints.algorithms.backtracking import Backtracking
from engine.constraints.algorithms.search import SearchStatus
from engine.constraints.model.query import Query
from engine.constraints.propagation.store import ENDLESS
from engine.constraints.solution_pool import SolutionPool
from engine.result import Outcome, Result
from engine.rng import Random

Oracle = Callable[[Query], bool | None]  # Whether there is a solution; None if the budget ended first.


def backtracking_oracle(budget: Budget, rng: Random, effort: int = ENDLESS) -> Oracle:
    def has_solution(query: Query) -> bool | None:
        search = Backtracking(query, budget, rng)
        search.store.most_effort = effort
        status = search.run_slice(ENDLESS)
        if status == SearchStatus.TOO_DEEP and effort == ENDLESS:
            budget.end_because("depth")
        return {SearchStatus.FOUND: True, SearchStatus.EXHAUSTED: False}.get(SearchStatus(status))

    return has_solution


def explained_result(pool: SolutionPool, has_solution: Oracle) -> Result:
    """Return the pool's result, with the reason if there is no solution."""
    result, problem = pool.result(), pool.problem
    if result.outcome is not Outcome.INFEASIBLE:
        return result
    conflict: list[int] = []
    if problem.explains:
        pool.budget.watch(lambda: Result(result.outcome, result.answer | {"conflict": None}, result.stats))
        origins, minimal = minimal_conflict(problem.query(listing=False), has_solution, pool.budget)
        result.answer["conflict"] = conflict = [origin - 1 for origin in origins]
        if not minimal:
            result.warnings.append(
                "The budget ended while the conflict was being narrowed down: "
                "its constraints cannot hold together, but some may have no part in that."
            )
    result.warnings += problem.infeasibility_warnings(conflict)
    return result


def minimal_conflict(query: Query, has_solution: Oracle, budget: Budget) -> tuple[list[int], bool]:
    """Drop constraints for as long as the rest have no solution. Return those left, and whether each is needed.

    The deletion filter of Chinneck and Dravnieks (1991), trying several at a time so that a few among many are found
    in a logarithmic number of searches.
    """
    untested = list(range(1, query.model.origin_count))
    needed: list[int] = []
    dropped: list[int] = []
    count = max(1, len(untested) // 2)
    while untested:
        trial = untested[-count:]
        try:
            solvable = has_solution(Query(query.model, disabled=dropped + trial)) if budget.alive() else None
        except MemoryError:
            budget.end_because("memory")
            solvable = None
        if solvable is None:
            return sorted(needed + untested), False
        if solvable and len(trial) > 1:
            count = len(trial) // 2
            continue
        (needed if solvable else dropped).extend(trial)
        del untested[-count:]
        count = 1 if solvable else 2 * count
    return sorted(needed), True
