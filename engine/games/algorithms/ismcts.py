"""Information-set Monte Carlo tree search as a job: one answer from every thread's tree."""

from collections import Counter
from collections.abc import Iterable

from engine.budget import Budget
from engine.games import levels
from engine.games.algorithms.forest import grow_forest
from engine.games.algorithms.information_tree import InformationTree
from engine.games.answer import Candidate, answer, finished
from engine.games.hidden import HiddenGame
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random


def search(
    problem: GameProblem, budget: Budget, rng: Random, *, exploration: float, playout: str, top: int, level: int
) -> Result:
    game = problem.game
    if game.is_over():
        return finished(game)
    assert isinstance(game, HiddenGame)
    game.count_worlds()
    handicap = levels.handicap(level)

    def plant(share: Budget, own_rng: Random, _size: int) -> InformationTree:
        copy = game.copy()
        assert isinstance(copy, HiddenGame)
        return InformationTree(copy, share, own_rng, exploration, playout == "heavy")

    def conclude(trees: list[InformationTree], handicap: levels.Level | None = None) -> Result:
        if not (ranking := rank(trees)):
            return problem.unanswered()
        return answer(game, levels.misjudge(ranking, handicap, rng, game.largest_payoff) if handicap else ranking, top)

    return conclude(grow_forest(budget, rng, handicap, plant, conclude), handicap)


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
