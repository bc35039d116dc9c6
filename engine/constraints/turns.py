"""Runs the compiled searches: each thread lets its searches take turns, and all report to the same findings."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from engine.budget import Budget
from engine.constraints.algorithms.backtracking import Backtracking
from engine.constraints.algorithms.generate_and_test import GenerateAndTest
from engine.constraints.algorithms.min_conflicts import MinConflicts
from engine.constraints.conflict import backtracking_oracle, explained
from engine.constraints.findings import Findings
from engine.constraints.problem import ConstraintProblem
from engine.constraints.search import Question, Search, Turn
from engine.constraints.store import ENDLESS
from engine.result import Result
from engine.rng import Random

Method = Callable[[Question, Budget, Random, bool], Search]  # The last argument asks it to differ from its twins.

EFFORT_PER_TURN = 100_000  # Counted rather than timed, so that a seed repeats the result.
# Min-conflicts is the better at finding solutions, and only backtracking can show that there are no more.
PORTFOLIO: Sequence[Method] = (MinConflicts, Backtracking)


def backtracking(
    problem: ConstraintProblem, budget: Budget, rng: Random, propagation: str, ordering: str, **wishes: Any
) -> Result:
    return search([partial(Backtracking, propagation=propagation, ordering=ordering)], problem, budget, rng, **wishes)


def min_conflicts(problem: ConstraintProblem, budget: Budget, rng: Random, **wishes: Any) -> Result:
    return search([MinConflicts], problem, budget, rng, **wishes)


def generate_and_test(problem: ConstraintProblem, budget: Budget, rng: Random, **wishes: Any) -> Result:
    return search([GenerateAndTest], problem, budget, rng, **wishes)


def portfolio(problem: ConstraintProblem, budget: Budget, rng: Random, **wishes: Any) -> Result:
    return search(PORTFOLIO, problem, budget, rng, **wishes)


def search(methods: Sequence[Method], problem: ConstraintProblem, budget: Budget, rng: Random, **wishes: Any) -> Result:
    findings = Findings(problem, budget, **wishes)
    run(methods, findings, rng)
    return explained(findings, backtracking_oracle(budget, rng))


def run(
    methods: Sequence[Method], findings: Findings, rng: Random, most_effort: int = ENDLESS, until_ms: float = math.inf
) -> None:
    """Search until the findings are finished or the budget ends; or to `most_effort` in one search, or `until_ms`."""
    budget, question = findings.budget, findings.problem.question(findings.listing)
    generators = [rng.split() for _ in range(budget.threads)]

    def work(share: Budget, thread: int) -> None:
        searches = []
        for method in methods:
            try:
                searches.append(method(question, share, generators[thread], thread > 0))
                searches[-1].store.most_effort = most_effort
            except MemoryError:
                pass  # The others may need less.
        if searches:
            take_turns(searches, findings, share, until_ms)
        elif thread == 0:
            share.end_because("memory")

    budget.in_threads(work)


def take_turns(searches: list[Search], findings: Findings, budget: Budget, until_ms: float) -> None:
    hint = None
    while not findings.finished and budget.alive() and budget.elapsed_ms() < until_ms:
        if hint is not findings.hint:
            hint = findings.hint
            for search in searches:
                search.suggest(hint or ())
        search = min(searches, key=lambda search: search.store.effort // EFFORT_PER_TURN)
        search.demand(findings.ceiling)
        ending = search.take_turn(EFFORT_PER_TURN)
        if ending == Turn.FOUND:
            findings.offer(search.evaluator.assignment())
        elif ending == Turn.EXHAUSTED:
            findings.exhausted = True
        elif ending == Turn.TOO_DEEP:
            budget.end_because("depth")
        elif search.store.halted:
            return
