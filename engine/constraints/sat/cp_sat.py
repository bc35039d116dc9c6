"""Runs CP-SAT under our budget: it stops when told to, and reports each solution as it is found."""

import math
from collections.abc import Callable
from typing import Any

from ortools.sat.python import cp_model

from engine.budget import Budget
from engine.constraints.algorithms import portfolio
from engine.constraints.algorithms.conflict import backtracking_oracle, explained_result
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.operations import Op
from engine.constraints.model.query import Query
from engine.constraints.problem import ConstraintProblem, prepare_start
from engine.constraints.sat.plan import TranslationPlan
from engine.constraints.sat.translation import Interrupted, Translation
from engine.constraints.solution_pool import SolutionPool
from engine.external import ExternalSolver
from engine.result import Result
from engine.rng import Random

QUICK_EFFORT = 300_000  # For backtracking, which settles most questions about a conflict before CP-SAT could start.
BYTES_PER_VARIABLE = 1_000
# The head start grows with the model, as CP-SAT's presolve does. It is counted in effort, so that a seed repeats it.
HEAD_START_SHARE = 0.25  # Of the time, at most.
TERMS_PER_HEAD_START_MS = 50
EFFORT_PER_MS = 100_000  # For each of the two searches.
# Core-guided search raises the bound until it meets a solution. Where few wishes must be broken that is far quicker
# than improving one solution after another, but it has little to show until it ends, so it gets only some of the time.
CORE_GUIDED = {"optimize_with_core": True, "linearization_level": 0, "num_workers": 1}
CORE_SHARE, LONGEST_CORE_MS = 0.5, 10_000
FEWEST_FOR_CORES, MOST_WEIGHTS_FOR_CORES = 10, 8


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
        pool.exhausted = solver.run(sat, offer, enumerate_all_solutions=pool.listing)
        return
    sat.minimize(translation.cost)
    budget = pool.budget
    if _counts_violations(translation.model) and not (pool.listing or budget.limits.nodes or budget.limits.depth):
        until_ms = budget.elapsed_ms() + min(CORE_SHARE * (budget.max_ms - budget.elapsed_ms()), LONGEST_CORE_MS)
        pool.exhausted = solver.run(sat, offer, until_ms, **CORE_GUIDED)
        pool.raise_bound(solver.bound)
        if pool.least_cost is not None:
            sat.add(translation.cost >= pool.least_cost)
    if not pool.finished:
        minimise(sat, translation, solver, pool, offer)


def _counts_violations(model: ConstraintModel) -> bool:
    """Say whether the cost is that of a MaxSAT problem: a sum of many truth values, with few distinct weights."""
    cost = model.builder.cost
    if cost is None or cost.op is not Op.SUM or len(cost.operands) < FEWEST_FOR_CORES:
        return False
    truths = sum(operand.is_boolean for operand in cost.operands)
    return 2 * truths >= len(cost.operands) and len(set(map(abs, cost.factors))) <= MOST_WEIGHTS_FOR_CORES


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
        if rank == 0:
            pool.raise_bound(solver.bound)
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
    """Runs CP-SAT under the budget. A node is one of its conflicts."""

    def __init__(self, plan: TranslationPlan, budget: Budget, rng: Random, stats: dict[str, Any]) -> None:
        self.plan, self.budget, self.rng, self.stats = plan, budget, rng, stats
        self.external = ExternalSolver(budget)
        self.warnings: list[str] = []
        self.last: tuple[int, ...] | None = None  # The latest run's final solution, and its bound on the cost.
        self.bound: int | None = None

    def run(
        self, sat: Any, offer: Callable[[tuple[int, ...]], bool | None], until_ms: float = math.inf, **settings: Any
    ) -> bool:
        """Offer solutions until told that they are enough. Return whether the search ran to its end."""
        self.last = self.bound = None
        if not self.budget.alive():
            return False
        solver = self._configured(settings)
        callback = SolutionCallback(self.external, offer)
        solver.best_bound_callback = lambda bound: self.external.guarded(lambda: self._note_bound(bound))
        status = self.external.run(lambda: solver.solve(sat, callback), solver.stop_search, until_ms)

        self.last = callback.last
        branches, conflicts = callback.counts if status is None else (solver.num_branches, solver.num_conflicts)
        self.stats["branches"] = self.stats.get("branches", 0) + branches
        within_nodes = self.budget.spend_many(conflicts)
        if status == cp_model.MODEL_INVALID:
            self.warnings.append(f"CP-SAT cannot take this model; try portfolio. It says: {sat.validate()[:200]}")
            return False
        if sat.has_objective() and status in (cp_model.FEASIBLE, cp_model.OPTIMAL):
            self._note_bound(solver.best_objective_bound)
        if callback.stopped:
            return False
        if status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            return True
        if until_ms == math.inf:
            self.budget.end_because("time" if within_nodes and self.budget.spend_many(1) else "nodes")
        return False

    def _note_bound(self, bound: float) -> None:
        self.bound = math.ceil(bound) if abs(bound) < 2**52 else None

    def _configured(self, settings: dict[str, Any]) -> Any:
        solver = cp_model.CpSolver()
        parameters = solver.parameters
        parameters.max_number_of_conflicts = self.budget.max_nodes - self.budget.nodes
        parameters.random_seed = self.rng.draw_seed() % 2**31
        parameters.num_workers = 1 if settings.get("enumerate_all_solutions") else self.budget.threads
        parameters.absolute_gap_limit = 0
        parameters.catch_sigint_signal = False
        if not self.plan.small:
            parameters.table_compression_level = 0  # OR-Tools 9.15 loses rows with larger values as it compresses.
        for name, value in settings.items():
            setattr(parameters, name, value)
        return solver


class SolutionCallback(cp_model.CpSolverSolutionCallback):
    def __init__(self, external: ExternalSolver, offer: Callable[[tuple[int, ...]], bool | None]) -> None:
        super().__init__()
        self.external, self.offer = external, offer
        self.last: tuple[int, ...] | None = None
        self.counts = 0, 0  # Branches and conflicts, by the last solution.
        self.stopped = False

    def on_solution_callback(self) -> None:
        self.external.guarded(self._take_solution)
        if self.stopped:
            self.stop_search()

    def _take_solution(self) -> None:
        self.last, self.counts = tuple(self.response_proto.solution), (self.num_branches, self.num_conflicts)
        self.stopped |= bool(self.offer(self.last)) or self.external.budget.ended()
