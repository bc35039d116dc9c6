"""Monte Carlo tree search as a job: one answer from every thread's tree."""

import dataclasses
import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate, answer, finished, proof_of
from engine.games.fallback import fall_back, take_win, warned
from engine.games.mcts.forest import grow_forest
from engine.games.mcts.search_tree import SearchTree
from engine.games.mcts.uct import Uct
from engine.games.playout import PlacementPlayout
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.result import Result
from engine.rng import Random


@dataclass(slots=True)
class Tally:
    """What the trees know of one move of the root."""

    move: int
    value: float
    visits: int
    plies: int | None  # Only if `value` is proven.
    tree: SearchTree  # The one to read the expected line from.

    def add(self, other: "Tally") -> None:
        if other.plies is not None and (self.plies is None or other.plies < self.plies):
            self.value, self.plies, self.tree = other.value, other.plies, other.tree
        elif self.plies is None:
            self.value += (other.value - self.value) * other.visits / (self.visits + other.visits)
        self.visits += other.visits


def search(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    *,
    exploration: float,
    playout: str,
    solver: bool,
    top: int,
    level: int,
) -> Result:
    game = problem.game
    if game.is_over():
        return finished(problem.notation)
    handicap = levels.handicap(level)

    def plant(share: Budget, own_rng: Random, size: int) -> Uct:
        own = problem.copy()
        own.game.attach(share)
        return Uct(own.playout(heavy=playout == "heavy"), share, own_rng, size, exploration, solver, top)

    grown = grow_forest(budget, rng, handicap, plant, lambda first: conclude(problem, first, top))
    solved = any(uct.tree.is_solved() for uct in grown)
    cut_short = not solved and levels.too_few_simulations(budget.nodes, len(game.legal_moves()), handicap)

    def choose(ranking: list[Candidate]) -> list[Candidate]:
        if handicap:
            ranking = levels.misjudge(ranking, handicap, rng, game.largest_payoff)
        return take_win(problem, budget, ranking) if handicap or cut_short or not solver else ranking

    result = conclude(problem, grown, top, choose)
    if result and not cut_short:
        return result
    if result and playout == "heavy" and isinstance(problem.playout(heavy=True), PlacementPlayout):
        return warned(result)  # Its priors know more than a shallow look does.
    return fall_back(problem, budget, top, stats={"prunings": 0})


def conclude(
    root: GameState, grown: list[Uct], top: int, choose: Callable[[list[Candidate]], list[Candidate]] = list
) -> Result | None:
    """`choose` puts the move to play in front of the best few. Return None if no simulation was finished."""
    game, trees = root.game, [uct.tree for uct in grown]
    solving = [tree for tree in trees if tree.is_solved()]
    tallies = tally(solving or trees, top)
    if not tallies:
        return None
    best = rank(tallies.values(), game.largest_payoff, max(top, levels.MOVES_WEIGHED))
    ranking = choose([Candidate(entry.move, entry.value, visits=entry.visits) for entry in best])
    stats = {"prunings": sum(tree.prunings for tree in trees)}
    if (chosen := tallies.get(ranking[0].move)) is None:
        return answer(root.notation, ranking, top, stats=stats)
    ranking[0] = dataclasses.replace(ranking[0], continuation=chosen.tree.line_after(chosen.move))
    solved = bool(solving) and chosen.plies is not None and chosen.value == best[0].value
    proof = proof_of(game, chosen.value, chosen.plies) if solved else None
    return answer(root.notation, ranking, top, solved=solved, proof=proof, stats=stats)


def tally(trees: list[SearchTree], top: int) -> dict[int, Tally]:
    tallies: dict[int, Tally] = {}
    for tree in trees:
        for move, value, visits, plies in tree.root_moves(top):
            entry = Tally(move, value, visits, plies, tree)
            if tallies.setdefault(move, entry) is not entry:
                tallies[move].add(entry)
    return tallies


def rank(tallies: Iterable[Tally], largest_payoff: float, count: int) -> list[Tally]:
    """Unproven moves rank by their visits. A proven one comes before them if it is as good as the first, else after."""
    entries = list(tallies)
    favourite = max((entry for entry in entries if entry.plies is None), key=lambda entry: entry.visits, default=None)

    def merit(entry: Tally) -> tuple[int, float, float]:
        if entry.plies is None:
            return 1, entry.visits, entry.value
        ahead = favourite is None or (entry.value >= favourite.value and entry.value > -largest_payoff)
        return 2 if ahead else 0, entry.value, -entry.plies if entry.value > 0 else entry.plies

    return heapq.nlargest(count, entries, key=merit)
