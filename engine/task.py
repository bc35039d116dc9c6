"""A search that is ready to run, and the one place that runs it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.algorithm import Algorithm, resolve
from engine.budget import Budget
from engine.errors import within
from engine.limits import Limits
from engine.model_store import ModelStore
from engine.problem import Problem
from engine.result import Result
from engine.rng import Random


@dataclass(frozen=True)
class Task:
    problem: Problem
    algorithm: Algorithm
    params: dict[str, Any]
    limits: Limits
    seed: int

    def prepare(self) -> None:
        """Do what the budget does not cover: import the algorithm, and build what depends only on the problem."""
        resolve(self.algorithm.search)
        if self.algorithm.prepare:
            with within("problem"):
                resolve(self.algorithm.prepare)(self.problem, **self.params)

    def run(
        self,
        stop_flag: Any = None,
        publish: Callable[[Result], None] | None = None,
        model_store: ModelStore | None = None,
        session: str | None = None,
    ) -> Result:
        """Search, after `prepare`. Raises `Fault` if the caller's own rules go wrong. See `Budget` for `stop_flag`."""

        def publish_counted(result: Result, budget: Budget) -> None:
            if publish:
                publish(self._complete(self.problem.concluded(result, final=False), budget, stop_reason=None))

        self.problem.session = session
        search = resolve(self.algorithm.search)
        extras = {"model_store": model_store} if self.algorithm.learns else {}
        budget = Budget(self.limits, stop_flag, publish_counted if publish else None)
        with within("problem"):
            try:
                result = search(self.problem, budget, Random(self.seed), **self.params, **extras)
            except MemoryError:
                budget.end_because("memory")
                result = self.problem.unanswered()
            finally:
                budget.watch(None)  # Breaks the cycle of budget, snapshot and search, which frees the memory at once.
            if budget.error:
                raise budget.error
            result = self.problem.concluded(result, final=True)
        return self._complete(result, budget, budget.stop_reason)

    def _complete(self, result: Result, budget: Budget, stop_reason: str | None) -> Result:
        """Add the statistics that every search has, and the problem's warnings, to the algorithm's own."""
        stats = {
            "stop_reason": stop_reason,
            "nodes": budget.nodes,
            "depth": budget.depth,
            "search_ms": round(budget.elapsed_ms(), 3),
        }
        return Result(result.outcome, result.answer, stats | result.stats, [*self.problem.warnings, *result.warnings])
