"""One answer from every thread's tree."""

import dataclasses
import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine.games import levels
from engine.games.answer import Candidate, answer, proof_of
from engine.games.mcts.search_tree import SearchTree
from engine.games.state import GameState
from engine.result import Result


@dataclass(slots=True)
class Tally:
    """What the trees know of one move of the root."""

    move: int
    value: float
    visits: int
    prior: float
    plies: int | None  # Only if `value` is proven.
    tree: SearchTree  # The one to read the expected line from.

    def add(self, other: "Tally") -> None:
        if other.plies is not None and (self.plies is None or other.plies < self.plies):
            self.value, self.plies, self.tree = other.value, other.plies, other.tree
        elif self.plies is None and other.visits:
            self.value += (other.value - self.value) * other.visits / (self.visits + other.visits)
        self.visits += other.visits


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
        for move, value, visits, prior, plies in tree.root_moves(top):
            entry = Tally(move, value, visits, prior, plies, tree)
            if tallies.setdefault(move, entry) is not entry:
                tallies[move].add(entry)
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
