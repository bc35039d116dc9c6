"""Playouts and priors for the m,n,k-games."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.mnk.board import VACANT, MnkBoard
    from engine.games.domains.mnk.game import Mnk
    from engine.games.game import OVER
    from engine.games.playout import PlacementPlayout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.mnk.board import VACANT, MnkBoard
    from cython.cimports.engine.games.domains.mnk.game import Mnk
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.playout import PlacementPlayout
    from cython.cimports.engine.rng import Random

SAMPLED_POINTS = cython.declare(cython.const[cython.int], 10)  # Points that a heavy playout looks at for each move.


@cython.final
@cython.cclass
class MnkPlayout(PlacementPlayout):
    board: MnkBoard

    def __init__(self, game: Mnk, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.board = game.board

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        before = self.board.count
        if self.heavy or self.game.player() == OVER:
            while self.game.player() != OVER:
                point = self.board.forced_point()
                if point < 0:
                    point = self.likely_point(rng)
                self.first_mover[point] = self.board.count & 1
                self.game.play(point)
            self.payoffs[0] = self.game.payoff(0)
            while self.board.count > before:
                self.game.undo()
        else:
            winner = self.board.winner_at_random(rng)
            self.payoffs[0] = 0 if winner < 0 else 1 - 2 * winner
        self.payoffs[1] = -self.payoffs[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def likely_point(self, rng: Random) -> cython.int:
        """Pick the most promising of a few points in line with the latest stones, or else any point."""
        best: cython.int = -1
        best_score: cython.int = -1
        columns = self.board.columns
        for _ in range(SAMPLED_POINTS if self.board.count else 0):
            anchor: cython.int = self.board.stones[self.board.count - 1 - rng.below(min(self.board.count, 3))]
            reach = 1 + rng.below(3) // 2
            row = anchor // columns + reach * (rng.below(3) - 1)
            column = anchor % columns + reach * (rng.below(3) - 1)
            point = row * columns + column
            if 0 <= row < self.board.rows and 0 <= column < columns and self.board.owner[point] == VACANT:
                score = self.board.threat_score(point, self.board.count & 1)
                if score > best_score:
                    best, best_score = point, score
        while best < 0 or self.board.owner[best] != VACANT:
            best = rng.below(self.board.size)
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        best: cython.float = 1
        index: cython.int
        for index in range(count):
            out[index] = self.board.move_priority(moves[index])
            best = max(best, out[index])
        for index in range(count):
            out[index] = 2 * out[index] / best - 1
