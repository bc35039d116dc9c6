"""Progressive deepening: search one ply deeper each time, so that an answer is always ready (Slate and Atkin, 1977).

Between depths an exact solver takes a turn, whose length depends on how likely it is to finish.
"""

import dataclasses
import functools
import math
from typing import Any

from engine.budget import Budget
from engine.games.alphabeta.deepening import Deepening
from engine.games.alphabeta.principal_variation import Lookahead
from engine.games.alphabeta.root_search import Scored
from engine.games.alphabeta.search_thread import candidate, is_decisive, proof
from engine.games.alphabeta.solver_root import Solution
from engine.games.answer import Candidate, answer, finished
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random

# Positions that the solver may visit for each one that deepening has.
SOLVER_SHARE_WHEN_LIKELY = 24
SOLVER_SHARE_WHEN_UNKNOWN = 0.5
SOLVER_SHARE_WHEN_HOPELESS = 0.08
LAST_CALL_FOR_SOLVER = 0.8  # Of the budget. The rest goes to deepening, unless that has nothing left to find.
OPTIMISM = 6  # How many times too high a game's guess at the cost of solving it may be.
NOMINAL_NODES_PER_MS = 10_000  # A fixed figure, so that the clock does not steer the search.


def search(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    *,
    quiescence: bool,
    weights: dict[str, float] | None,
    model: Any,
    top: int,
    level: int,
    selective: bool = True,
) -> Result:
    if problem.game.is_over():
        return finished(problem.notation)
    judge = problem.evaluated_by(weights, model)
    make_walker = functools.partial(Lookahead, quiescence=quiescence, selective=selective)
    return DeepeningWithSolver(problem, judge, budget, make_walker, top, level).run(rng)


class DeepeningWithSolver(Deepening):
    solution: Solution | None = None
    solver_turn = 0.0

    def estimate(self, scored: Scored, line: list[int]) -> Candidate:
        return candidate(self.iterations.state.evaluation, scored.move, scored.score, line, exact=False)

    def is_decided(self, scored: Scored) -> bool:
        return is_decisive(self.game, scored.score)

    def settle(self, last_turn: bool) -> bool:
        return self.solve(self.solver_allowance(last_turn))

    def advice(self) -> Scored:
        """Return the move that deepening likes best among those not yet solved."""
        solved = {scored.move for scored in self.solution.ranking} if self.solution else set()
        return next(scored for scored in self.iterations.ranking if scored.move not in solved)

    def solver_allowance(self, last_turn: bool) -> float:
        """Return how many positions the solver may visit now."""
        limits, cost = self.budget.limits, self.root.hints.solving_cost()
        likely = SOLVER_SHARE_WHEN_LIKELY * self.iterations.team.nodes
        if self.iterations.saw_the_end or self.is_decided(self.advice()):
            self.solver_turn = max(likely, 2 * self.solver_turn)
            return math.inf if last_turn and cost != math.inf else self.solver_turn
        if self.solution and self.solution.too_deep:
            return 0
        if cost == math.inf:  # A selective search can overlook a quick win, such as a mate by zugzwang.
            return 0 if self.game.won_on_points else SOLVER_SHARE_WHEN_HOPELESS * self.iterations.last_nodes
        if last_turn:
            return math.inf
        if cost is None:
            return SOLVER_SHARE_WHEN_UNKNOWN * self.iterations.last_nodes
        affordable = limits.nodes or NOMINAL_NODES_PER_MS * limits.time_ms
        used = 0 if limits.depth else self.budget.fraction_used()  # A depth budget must not depend on the clock.
        return min(likely, (LAST_CALL_FOR_SOLVER - used) * affordable / 2) if cost <= OPTIMISM * affordable else 0

    def solve(self, nodes: float) -> bool:
        """Give the solver a turn, and return whether all the moves that were asked for are now solved."""
        if nodes <= 0:
            return False
        solution = self.solution = self.solution or Solution(self.root, self.budget, self.iterations.moves)
        last_node = solution.team.nodes + nodes
        while len(solution.ranking) < self.iterations.wanted:
            advice = self.advice()
            in_sight = (
                self.root.hints.solving_cost() != math.inf or self.is_decided(advice) or self.iterations.saw_the_end
            )
            solution.take_advice(advice)
            if not solution.prove_next(last_node - solution.team.nodes, quick_wins_only=not in_sight):
                return False
        return True

    def result(self) -> Result:
        """Put what the solver has proven before what deepening expects."""
        ranking, certain = self.estimates(), self.certain_moves()
        if certain:
            assert self.solution is not None
            exact = [candidate(self.root.evaluation, move, score, [], exact=True) for move, score in certain]
            line = self.solution.line or (ranking[0].continuation if ranking[0].move == exact[0].move else [])
            exact[0] = dataclasses.replace(exact[0], continuation=line)
            listed, ceiling = {scored.move for scored in certain}, exact[-1].value
            rest = [other for other in ranking if other.move not in listed]
            ranking = exact + [dataclasses.replace(other, value=min(other.value, ceiling)) for other in rest]
        best = next(iter(certain or self.iterations.ranking), None)
        solved = best is not None and (self.is_decided(best) or bool(self.solution and self.solution.ranking))
        proven = proof(self.root.evaluation, best.score) if best and solved else None
        return answer(
            self.root.notation, ranking, self.top, solved=solved, proof=proven, stats={"iterations": list(self.log)}
        )

    def certain_moves(self) -> list[Scored]:
        """Return the solved moves; failing those, one that is sure to do better than deepening's choice."""
        solution = self.solution
        if solution is None or solution.ranking:
            return solution.ranking if solution else []
        if solution.lower == -math.inf or (solution.lower < 0 and is_decisive(self.game, solution.lower)):
            return []
        sure, hoped = Scored(solution.champion, solution.lower), self.iterations.ranking[0]
        if self.is_decided(hoped):
            return [sure] if sure.score > hoped.score else []
        outclassed = solution.ceilings.get(hoped.move, math.inf) < sure.score
        guaranteed = candidate(self.root.evaluation, sure.move, sure.score, [], exact=True).value
        return [sure] if outclassed or guaranteed > self.estimate(hoped, []).value else []
