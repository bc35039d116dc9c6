"""Solves a puzzle that has no heuristic: finds some plan, shortens it, and proves it best if there is time.

Several searches take turns, by counted effort, so that a seed and a node budget repeat the result.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.budget import Budget
from engine.paths.domains.described.derived.guidance import Guidance
from engine.paths.domains.described.estimator import CellEstimator, GoalCount
from engine.paths.domains.described.problem import PuzzleProblem
from engine.paths.domains.described.searches import NeighbourhoodSearch, SlicedSearch, SliceEnd, WidthSearch
from engine.paths.search import PathSearch
from engine.result import Result
from engine.rng import Random

SLICE = 1_000_000  # About a millisecond.
# For blind search, which solves a small puzzle sooner than anything could be derived.
HEAD_START = 150 * SLICE
HEAD_START_SHARE = 0.05  # Of the budget, at most.
EFFORT_BEFORE_DATABASES = 300 * SLICE
WEIGHTS = (5, 3, 2, 1.5, 1.25)
FIRST_NEIGHBOURHOOD = 2_000
LOW_MEMORY_SHARE = 0.2


def prepare(problem: PuzzleProblem, **_: Any) -> None:
    problem.space = problem.open_space(informed=False)


def planner(problem: PuzzleProblem, budget: Budget, rng: Random, model: Any, **_: Any) -> Result:
    return Planner(problem, budget, model).run()


@dataclass
class ScheduledSearch:
    """A search, how many slices it gets in each round, and what takes its place when it is over."""

    search: SlicedSearch
    slices: int
    successor: Callable[[], SlicedSearch | None] = lambda: None


class Planner(PathSearch):
    problem: PuzzleProblem

    def __init__(self, problem: PuzzleProblem, budget: Budget, model: Any) -> None:
        super().__init__(problem, budget)
        self.model = model
        self.plan: list[int] = []

    def explore(self) -> None:
        self.finder: CellEstimator | None = None  # The estimate that led to the first plan.
        self.effort = self.states = 0
        self.turns = {"proof": ScheduledSearch(self.best_first(None, 0, admissible=True), 1)}
        try:
            head_start = min(HEAD_START, HEAD_START_SHARE * SLICE * self.budget.limits.time_ms)
            self.take_turns(
                lambda: self.effort < head_start and self.budget.nodes < HEAD_START_SHARE * self.budget.max_nodes
            )
            if not self.is_over():
                guidance = Guidance(self.problem, self.budget)
                self.find_plan(guidance)
                self.improve_plan(guidance)
        finally:
            for role in list(self.turns):
                self.drop(role)

    def find_plan(self, guidance: Guidance) -> None:
        learnt = self.model.estimator(self.budget) if self.model else None
        quick = learnt or guidance.token_distances or GoalCount(self.problem.rules, self.budget)
        is_informed = not isinstance(quick, GoalCount)
        self.turns["width"] = ScheduledSearch(self.width_search(quick), 8 if is_informed else 1)
        if relaxed := guidance.relaxed_plan:
            self.turns["relaxed"] = ScheduledSearch(self.best_first(relaxed, 1, g_weight=0), 1 if is_informed else 2)
        self.take_turns(lambda: self.route is None and (is_informed or self.effort < EFFORT_BEFORE_DATABASES))
        if self.route is None and not self.is_over():
            if bound := self.guide_proof(guidance):
                self.turns["databases"] = ScheduledSearch(self.width_search(bound), 2)
            self.take_turns(lambda: self.route is None)
        for role in self.turns.keys() - {"proof"}:
            self.drop(role)

    def improve_plan(self, guidance: Guidance) -> None:
        if self.is_over():
            return
        bound = self.guide_proof(guidance)
        # A relaxed plan or a learnt estimate that has found one plan is the better guide. Otherwise a bound is.
        trusted = self.finder is not None and (self.model or self.finder is guidance.relaxed_plan)
        guide = self.finder if trusted else bound or self.finder
        weights = iter(WEIGHTS if guide else ())
        sizes = (FIRST_NEIGHBOURHOOD * 2**doublings for doublings in range(19))

        def next_weighted() -> SlicedSearch | None:
            return self.best_first(guide, weight) if (weight := next(weights, None)) else None

        def next_neighbourhood() -> SlicedSearch | None:
            size, space = next(sizes, None), self.problem.open_space(informed=False)
            return NeighbourhoodSearch(self.problem, self.budget, space, self.plan, size) if size else None

        for role, successor in ("weighted", next_weighted), ("neighbourhood", next_neighbourhood):
            if search := successor():
                self.turns[role] = ScheduledSearch(search, 1, successor)
        if "proof" in self.turns:
            self.turns["proof"].slices = 3
        self.take_turns(lambda: True)

    def guide_proof(self, guidance: Guidance) -> CellEstimator | None:
        """Return the derived lower bound. A* takes over from blind search, unless that has got far beyond it."""
        bound, proof = guidance.lower_bound, self.turns.get("proof")
        if bound and (proof is None or proof.search.described.estimator is None):
            if guidance.estimate_start(bound) >= self.bound / 2:
                self.drop("proof")
                self.turns["proof"] = ScheduledSearch(self.best_first(bound, 1, admissible=True), 1)
        return bound

    # The searches

    def best_first(
        self, estimator: CellEstimator | None, h_weight: float, g_weight: float = 1, admissible: bool = False
    ) -> SlicedSearch:
        space = self.problem.guided_space(estimator, admissible=admissible)
        return SlicedSearch(self.problem, self.budget, space, g_weight, h_weight)

    def width_search(self, estimator: CellEstimator) -> SlicedSearch:
        return WidthSearch(self.problem, self.budget, self.problem.guided_space(estimator, admissible=False))

    def is_over(self) -> bool:
        return bool(self.bound >= self.cost * (1 - 1e-12) or not self.budget.alive())

    @property
    def cost(self) -> float:
        return math.inf if self.route is None else float(self.route.cost)

    def take_turns(self, wanted: Callable[[], bool]) -> None:
        while wanted() and not self.is_over():
            if not self.turns:
                self.budget.end_because("memory")
            for role in list(self.turns):
                if role in self.turns and wanted() and not self.is_over():
                    self.take_turn(role, self.turns[role])
            if self.budget.bytes_left() < LOW_MEMORY_SHARE * self.budget.max_bytes and len(self.turns) > 1:
                self.drop(max(self.turns, key=self.expendability))

    def expendability(self, role: str) -> tuple[bool, int]:
        """Blind search is the first to go while there is no plan, and the proof the last once there is one."""
        return (role == "proof") == (self.route is None), self.turns[role].search.tree.count

    def take_turn(self, role: str, turn: ScheduledSearch) -> None:
        search, had_plan = turn.search, self.route is not None
        search.limit_cost(self.cost)
        end = search.run_slice(turn.slices * SLICE)
        self.effort += turn.slices * SLICE
        self.stats["states"] = self.states = max(self.states, search.tree.states)
        if end is SliceEnd.FOUND and search.route is not None and search.route.cost < self.cost:
            self.route, self.plan = search.route, search.moves_to_current()
            self.finder = self.finder if had_plan else search.described.estimator
            self.stats["history"] = [
                *self.stats.get("history", [])[-199:],
                [round(self.budget.elapsed_ms(), 3), self.cost],
            ]
        if role == "proof":
            self.bound = max(self.bound, min(search.bound, self.cost) if end is SliceEnd.PAUSED else self.cost)
        elif end is SliceEnd.EXHAUSTED and not had_plan:  # Only proven dead ends were left out.
            self.bound = math.inf
        if end is not SliceEnd.PAUSED:
            self.drop(role)
            if not self.is_over() and (successor := turn.successor()):
                self.turns[role] = ScheduledSearch(successor, turn.slices, turn.successor)

    def drop(self, role: str) -> None:
        if turn := self.turns.pop(role, None):
            turn.search.close()

    def result(self) -> Result:
        result = super().result()
        result.answer["bound"] = self.bound if self.bound < math.inf else None
        return result
