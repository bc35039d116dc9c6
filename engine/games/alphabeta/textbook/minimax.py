"""Minimax (Shannon, 1950) and alpha-beta (Knuth and Moore, 1975), as in the textbook: no table and no ordering."""

from __future__ import annotations

import bisect
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import cython

from engine.games.alphabeta.search_thread import candidate, is_decisive, proof
from engine.games.answer import answer
from engine.games.fallback import guess, warned
from engine.games.live.move_search import move_search
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.result import Outcome, Result

if TYPE_CHECKING:
    from engine.budget import OUT_OF_DEPTH, OUT_OF_MEMORY, Budget
    from engine.games.alphabeta.move_picker import AS_GIVEN, MAX_PLY, MovePicker
    from engine.games.alphabeta.search_thread import static_score, terminal_score
    from engine.games.evaluation import Evaluation
    from engine.games.game import OVER, Game
    from engine.native import INFINITY, memcpy
    from engine.rng import Random

    Frame: Any
else:
    from cython.cimports.engine.budget import OUT_OF_DEPTH, OUT_OF_MEMORY, Budget
    from cython.cimports.engine.games.alphabeta.move_picker import AS_GIVEN, MAX_PLY, Frame, MovePicker
    from cython.cimports.engine.games.alphabeta.search_thread import static_score, terminal_score
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.games.game import OVER, Game
    from cython.cimports.engine.native import INFINITY, memcpy
    from cython.cimports.engine.rng import Random

LONGEST_LINE = cython.declare(cython.const[cython.int], 64)


@move_search
def minimax(problem: GameProblem, budget: Budget, rng: Random, *, top: int) -> Result:
    return Minimax(problem, budget, top, False).run()


@move_search
def alpha_beta(problem: GameProblem, budget: Budget, rng: Random, *, top: int) -> Result:
    return Minimax(problem, budget, top, True).run()


def _descending(entry: tuple[float, int, list[int]]) -> float:
    return -entry[0]


@cython.final
@cython.cclass
class Minimax:
    root: GameState
    game: Game
    evaluation: Evaluation
    budget: Budget
    picker: MovePicker
    top: int
    prune: cython.bint
    halted: cython.bint
    finished: cython.bint
    deepest: cython.int
    evaluations: cython.longlong
    static_evaluations: cython.longlong
    ranking: list[tuple[float, int, list[int]]]  # The best moves so far: score, move and what follows it.
    lines: cython.int[4096]  # For each ply, the best line from there.
    line_lengths: cython.int[64]

    def __init__(self, root: GameState, budget: Budget, top: int, prune: bool) -> None:
        own = root.copy()
        self.root, self.game, self.evaluation = root, own.game, own.evaluation
        self.game.attach(budget)
        self.budget = budget
        self.picker = MovePicker(own.hints, budget, learns=False)
        self.top, self.prune = top, prune
        self.deepest = min(budget.max_depth, self.game.horizon, MAX_PLY)
        self.ranking = []

    def run(self) -> Result:
        self.budget.watch(self.result)
        mover = self.game.player()
        floor: cython.double = -INFINITY  # What a move must beat to be listed.
        move: cython.int
        moves = self.root.root_moves
        for done, move in enumerate(moves):
            with cython.nogil:
                score = self.after(move, mover, floor, INFINITY, 1)
            if self.budget.ended():
                return self.cut_short(moves[done:])
            if score > floor:
                floor = self.list_move(score, move)
        self.finished = True
        if self.static_evaluations and not is_decisive(self.game, self.ranking[0][0]):
            self.budget.end(OUT_OF_DEPTH)
        return self.result()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def after(
        self, move: cython.int, mover: cython.int, alpha: cython.double, beta: cython.double, ply: cython.int
    ) -> cython.double:
        """Score for its mover a move that leads to `ply`."""
        if not self.budget.spend():
            self.halted = True
            return 0
        self.budget.depth = max(self.budget.depth, ply)
        if ply < LONGEST_LINE:
            self.line_lengths[ply] = 0
        self.game.play(move)
        player = self.game.player()
        if player == OVER:
            self.evaluations += 1
            score = terminal_score(self.evaluation, mover, ply)
        elif ply == self.deepest:
            self.evaluations += 1
            self.static_evaluations += 1
            score = static_score(self.evaluation, mover)
        elif player == mover:
            score = self.search(player, alpha, beta, ply)
        else:
            score = -self.search(player, -beta, -alpha, ply)
        self.game.undo()
        return score

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def search(self, mover: cython.int, alpha: cython.double, beta: cython.double, ply: cython.int) -> cython.double:
        """Return the mover's score, or when pruning a bound on it outside the window."""
        frame = cython.declare(Frame)
        if not self.picker.open(cython.address(frame), AS_GIVEN, mover, ply, -1):
            self.budget.end(OUT_OF_MEMORY)
            self.halted = True
            return 0
        best: cython.double = -INFINITY
        place: cython.int
        for place in range(frame.count):
            move = self.picker.moves[frame.first + place]
            score = self.after(move, mover, alpha, beta, ply + 1)
            if score > best:
                best = score
                self.keep_line(move, ply)
            alpha = max(alpha, best)
            if self.halted or (self.prune and alpha >= beta):
                break  # The other player has a line at least as good elsewhere.
        self.picker.close(cython.address(frame))
        return best

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def keep_line(self, move: cython.int, ply: cython.int) -> cython.void:
        if ply < LONGEST_LINE:
            rest: cython.int = self.line_lengths[ply + 1] if ply + 1 < LONGEST_LINE else 0
            line = cython.address(self.lines[ply * LONGEST_LINE])
            line[0] = move
            memcpy(line + 1, line + LONGEST_LINE, rest * cython.sizeof(cython.int))
            self.line_lengths[ply] = rest + 1

    def list_move(self, score: float, move: int) -> float:
        """Put a move in the ranking, and return the score that the next must beat."""
        place = bisect.bisect(self.ranking, -score, key=_descending)
        line = [self.lines[LONGEST_LINE + index] for index in range(self.line_lengths[1])]
        self.ranking.insert(place, (score, move, line))
        if len(self.ranking) > self.top:
            self.ranking.pop()
        return self.ranking[len(self.ranking) - 1][0] if len(self.ranking) == self.top else -INFINITY

    def cut_short(self, unfinished: list[int]) -> Result:
        """Let the moves that were not searched compete with the others by a shallow look."""
        result = self.result()
        if result.outcome == Outcome.OPTIMAL:
            return result
        exact = self.static_evaluations == 0
        ranking = [candidate(self.evaluation, move, score, line, exact=exact) for score, move, line in self.ranking]
        ranking += guess(self.root, self.budget, unfinished, self.top)
        ranking.sort(key=attrgetter("value"), reverse=True)
        return warned(answer(self.root.notation, ranking, self.top, stats=result.stats))

    def result(self) -> Result:
        ranking = self.ranking or [(0.0, self.root.root_moves[0], [])]
        best = ranking[0][0]
        exact = self.static_evaluations == 0 and len(self.ranking) > 0
        solved = (self.finished or best > 0) if is_decisive(self.game, best) else self.finished and exact
        return answer(
            self.root.notation,
            [candidate(self.evaluation, move, score, line, exact=exact) for score, move, line in ranking],
            len(ranking),
            solved=solved,
            proof=proof(self.evaluation, best) if solved else None,
            stats={"evaluations": self.evaluations},
        )
