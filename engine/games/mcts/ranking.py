"""One answer from every thread's tree."""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine.games import levels
from engine.games.answer import LINES_LISTED, Candidate, answer, proof_of
from engine.games.game import Game
from engine.games.mcts.search_tree import SearchTree
from engine.games.state import GameState
from engine.result import Result


@dataclass(slots=True)
class Tally:
    """What the trees know of one move of the root: the fields of a `RootMove`, and the tree whose `node` that is."""

    move: int
    value: float
    visits: int
    prior: float
    plies: int | None
    node: int
    tree: SearchTree

    def add(self, other: "Tally") -> None:
        if other.plies is not None and (self.plies is None or other.plies < self.plies):
            self.value, self.plies, self.node, self.tree = other.value, other.plies, other.node, other.tree
        elif self.plies is None and other.visits:
            self.value += (other.value - self.value) * other.visits / (self.visits + other.visits)
        self.visits += other.visits

    def candidate(self, game: Game, *, with_line: bool) -> Candidate:
        proof = None if self.plies is None else proof_of(game, self.value, self.plies)
        line = self.tree.line_below(self.node) if with_line else ()
        return Candidate(self.move, self.value, line, self.visits, proof=proof)


def conclude(
    root: GameState,
    trees: list[SearchTree],
    top: int,
    choose: Callable[[list[Candidate]], list[Candidate]] = list,
    choices: int = levels.MOVES_WEIGHED,
) -> Result | None:
    """`choose` puts the move to play in front of the best `choices`. Return None if the trees know of no move."""
    game = root.game
    solving = [tree for tree in trees if tree.is_solved()]
    tallies = tally(solving or trees, max(top, choices))
    if not tallies:
        return None
    best = rank(tallies.values(), game.largest_payoff, max(top, choices))
    ranking = choose([entry.candidate(game, with_line=index < LINES_LISTED) for index, entry in enumerate(best)])
    stats = {"prunings": sum(tree.prunings for tree in trees)}
    if reused := sum(tree.reused for tree in trees):
        stats["reused"] = reused
    chosen = tallies.get(ranking[0].move)
    solved = bool(solving and chosen and chosen.plies is not None and chosen.value == best[0].value)
    return answer(root.notation, ranking, top, solved=solved, proof=ranking[0].proof if solved else None, stats=stats)


def is_cut_short(root: GameState, trees: list[SearchTree], handicap: levels.Level | None) -> bool:
    """Say whether the budget ended before each move could be tried."""
    simulations = sum(tree.simulations for tree in trees)
    solved = any(tree.is_solved() for tree in trees)
    return not solved and levels.too_few_simulations(simulations, len(root.root_moves), handicap)


def tally(trees: list[SearchTree], top: int) -> dict[int, Tally]:
    tallies: dict[int, Tally] = {}
    for tree in trees:
        for root_move in tree.root_moves(top):
            entry = Tally(*root_move, tree)
            if tallies.setdefault(entry.move, entry) is not entry:
                tallies[entry.move].add(entry)
    return tallies


def rank(tallies: Iterable[Tally], largest_payoff: float, count: int) -> list[Tally]:
    """Unproven moves rank by their visits. A proven one comes before them if it is as good as the first, else after."""
    entries = list(tallies)
    favourite = max((entry for entry in entries if entry.plies is None), key=lambda entry: entry.visits, default=None)

    def merit(entry: Tally) -> tuple[float, ...]:
        if entry.plies is None:
            return 1, entry.visits, entry.value, entry.prior
        ahead = favourite is None or (entry.value >= favourite.value and entry.value > -largest_payoff)
        return 2 if ahead else 0, entry.value, -entry.plies if entry.value > 0 else entry.plies

    return heapq.nlargest(count, entries, key=merit)
