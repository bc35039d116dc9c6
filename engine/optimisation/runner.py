"""Turns a method, which drives a `LandscapeSearch`, into an algorithm with warm starts, targets and threads."""

import math
from collections.abc import Callable
from typing import Any

from engine.budget import Budget
from engine.optimisation.problem import OptimisationProblem
from engine.optimisation.search import Incumbent, LandscapeSearch
from engine.result import Outcome, Result
from engine.rng import Random

Method = Callable[..., None]  # Takes a `LandscapeSearch` and its own parameters.


def local_search(method: Method) -> Callable[..., Result]:
    """Each thread runs the method from a start of its own, and all share the best solution."""
    return _algorithm(method, threaded=True)


def exact_search(method: Method) -> Callable[..., Result]:
    """The method runs on one thread, and raises the incumbent's `bound` as far as it can prove."""
    return _algorithm(method, threaded=False)


def _algorithm(method: Method, *, threaded: bool) -> Callable[..., Result]:
    def run(
        problem: OptimisationProblem, budget: Budget, rng: Random, initial: Any, target: float | None, **params: Any
    ) -> Result:
        if problem.proven_infeasible:
            return Result(Outcome.INFEASIBLE, problem.unanswered().answer, {"history": []})
        target_cost = -math.inf if target is None else problem.cost_of(target)
        incumbent = Incumbent(target_cost, problem.infeasible_cost)
        generators = [rng.split() for _ in range(budget.threads)]
        searches: list[LandscapeSearch] = []

        def work(share: Budget, thread: int) -> None:
            try:
                search = LandscapeSearch(problem, share, generators[thread], incumbent, problem.initial)
                searches.append(search)
                if not share.ended():
                    method(search, **params)
                search.update_incumbent()
            except MemoryError:
                if thread == 0:  # The others only help.
                    share.end_because("memory")

        def report() -> Result:
            return _result(problem, incumbent, restarts=sum(search.restarts for search in searches))

        budget.watch(report)
        if threaded:
            budget.in_threads(work)
        else:
            work(budget, 0)
        return report()

    return run


def _result(problem: OptimisationProblem, incumbent: Incumbent, restarts: int) -> Result:
    solution, history = incumbent.read()
    if not history:
        outcome = Outcome.INFEASIBLE if incumbent.bound >= problem.infeasible_cost else Outcome.UNKNOWN
        return Result(outcome, problem.unanswered().answer, {"history": []})
    cost = history[-1][1]
    answer = {
        "solution": problem.decode(solution),
        "objective": problem.objective_of(cost),
        "bound": problem.objective_of(min(incumbent.bound, cost)) if math.isfinite(incumbent.bound) else None,
    }
    stats = {"history": [[round(ms, 3), problem.objective_of(cost)] for ms, cost in history], "restarts": restarts}
    outcome = Outcome.OPTIMAL if cost <= incumbent.bound else Outcome.FEASIBLE
    return Result(outcome, answer, stats)
