"""Averaging over clairvoyance: solve each world as if all could see it, and play the move that does best on average.

Levy (1989), "The Million Pound Bridge Program"; Ginsberg (2001). It assumes that whatever is hidden now will be known
in time for every later choice, so it never plays to find something out, and overrates a line that needs a guess.
"""

import math
from dataclasses import dataclass
from typing import Any

from engine.budget import Budget
from engine.games import levels
from engine.games.answer import Candidate, answer, proof_of
from engine.games.determinisation.world_search import WorldSearch
from engine.games.fallback import guess
from engine.games.information import NO_WORLD
from engine.games.live.move_search import move_search
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random

MOST_NUMBERED = 2**53
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2
DRAWS_PER_WORLD = 4  # Successive draws may be alike, and solving costs far more than drawing.
SIMULATIONS_PER_DEAL = 12  # A level that allows so many simulations allows one deal.
UNSOLVED = "The budget ended before one deal was solved, so this is a guess. Try ismcts."


@move_search
def search(problem: GameProblem, budget: Budget, rng: Random, *, top: int, level: int) -> Result:
    average = DealAverage(problem, budget, rng, levels.handicap(level))
    budget.watch(lambda: average.result(top) if average.tallies[0].worlds else None)
    if average.handicap:
        average.work(budget, 0)
    else:
        budget.in_threads(average.work)
    if budget.error:
        raise budget.error
    return average.result(top, rng)


@dataclass(frozen=True)
class WorldTally:
    """What one thread has solved."""

    totals: list[float]  # For each move, the weighted sum of its values.
    worlds: int = 0
    weight: float = 0
    exact: bool = True


class DealAverage:
    """Numbered worlds are taken in strides of the golden section: any first few are well spread, and none recurs."""

    def __init__(self, root: GameProblem, budget: Budget, rng: Random, handicap: levels.Level | None) -> None:
        self.root, self.budget, self.handicap = root, budget, handicap
        self.moves = root.root_moves
        self.threads = 1 if handicap else budget.threads  # A level is as strong on any machine.
        self.first = rng.draw_seed()
        self.generators = [rng.split() for _ in range(self.threads)]
        self.tallies = [WorldTally([0.0] * len(self.moves))] * self.threads
        self.count = math.inf
        self.found_a_world = False

    def work(self, budget: Budget, thread: int) -> None:
        own, rng = self.root.copy(), self.generators[thread]
        own.game.attach(budget)
        worlds = own.information_set
        self.count = count = worlds.count_worlds()
        stride = _stride(int(count)) if count < MOST_NUMBERED else None
        size = budget.max_bytes // (2 * self.threads)
        solver = (None if budget.limits.depth else worlds.solver(budget, size)) or WorldSearch(own, budget, rng, size)
        last = min(count, self.handicap.simulations // SIMULATIONS_PER_DEAL) if self.handicap else count
        turn = thread
        while turn < last and budget.alive():
            weight = 1.0
            if stride is None:
                for _ in range(DRAWS_PER_WORLD):
                    worlds.enter_random_world(rng)
            else:
                worlds.enter_world(number := (self.first + turn * stride) % int(count))
                weight = worlds.weight_of(number)
            self.found_a_world |= not own.game.is_over()
            if own.game.is_over() or (values := solver.values(self.moves)) is None:
                break
            old = self.tallies[thread]
            totals = [total + weight * value for total, value in zip(old.totals, values, strict=True)]
            exact = not isinstance(solver, WorldSearch) or solver.exact
            self.tallies[thread] = WorldTally(totals, old.worlds + 1, old.weight + weight, exact)
            turn += self.threads
        if last < count:
            budget.end_because("nodes")

    def result(self, top: int, rng: Random | None = None) -> Result:
        tallies, game = self.tallies[:], self.root.game
        solved, weight = sum(tally.worlds for tally in tallies), sum(tally.weight for tally in tallies)
        if weight:
            values = [sum(column) / weight for column in zip(*(tally.totals for tally in tallies), strict=True)]
            ranking = [Candidate(move, value, visits=solved) for move, value in zip(self.moves, values, strict=True)]
            ranking.sort(key=lambda entry: -round(entry.value, 9))
        else:
            ranking = [
                Candidate(each.move, each.value, visits=0) for each in guess(self.root, self.budget, self.moves, top)
            ]
        best = ranking[0]
        if self.handicap and rng:
            ranking = levels.misjudge(ranking, self.handicap, rng, game.largest_payoff)
        exact = solved > 0 and all(tally.exact for tally in tallies)
        optimal = exact and not self.root.is_hidden and ranking[0].value == best.value
        stats: dict[str, Any] = {"deals": solved, "possible_deals": self._possible(), "solved_exactly": exact}
        proof = proof_of(game, best.value, None) if optimal else None
        result = answer(self.root.notation, ranking, top, solved=optimal, proof=proof, stats=stats)
        if not weight:
            result.warnings.append(UNSOLVED if self.found_a_world or self.count < math.inf else NO_WORLD)
        return result

    def _possible(self) -> float | None:
        return int(self.count) if self.count < MOST_NUMBERED else self.count if self.count < math.inf else None


def _stride(count: int) -> int:
    stride = round(count * GOLDEN_SECTION)
    while math.gcd(stride, count) != 1:
        stride += 1
    return stride
