"""Runs CP-SAT under our budget: it stops when told to, and reports each solution as it is found."""

import math
import threading
from collections.abc import Callable
from typing import Any

import psutil
from ortools.sat.python import cp_model

from engine.budget import Budget
from engine.constraints.algorithms import portfolio
from engine.constraints.algorithms.conflict import backtracking_oracle, explained_result
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.query import Query
from engine.constraints.problem import ConstraintProblem, prepare_start
from engine.constraints.sat.plan import TranslationPlan
from engine.constraints.sat.translation import Interrupted, Translation
from engine.constraints.solution_pool import SolutionPool
from engine.result import Result
from engine.rng import Random

POLL_INTERVAL_S = 0.002
SHUTDOWN_SHARE = 0.02  # The share of the time that is kept back, because CP-SAT is slow to stop.
QUICK_EFFORT = 300_000  # For backtracking, which settles most questions about a conflict before CP-SAT could start.
BYTES_PER_VARIABLE = 1_000
# The head start grows with the model, as CP-SAT's presolve does. It is counted in effort, so that a seed repeats it.
HEAD_START_SHARE = 0.25  # Of the time, at most.
TERMS_PER_HEAD_START_MS = 50
EFFORT_PER_MS = 100_000  # For each of the two searches.


def prepare(problem: ConstraintProblem, **params: Any) -> None:
    prepare_start(problem, **params)
    translated(problem.model)


def translated(model: ConstraintModel) -> Translation:
    """Return the translation of a model, which is kept with it."""
    if "translation" not in model.derived:
        model.derived["translation"] = translation = Translation(model)
        model.nbytes += BYTES_PER_VARIABLE * len(translation.sat.proto.variables)
    kept: Translation = model.derived["translation"]
    return kept


def search(problem: ConstraintProblem, budget: Budget, rng: Random, **params: Any) -> Result:
    return finish_with_cp_sat(SolutionPool(problem, budget, **params), rng)


def hybrid(problem: ConstraintProblem, budget: Budget, rng: Random, **params: Any) -> Result:
    """Our own searches go first: they often have a solution before CP-SAT could finish its presolve.

    It is not given that solution as a hint, for it reaches better ones sooner from a start of its own.
    """
    pool = SolutionPool(problem, budget, **params)
    head_start_ms = min(HEAD_START_SHARE * budget.max_ms, problem.model.node_count / TERMS_PER_HEAD_START_MS)
    is_counted = budget.limits.nodes or budget.limits.depth  # Then a seed must repeat it, whatever the clock says.
    until_ms = budget.max_ms if is_counted else HEAD_START_SHARE * budget.max_ms
    portfolio.run(portfolio.PORTFOLIO, pool, rng, int(EFFORT_PER_MS * head_start_ms), until_ms)
    return finish_with_cp_sat(pool, rng)


def finish_with_cp_sat(pool: SolutionPool, rng: Random) -> Result:
    """Let CP-SAT add to the pool, unless it is finished, and explain a lack of solutions."""
    budget, translation = pool.budget, translated(pool.problem.model)
    solver = CpSatRunner(translation.plan, budget, rng, pool.stats)
    if not pool.finished and budget.alive():
        solve(translation, solver, pool)
    quick_oracle = backtracking_oracle(budget, rng, QUICK_EFFORT)

    def has_solution(part: Query) -> bool | None:
        if (answer := quick_oracle(part)) is not None:
            return answer
        found: list[tuple[int, ...]] = []
        try:
            completed = solver.run(Translation(part.model, part.disabled, budget.alive).sat, found.append)
        except Interrupted:
            return None
        return bool(found) if found or completed else None

    result = explained_result(pool, has_solution)
    result.warnings += solver.warnings
    return result


def solve(translation: Translation, solver: "CpSatRunner", pool: SolutionPool) -> None:
    sat, variables = translation.sat.clone(), translation.variables
    for variable, value in pool.problem.query(pool.listing).fixed_values:
        sat.add(variables[variable] == value)
    for variable, value in zip(variables, pool.problem.initial or (), strict=False):
        sat.add_hint(variable, value)

    def offer(values: tuple[int, ...]) -> bool:
        pool.offer(values[: len(variables)])
        return pool.finished

    if translation.cost is None:
        pool.exhausted = solver.run(sat, offer, enumerate_all=pool.listing)
    else:
        sat.minimize(translation.cost)
        minimise(sat, translation, solver, pool, offer)


def minimise(
    sat: Any,
    translation: Translation,
    solver: "CpSatRunner",
    pool: SolutionPool,
    offer: Callable[[tuple[int, ...]], bool],
) -> None:
    """Find the best solution; for a list, then the best of the rest, and so on until one is left over."""
    variables = translation.variables
    for rank in range(pool.wanted + pool.listing):
        completed = solver.run(sat, offer)
        if rank == 0 and solver.bound is not None:
            pool.least_cost = max(solver.bound, pool.least_cost or -math.inf)
        if not completed:
            return
        if solver.last is None:
            break
        if pool.listing:
            sat.clear_hints()
            sat.add_forbidden_assignments(variables, [solver.last[: len(variables)]])
            if pool.has_more and rank + 1 == pool.wanted:
                break
    pool.exhausted = True


class CpSatRunner:
    """CP-SAT solves on a thread of its own while this one watches the budget. A node is one of its conflicts."""

    def __init__(self, plan: TranslationPlan, budget: Budget, rng: Random, stats: dict[str, Any]) -> None:
        self.plan, self.budget, self.rng, self.stats = plan, budget, rng, stats
        self.process = psutil.Process()
        self.rss_limit = self.process.memory_info().rss + budget.bytes_left()
        self.warnings: list[str] = []
        self.last: tuple[int, ...] | None = None  # The latest run's final solution, and its bound on the cost.
        self.bound: int | None = None

    def run(self, sat: Any, offer: Callable[[tuple[int, ...]], bool | None], enumerate_all: bool = False) -> bool:
        """Offer solutions until told that they are enough. Return whether the search ran to its end."""
        self.last = self.bound = None
        if not self.budget.alive():
            return False
        solver = self._configured(enumerate_all)
        callback = SolutionCallback(self.budget, offer)
        statuses: list[Any] = []
        thread = threading.Thread(target=lambda: statuses.append(solver.solve(sat, callback)))
        thread.start()
        while thread.is_alive():
            if self.process.memory_info().rss > self.rss_limit:
                self.budget.end_because("memory")
            if not self.budget.alive():
                solver.stop_search()
            thread.join(POLL_INTERVAL_S)

        self.last = callback.last
        self.stats["branches"] = self.stats.get("branches", 0) + solver.num_branches
        within_nodes = self.budget.spend_many(solver.num_conflicts)
        if statuses[0] == cp_model.MODEL_INVALID:
            self.warnings.append(f"CP-SAT cannot take this model; try portfolio. It says: {sat.validate()[:200]}")
            return False
        if sat.has_objective() and statuses[0] in (cp_model.FEASIBLE, cp_model.OPTIMAL):
            self.bound = math.ceil(solver.best_objective_bound) if abs(solver.best_objective_bound) < 2**52 else None
        if callback.stopped:
            return False
        if statuses[0] in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            return True
        self.budget.end_because("time" if within_nodes and self.budget.spend_many(1) else "nodes")
        return False

    def _configured(self, enumerate_all: bool) -> Any:
        solver = cp_model.CpSolver()
        parameters = solver.parameters
        left_ms = self.budget.max_ms * (1 - SHUTDOWN_SHARE) - self.budget.elapsed_ms()
        parameters.max_time_in_seconds = max(0, left_ms / 1000)
        parameters.max_number_of_conflicts = self.budget.max_nodes - self.budget.nodes
        parameters.random_seed = self.rng.draw_seed() % 2**31
        parameters.enumerate_all_solutions = enumerate_all
        parameters.num_workers = 1 if enumerate_all else self.budget.threads
        parameters.absolute_gap_limit = 0
        parameters.catch_sigint_signal = False
        if not self.plan.small:
            parameters.table_compression_level = 0  # OR-Tools 9.15 loses rows with larger values as it compresses.
        return solver


class SolutionCallback(cp_model.CpSolverSolutionCallback):
    def __init__(self, budget: Budget, offer: Callable[[tuple[int, ...]], bool | None]) -> None:
        super().__init__()
        self.budget, self.offer = budget, offer
        self.last: tuple[int, ...] | None = None
        self.stopped = False

    def on_solution_callback(self) -> None:
        self.last = tuple(self.response_proto.solution)
        try:
            self.stopped |= bool(self.offer(self.last)) or self.budget.ended()
        except BaseException as error:
            self.budget.fail(error)
        if self.stopped:
            self.stop_search()
