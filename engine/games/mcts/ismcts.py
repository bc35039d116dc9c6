"""Information-set Monte Carlo tree search as a job: one answer from every thread's tree."""

from collections import Counter
from collections.abc import Iterable

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate, answer, finished
from engine.games.fallback import fall_back, take_win
from engine.games.mcts.forest import grow_forest
from engine.games.mcts.information_tree import InformationTree
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random


def search(
    problem: GameProblem, budget: Budget, rng: Random, *, exploration: float, playout: str, top: int, level: int
) -> Result:
    game = problem.game
    if game.is_over():
        return finished(problem.notation)
    handicap = levels.handicap(level)

    def plant(share: Budget, own_rng: Random, _size: int) -> InformationTree:
        return InformationTree(problem.copy(), share, own_rng, exploration, playout == "heavy")

    def snapshot(trees: list[InformationTree]) -> Result | None:
        return answer(problem.notation, ranking, top) if (ranking := rank(trees)) else None

    ranking = rank(grow_forest(budget, rng, handicap, plant, snapshot))
    if not ranking or levels.too_few_simulations(budget.nodes, len(game.legal_moves()), handicap):
        return fall_back(problem, budget, top)
    if handicap:
        ranking = levels.misjudge(ranking, handicap, rng, game.largest_payoff)
    return answer(problem.notation, take_win(problem, budget, ranking), top)


def rank(trees: Iterable[InformationTree]) -> list[Candidate]:
    """Put the most visited move first."""
    visits: Counter[int] = Counter()
    totals: dict[int, float] = {}
    for tree in trees:
        for move, count, total in tree.root_moves():
            visits[move] += count
            totals[move] = totals.get(move, 0) + total
    ranking = [Candidate(move, totals[move] / count, visits=count) for move, count in visits.items()]
    return sorted(ranking, key=lambda entry: (entry.visits, entry.value), reverse=True)
