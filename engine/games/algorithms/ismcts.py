"""Information-set Monte Carlo tree search as a job: a tree for each thread, and one answer from all of them."""

from collections import Counter
from collections.abc import Iterable

from engine.budget import Budget
from engine.games import levels
from engine.games.algorithms.information_tree import InformationTree
from engine.games.answer import Candidate, answer, finished
from engine.games.hidden import HiddenGame
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random

UNLIMITED = 2**62


def search(
    problem: GameProblem, budget: Budget, rng: Random, *, exploration: float, playout: str, top: int, level: int
) -> Result:
    game = problem.game
    if game.is_over():
        return finished(game)
    assert isinstance(game, HiddenGame)
    game.count_worlds()
    handicap = levels.handicap(level)
    generators = [rng.split() for _ in range(budget.threads)]
    trees: dict[int, InformationTree] = {}

    def grow(share: Budget, thread: int) -> None:
        copy = game.copy()
        assert isinstance(copy, HiddenGame)
        trees[thread] = InformationTree(copy, share, generators[thread], exploration, playout == "heavy")
        trees[thread].run(handicap.simulations if handicap else UNLIMITED)

    # Snapshots are taken on the first thread, which may read only its own tree.
    budget.watch(lambda: answer(game, ranking, top) if 0 in trees and (ranking := rank([trees[0]])) else None)
    if handicap:
        grow(budget, 0)  # A level is as strong on any machine.
        budget.end_because("nodes")
    else:
        budget.in_threads(grow)
    if not (ranking := rank(trees.values())):
        return problem.unanswered()
    return answer(game, levels.misjudge(ranking, handicap, rng, game.largest_payoff) if handicap else ranking, top)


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
