"""Averaging over clairvoyance: solve each world as if all could see it, and play the move that does best on average.

Levy (1989), "The Million Pound Bridge Program"; Ginsberg (2001). It assumes that whatever is hidden now will be known
in time for every later choice, so it never plays to find something out, and overrates a line that needs a guess.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import cython

from engine.games.alphabeta.search_thread import candidate, proof
from engine.games.answer import Candidate, answer, finished
from engine.games.fallback import guess
from engine.games.state import GameState
from engine.result import Result

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.games.alphabeta.search_thread import terminal_score
    from engine.games.alphabeta.solver import Solver
    from engine.games.alphabeta.transpositions import TranspositionTable
    from engine.games.game import OVER
    from engine.games.information import InformationSet
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.games.alphabeta.search_thread import terminal_score
    from cython.cimports.engine.games.alphabeta.solver import Solver
    from cython.cimports.engine.games.alphabeta.transpositions import TranspositionTable
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.information import InformationSet
    from cython.cimports.engine.rng import Random

MOST_NUMBERED = 2**53
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


def search(problem: Any, budget: Budget, rng: Random, *, top: int) -> Result:
    if problem.game.is_over():
        return finished(problem.notation)
    average = Average(problem, budget, rng)
    budget.watch(lambda: average.result(top) if average.solved else None)
    budget.in_threads(average.work)
    return average.result(top)


class Average:
    """Worlds are taken in strides of the golden section, so any first few are well spread, and none comes twice."""

    def __init__(self, root: GameState, budget: Budget, rng: Random) -> None:
        self.root, self.budget = root, budget
        self.moves = root.game.legal_moves()
        self.count = int(root.information_set.count_worlds())
        self.first, self.stride = rng.draw_seed(), round(self.count * GOLDEN_SECTION)
        while math.gcd(self.stride, self.count) != 1:
            self.stride += 1
        self.generators = [rng.split() for _ in range(budget.threads)]
        # For each thread: how many worlds it has solved, and the total of each move's values in them.
        self.totals = [(0, [0.0] * len(self.moves))] * budget.threads
        self.scores: list[float] = []  # In the latest world.

    @property
    def solved(self) -> int:
        return sum([count for count, _ in self.totals])

    def work(self, budget: Budget, thread: int) -> None:
        own = self.root.copy()
        worlds: InformationSet = own.information_set
        worlds.count_worlds()
        solver: Solver = Solver(own, budget, TranspositionTable(budget, budget.max_bytes // (2 * budget.threads)))
        solver.limit_depth(budget.max_depth - 1)
        turn = thread
        while turn < self.count and budget.alive():
            if self.count < MOST_NUMBERED:
                worlds.enter_world((self.first + turn * self.stride) % self.count)
            else:
                worlds.enter_random_world(self.generators[thread])
            scores = exact_scores(solver, self.moves)
            if scores is None:
                break
            values = [candidate(own.evaluation, 0, score, [], exact=True).value for score in scores]
            count, totals = self.totals[thread]
            self.totals[thread] = count + 1, [total + value for total, value in zip(totals, values, strict=True)]
            self.scores = scores
            turn += budget.threads
        if solver.too_deep:
            budget.end_because("depth")

    def result(self, top: int) -> Result:
        totals = self.totals[:]
        solved = sum([count for count, _ in totals])
        columns = zip(*[values for _, values in totals], strict=True)
        if solved:
            values = {move: sum(column) / solved for move, column in zip(self.moves, columns, strict=True)}
        else:
            values = {entry.move: entry.value for entry in guess(self.root, self.budget, self.moves, top)}
        ranking = [Candidate(move, value, visits=solved) for move, value in values.items()]
        ranking.sort(key=lambda entry: -round(entry.value, 9))
        exact = solved > 0 and not self.root.is_hidden
        stats = {"deals": solved, "possible_deals": self.count if self.count < MOST_NUMBERED else float(self.count)}
        proven = proof(self.root.evaluation, max(self.scores)) if exact else None
        result = answer(self.root.notation, ranking, top, solved=exact, proof=proven, stats=stats)
        if not solved:
            result.warnings.append("The budget ended before one deal was solved, so this is a guess. Try ismcts.")
        return result


def exact_scores(solver: Solver, moves: list[int]) -> list[float] | None:
    """Solve each move in the solver's present world. Return None if it halts first."""
    scores = []
    score: cython.double = 0  # Each is the guess for the next.
    move: cython.int
    for move in moves:
        with cython.nogil:
            mover = solver.game.player()
            solver.game.play(move)
            if not solver.visit():
                pass
            elif solver.game.player() == OVER:
                score = terminal_score(solver.evaluation, mover, 1)
            elif solver.game.player() == mover:
                score = solver.solve(score)
            else:
                score = -solver.solve(-score)
            solver.game.undo()
        if solver.halted or solver.budget.ended():
            return None
        scores.append(score)
    return scores
