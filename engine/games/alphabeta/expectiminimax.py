"""Expectiminimax (Michie, 1966), one move deeper each time."""

from typing import Any

from engine.budget import Budget
from engine.games.alphabeta import progressive_deepening
from engine.games.alphabeta.deepening import IterativeDeepening
from engine.games.alphabeta.root_search import Scored
from engine.games.alphabeta.star1 import Star1Search
from engine.games.answer import Candidate, answer, proof_of
from engine.games.live.move_search import move_search
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random


@move_search
def search(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    *,
    weights: dict[str, float] | None,
    model: Any,
    top: int,
    level: int,
) -> Result:
    if not problem.game.has_chance:  # It is then minimax, whose wins have a distance.
        return progressive_deepening.search(
            problem, budget, rng, quiescence=False, weights=weights, model=model, top=top, level=level, selective=False
        )
    evaluated = problem.evaluated_by(weights, model)
    return Expectiminimax(problem, evaluated, budget, Star1Search, top, level, (weights, model)).run(rng)


class Expectiminimax(IterativeDeepening):
    def estimate(self, scored: Scored, line: list[int]) -> Candidate:
        proof = proof_of(self.game, scored.score, None) if self.is_decided(scored) else None
        return Candidate(scored.move, scored.score, line, proof=proof)

    def is_decided(self, scored: Scored) -> bool:
        return abs(scored.score) >= self.game.largest_payoff

    def settle(self, last_turn: bool) -> bool:
        return self.search.is_exhaustive or all(self.is_decided(scored) for scored in self.search.ranking)

    def result(self) -> Result:
        ranking = self.search.ranking
        solved = self.search.depth > 0 and (self.search.is_exhaustive or self.is_decided(ranking[0]))
        proof = proof_of(self.game, ranking[0].score, None) if solved else None
        stats = {"iterations": list(self.log)}
        return answer(self.root.notation, self.estimates(), self.top, solved=solved, proof=proof, stats=stats)
