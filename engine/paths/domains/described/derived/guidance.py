"""Derives a puzzle's estimates, each when it is first asked for, and within the search's budget."""

import contextlib
import functools
from collections.abc import Iterator

import numpy as np

from engine.budget import Budget
from engine.paths.domains.described.derived.abstraction import Abstraction, TooVague, patterns
from engine.paths.domains.described.derived.grounding import Grounder
from engine.paths.domains.described.derived.pattern_database import DerivedDatabase
from engine.paths.domains.described.derived.relaxation import LandmarkCut, RelaxedPlan
from engine.paths.domains.described.derived.relaxed_graph import RelaxedGraph
from engine.paths.domains.described.derived.task import PlanningTask, only_value
from engine.paths.domains.described.derived.token_distances import TokenDistances
from engine.paths.domains.described.derived.tokens import TokenKind, token_kinds
from engine.paths.domains.described.estimator import CellEstimator, CombinedEstimator, RoundedEstimator
from engine.paths.domains.described.problem import PuzzleProblem
from engine.rng import Random
from engine.rules.symbolic.executor import Intractable

TIME_SHARE = 0.3  # Of the time that is left, for each step of the derivation.
MOST_COPIED_VALUES = 100_000
DATABASE_STATES_PER_MS, MOST_DATABASE_STATES = 60, 600_000
DATABASE_BYTES_PER_STATE = 400  # While it is built, and with room for the others.
WORK_PER_STATE = 1_000
SAMPLES, STEPS_BETWEEN_SAMPLES = 16, 4
MOST_CUT_EFFORT = 100_000  # Landmark cuts that take longer than this are not worth their better estimates.
LEAST_GAIN = 1.03


def lower_bound(problem: PuzzleProblem, budget: Budget) -> CellEstimator | None:
    """Return the estimate that `heuristic: "derived"` stands for."""
    guidance = Guidance(problem, budget)
    if guidance.lower_bound is None and not budget.ended():
        problem.warn(f"No estimate could be derived, so the search was blind. {guidance.obstacle}".strip())
    return guidance.lower_bound


class Guidance:
    """An estimate is None if it cannot be derived in time, or would say nothing."""

    def __init__(self, problem: PuzzleProblem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.obstacle = ""
        self.deadline_ms = 0.0
        self.task: PlanningTask | None = None
        self._begin_step()
        grounder = Grounder(problem.rules, problem.start, problem.ranges, self._has_time)
        try:
            self.task = grounder.task()
        except Intractable as reason:
            self.obstacle = f"`{'/'.join(map(str, ('rules', *reason.at.place)))}`: {reason}"
        if self.task and any(not goal.pre for goal in self.task.goals):
            self.task, self.obstacle = None, "The goal depends on no variable with few enough values."

    def _begin_step(self) -> None:
        now, limits = self.budget.elapsed_ms(), self.budget.limits
        share = 1 if limits.nodes or limits.depth else TIME_SHARE  # A counted search must not depend on the clock.
        self.deadline_ms = now + share * (self.budget.max_ms - now)

    def _has_time(self) -> bool:
        return bool(self.budget.alive() and self.budget.elapsed_ms() < self.deadline_ms)

    def estimate_start(self, estimator: CellEstimator) -> float:
        return estimator.estimate_each(np.frombuffer(self.problem.start, np.intc).reshape(1, -1).copy())[0]

    @functools.cached_property
    def _token_kinds(self) -> list[TokenKind]:
        return token_kinds(self.task) if self.task else []

    @functools.cached_property
    def token_distances(self) -> CellEstimator | None:
        if self.task is None or not self._token_kinds:
            return None
        self._begin_step()
        return TokenDistances(self.task, self._token_kinds, self._has_time)

    @functools.cached_property
    def _graph(self) -> RelaxedGraph | None:
        if self.task is None or not self.budget.alive():
            return None
        copied = sum(len(mapping) for operator in self.task.operators for _, mapping in operator.copies.values())
        return RelaxedGraph(self.task) if copied <= MOST_COPIED_VALUES else None

    @functools.cached_property
    def relaxed_plan(self) -> CellEstimator | None:
        return RelaxedPlan(self._graph, self.budget) if self._graph else None

    @functools.cached_property
    def lower_bound(self) -> CellEstimator | None:
        """The greatest of several bounds. One is left out if it adds nothing to quicker ones on a sample of states."""
        if self.task is None:
            return None
        space = self.problem.open_space(informed=False)
        space.attach(self.budget, None)
        samples = space.random_walk((), SAMPLES * STEPS_BETWEEN_SAMPLES, Random(0))[::STEPS_BETWEEN_SAMPLES].copy()
        space.attach(None, None)
        bound, best = None, np.zeros(len(samples))
        for estimator in self.bounds() if len(samples) else ():
            estimates = np.maximum(best, estimator.estimate_each(samples))
            finite = np.isfinite(estimates)
            if np.isfinite(best[~finite]).any() or estimates[finite].sum() > LEAST_GAIN * best[finite].sum():
                bound = estimator if bound is None else CombinedEstimator(bound, estimator, adds=False)
                best = estimates
        return bound and RoundedEstimator(bound, whole=self.problem.rules.cost_scale == 1)

    def bounds(self) -> Iterator[CellEstimator]:
        if self.token_distances:
            yield self.token_distances
        if databases := list(self._databases()):
            self.problem.stats["abstract_states"] = sum(database.size for database in databases)
            yield _total(list(databases))
        if self._graph and self._has_time():
            cuts = LandmarkCut(self._graph, self.budget)
            self.estimate_start(cuts)
            if cuts.effort <= MOST_CUT_EFFORT:
                yield cuts

    def _databases(self) -> Iterator[DerivedDatabase]:
        assert self.task is not None
        self._begin_step()
        task, budget = self.task, self.budget
        by_time = min(DATABASE_STATES_PER_MS * budget.limits.time_ms, budget.max_nodes)
        most_states = min(MOST_DATABASE_STATES, max(by_time, 20_000), budget.max_bytes // DATABASE_BYTES_PER_STATE)
        costs = [operator.cost for operator in task.operators]
        for pattern in patterns(task, self._moved_values(), most_states):
            if not self._has_time():
                return
            with contextlib.suppress(TooVague, MemoryError):
                abstraction = Abstraction(task, pattern)
                database = DerivedDatabase(abstraction, most_states, budget)
                if database.build(abstraction, costs, WORK_PER_STATE * most_states, budget):
                    yield database

    def _moved_values(self) -> list[tuple[range, int]]:
        """List the values that the goal places in an array, and that operators only move about it."""
        assert self.task is not None
        task = self.task
        tokens = {(kind.cells[0], kind.value) for kind in self._token_kinds}
        moved = []
        for array in task.arrays:
            cells = [cell for cell in array if task.varies(cell)]
            copies = [copy for each in task.operators for cell, copy in each.copies.items() if cell in array]
            is_permuted = bool(copies) and all(
                source in array and all(old == new for old, new in mapping.items()) for source, mapping in copies
            )
            for value in dict.fromkeys(only_value(task.required(cell)) for cell in cells if task.goals):
                if value is not None and (is_permuted or (cells[0], value) in tokens):
                    moved.append((array, value))
        return moved


def _total(estimators: list[CellEstimator]) -> CellEstimator:
    if len(estimators) == 1:
        return estimators[0]
    half = len(estimators) // 2
    return CombinedEstimator(_total(estimators[:half]), _total(estimators[half:]), adds=True)
