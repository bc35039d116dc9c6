"""The `equilibrium` algorithm: draws a move from a stored strategy, or from one that it works out first."""

from typing import Any

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate, answer
from engine.games.entries import ISMCTS
from engine.games.equilibrium.solver import EquilibriumSolver
from engine.games.equilibrium.strategy import Strategy
from engine.games.live.move_search import move_search
from engine.games.mcts import ismcts
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random

CLOSE_ENOUGH = 1e-5  # Exploitability, as a share of the largest payoff.
FEWEST_ITERATIONS = 64
CARELESSNESS = 2.5  # A level draws this times its blur of its moves uniformly: three in four at level 1.
NOT_COVERED = "The strategy never came to this information set, so the move is from ismcts, which does not mix."


@move_search
def search(problem: GameProblem, budget: Budget, rng: Random, *, model: Any, top: int | None, level: int) -> Result:
    legal, key, stats = problem.game.legal_moves(), problem.information_set.key(), dict[str, Any]()
    strategy = model.strategy if model else _solve(problem, budget, rng, stats)
    assert key is not None
    if (found := strategy.at(key, len(legal))) is None:
        return _search_instead(problem, budget, rng, top or len(legal), level)
    chances, values = (dict(zip(legal, column, strict=True)) for column in found)
    chances = {move: chances[move] for move in problem.root_moves}
    if not (total := sum(chances.values())):  # The request allows only moves that the strategy never makes.
        chances[max(chances, key=values.__getitem__)] = total = 1.0
    if handicap := levels.handicap(level):
        careless = CARELESSNESS * handicap.blur
        chances = {move: (1 - careless) * chance + careless * total / len(chances) for move, chance in chances.items()}
    moves = sorted(chances, key=lambda move: -chances[move])
    left = total * (rng.draw_seed() % 2**53) / 2**53
    drawn = next((move for move in moves if (left := left - chances[move]) < 0), moves[0])
    moves = [drawn, *(move for move in moves if move != drawn)]
    result = answer(problem.notation, [Candidate(move, values[move]) for move in moves], top or len(moves), stats=stats)
    for entry, move in zip(result.answer["moves"], moves, strict=False):
        entry["probability"] = chances[move] / total
    return result


def _solve(problem: GameProblem, budget: Budget, rng: Random, stats: dict[str, Any]) -> Strategy:
    solver = EquilibriumSolver(problem.spec, budget, rng.split())
    for _ in solver.stretches():
        exploitability = solver.curve[-1]["exploitability"] if solver.curve else None
        if exploitability is not None and budget.nodes >= FEWEST_ITERATIONS:
            if exploitability <= CLOSE_ENOUGH * problem.game.largest_payoff:
                break
    if budget.error:
        raise budget.error
    stats |= {"method": solver.method, "exploitability": solver.add_point()["exploitability"]}
    return solver.strategy()


def _search_instead(problem: GameProblem, budget: Budget, rng: Random, top: int, level: int) -> Result:
    moves = problem.root_moves
    params: dict[str, Any] = {param.name: param.default for param in ISMCTS.params} | {"top": top, "level": level}
    result: Result = ismcts.search(problem, budget, rng, **params)
    entries = result.answer["moves"]
    listed = {entry["move"] for entry in entries}
    untried = [Candidate(move, 0.0, visits=0) for move in moves if problem.notation.name(move) not in listed]
    if untried and len(entries) < top:
        entries += answer(problem.notation, untried, top - len(entries)).answer["moves"]
    for entry in entries:
        entry["probability"] = float(entry is entries[0])
    result.warnings.append(NOT_COVERED)
    return result
