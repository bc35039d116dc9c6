"""Finds an irreducible infeasible subset: which of a caller's constraints cannot hold together."""

import itertools
from collections.abc import Callable, Sequence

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
    if (constraints := problem.origins_by_constraint()) is not None:
        query, unknown = problem.query(listing=False), result.answer | problem.describe_conflict(None)
        pool.budget.watch(lambda: Result(result.outcome, unknown, result.stats))
        origins, minimal = minimal_conflict(query, constraints, has_solution, pool.budget)
        what = "constraints"
        if minimal:  # Of a constraint that is needed and has one case, that case is needed.
            needed = {group[0] for group in constraints if len(group) == 1}.intersection(origins)
            cases = [[origin] for origin in origins if origin not in needed]
            origins, minimal = minimal_conflict(query, cases, has_solution, pool.budget, sorted(needed))
            what = "cases"
        result.answer |= problem.describe_conflict(origins)
        if not minimal:
            result.warnings.append(
                "The budget ended while the conflict was being narrowed down: "
                f"its {what} cannot hold together, but some may have no part in that."
            )
    result.warnings += problem.infeasibility_warnings(result.answer.get("conflict", ()))
    return result


def minimal_conflict(
    query: Query, groups: Sequence[list[int]], has_solution: Oracle, budget: Budget, kept: Sequence[int] = ()
) -> tuple[list[int], bool]:
    """Drop groups of origins for as long as the rest, with those `kept`, have no solution.

    Return the origins left, and whether each group of them is needed. This is the deletion filter of Chinneck and
    Dravnieks (1991), trying several at a time so that a few among many are found in a logarithmic number of searches.
    """
    untested, needed = list(groups), list(kept)
    count = max(1, len(untested) // 2)
    while untested:
        enabled = {*needed, *itertools.chain(*untested[:-count])}
        disabled = [origin for origin in range(1, query.model.origin_count) if origin not in enabled]
        try:
            solvable = has_solution(Query(query.model, disabled=disabled)) if budget.alive() else None
        except MemoryError:
            budget.end_because("memory")
            solvable = None
        if solvable is None:
            return sorted(itertools.chain(needed, *untested)), False
        if solvable and min(count, len(untested)) > 1:
            count = min(count, len(untested)) // 2
            continue
        needed += untested[-1] if solvable else ()
        del untested[-count:]
        count = 1 if solvable else 2 * count
    return sorted(needed), True
