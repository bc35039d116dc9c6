"""Counts the sequences of moves of a given length, to check a game's rules against published figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.problem import GameProblem
from engine.result import Outcome, Result

if TYPE_CHECKING:
    from engine.budget import OUT_OF_DEPTH, OUT_OF_MEMORY, Budget
    from engine.games.alphabeta.move_picker import AS_GIVEN, MAX_PLY, MovePicker
    from engine.games.game import OVER, Game
    from engine.games.hints import SearchHints
    from engine.rng import Random

    Frame: Any
else:
    from cython.cimports.engine.budget import OUT_OF_DEPTH, OUT_OF_MEMORY, Budget
    from cython.cimports.engine.games.alphabeta.move_picker import AS_GIVEN, MAX_PLY, Frame, MovePicker
    from cython.cimports.engine.games.game import OVER, Game
    from cython.cimports.engine.games.hints import SearchHints
    from cython.cimports.engine.rng import Random


def search(problem: GameProblem, budget: Budget, rng: Random) -> Result:
    counter: Counter = Counter(problem.game.copy(), budget)
    budget.watch(counter.result)
    with cython.nogil:
        counter.count_from(0)
    counter.finished = not budget.ended()
    return counter.result()


@cython.final
@cython.cclass
class Counter:
    game: Game
    budget: Budget
    picker: MovePicker
    count: cython.longlong
    finished: cython.bint

    def __init__(self, game: Game, budget: Budget) -> None:
        game.attach(budget)
        self.game, self.budget = game, budget
        self.picker = MovePicker(SearchHints(game), budget, learns=False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_from(self, ply: cython.int) -> cython.bint:
        """Count the sequences that go on from here, or return false if the budget ends first."""
        if not self.budget.spend():
            return False
        if self.game.player() == OVER and self.game.draw_distance(0) != 0:  # By custom, draws by history don't count.
            return True
        if ply >= min(self.game.horizon, MAX_PLY):
            self.budget.end(OUT_OF_DEPTH)
            return False
        frame = cython.declare(Frame)
        if not self.picker.open(cython.address(frame), AS_GIVEN, 0, ply, -1):
            self.budget.end(OUT_OF_MEMORY)
            return False
        self.budget.depth = max(self.budget.depth, ply + (frame.count > 0))
        going: cython.bint = True
        if ply + 1 == self.budget.max_depth:
            self.count += frame.count
        else:
            while going and frame.tried < frame.count:
                self.game.play(self.picker.moves[frame.first + frame.tried])
                going = self.count_from(ply + 1)
                self.game.undo()
                frame.tried += 1
        self.picker.close(cython.address(frame))
        return going

    def result(self) -> Result:
        """An unfinished count is only a statistic, so that nobody takes it for the answer."""
        if self.finished:
            return Result(Outcome.OPTIMAL, {"count": self.count})
        return Result(Outcome.UNKNOWN, {"count": None}, {"counted": self.count})
