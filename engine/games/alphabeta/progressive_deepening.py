"""Progressive deepening: search one ply deeper each time, so that an answer is always ready (Slate and Atkin, 1977).

Between depths an exact solver takes a turn, whose length depends on how likely it is to finish.
"""

import dataclasses
import functools
import math
from typing import Any

from engine.budget import Budget
from engine.games.alphabeta.deepening import IterativeDeepening
from engine.games.alphabeta.principal_variation import PrincipalVariationSearch
from engine.games.alphabeta.root_search import Scored
from engine.games.alphabeta.search_thread import candidate, is_decisive, proof
from engine.games.alphabeta.solver_root import SolverRoot
from engine.games.answer import Candidate, answer
from engine.games.live.move_search import move_search
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random

# Positions that the solver may visit for each one that deepening has.
SOLVER_SHARE_WHEN_LIKELY = 24
SOLVER_SHARE_WHEN_UNKNOWN = 0.5
SOLVER_SHARE_WHEN_HOPELESS = 0.08
SOLVER_CUT_OFF = 0.8  # Of the budget. The rest goes to deepening, unless that has nothing left to find.
COST_TOLERANCE = 6  # How many times too high a game's estimate of the cost of solving it may be.
NOMINAL_NODES_PER_MS = 10_000  # A fixed figure, so that the clock does not steer the search.


@move_search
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
    evaluated = problem.evaluated_by(weights, model)
    make_thread = functools.partial(PrincipalVariationSearch, quiescence=quiescence, selective=selective)
    settings = quiescence, selective, weights, model
    return ProgressiveDeepening(problem, evaluated, budget, make_thread, top, level, settings).run(rng)


class ProgressiveDeepening(IterativeDeepening):
    solver: SolverRoot | None = None
    solver_turn = 0.0

    def estimate(self, scored: Scored, line: list[int]) -> Candidate:
        return candidate(self.search.state.evaluation, scored.move, scored.score, line, exact=False)

    def is_decided(self, scored: Scored) -> bool:
        return is_decisive(self.game, scored.score)

    def settle(self, last_turn: bool) -> bool:
        return self.solve(self.solver_allowance(last_turn))

    def best_unsolved(self) -> Scored:
        """Return the move that deepening likes best among those not yet solved."""
        solved = {scored.move for scored in self.solver.ranking} if self.solver else set()
        return next(scored for scored in self.search.ranking if scored.move not in solved)

    def solver_allowance(self, last_turn: bool) -> float:
        """Return how many positions the solver may visit now."""
        limits, cost = self.budget.limits, self.root.hints.solving_cost()
        likely = SOLVER_SHARE_WHEN_LIKELY * self.search.pool.nodes
        if self.search.is_exhaustive or self.is_decided(self.best_unsolved()):
            self.solver_turn = max(likely, 2 * self.solver_turn)
            return math.inf if last_turn and cost != math.inf else self.solver_turn
        if self.solver and self.solver.too_deep:
            return 0
        if cost == math.inf:  # A selective search can overlook a quick win, such as a mate by zugzwang.
            return 0 if self.game.won_on_points else SOLVER_SHARE_WHEN_HOPELESS * self.search.last_nodes
        if last_turn:
            return math.inf
        if cost is None:
            return SOLVER_SHARE_WHEN_UNKNOWN * self.search.last_nodes
        affordable = limits.nodes or NOMINAL_NODES_PER_MS * limits.time_ms
        used = 0 if limits.depth else self.budget.fraction_used()  # A depth budget must not depend on the clock.
        return min(likely, (SOLVER_CUT_OFF - used) * affordable / 2) if cost <= COST_TOLERANCE * affordable else 0

    def solve(self, nodes: float) -> bool:
        """Give the solver a turn, and return whether all the moves that were asked for are now solved."""
        if nodes <= 0:
            return False
        if self.solver is None:
            table = self.tables.open("solver", self.budget.max_bytes // 2)
            self.solver = SolverRoot(self.root, self.budget, table, self.search.moves)
        solver = self.solver
        last_node = solver.pool.nodes + nodes
        while len(solver.ranking) < self.search.wanted:
            expected = self.best_unsolved()
            in_sight = (
                self.root.hints.solving_cost() != math.inf or self.is_decided(expected) or self.search.is_exhaustive
            )
            solver.start_from(expected)
            if not solver.prove_next(last_node - solver.pool.nodes, quick_wins_only=not in_sight):
                return False
        return True

    def result(self) -> Result:
        """Put what the solver has proven before what deepening expects."""
        ranking, certain = self.estimates(), self.certain_moves()
        if certain:
            assert self.solver is not None
            lines = self.search.lines | {move: line for move, line in self.solver.lines.items() if line}
            exact = [
                candidate(self.root.evaluation, move, score, lines.get(move, []), exact=True) for move, score in certain
            ]
            if not self.solver.ranking and not self.is_decided(certain[0]):
                exact[0] = dataclasses.replace(exact[0], proof=None)  # Its score is only a lower bound.
            listed, ceiling = {scored.move for scored in certain}, exact[-1].value
            rest = [other for other in ranking if other.move not in listed]
            ranking = exact + [dataclasses.replace(other, value=min(other.value, ceiling)) for other in rest]
        best = next(iter(certain or self.search.ranking), None)
        solved = best is not None and (self.is_decided(best) or bool(self.solver and self.solver.ranking))
        proven = proof(self.root.evaluation, best.score) if best and solved else None
        return answer(
            self.root.notation, ranking, self.top, solved=solved, proof=proven, stats={"iterations": list(self.log)}
        )

    def certain_moves(self) -> list[Scored]:
        """Return the solved moves; failing those, one that is sure to do better than deepening's choice."""
        solver = self.solver
        if solver is None or solver.ranking:
            return solver.ranking if solver else []
        if solver.lower == -math.inf or (solver.lower < 0 and is_decisive(self.game, solver.lower)):
            return []
        sure, hoped = Scored(solver.best_move, solver.lower), self.search.ranking[0]
        if self.is_decided(hoped):
            return [sure] if sure.score > hoped.score else []
        outclassed = solver.upper_bounds.get(hoped.move, math.inf) < sure.score
        guaranteed = candidate(self.root.evaluation, sure.move, sure.score, [], exact=True).value
        return [sure] if outclassed or guaranteed > self.estimate(hoped, []).value else []
