"""Playouts and priors for Go."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.go.board import BLACK, PASS, WHITE, GoBoard
    from engine.games.domains.go.game import Go
    from engine.games.domains.go.policy import GoPolicy
    from engine.games.playout import NOBODY, PlacementPlayout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.go.board import BLACK, PASS, WHITE, GoBoard
    from cython.cimports.engine.games.domains.go.game import Go
    from cython.cimports.engine.games.domains.go.policy import GoPolicy
    from cython.cimports.engine.games.playout import NOBODY, PlacementPlayout
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class GoPlayout(PlacementPlayout):
    def __init__(self, game: Go, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.go, self.sandbox = game, GoBoard(game.size)
        self.policy, self.sandbox_policy = GoPolicy(game.board), GoPolicy(self.sandbox)

    def run(self, rng: Random) -> cython.void:
        if self.heavy and self.go.now.passes < 2:
            self.play_on(rng)
        else:
            self.sandbox.copy_from(self.go.board)
            self.sandbox.play_at_random(rng, self.go.turn, self.go.now.passes)
        self.payoffs[BLACK] = self.go.black_payoff(self.sandbox)
        self.payoffs[WHITE] = -self.payoffs[BLACK]

    def play_on(self, rng: Random) -> cython.void:
        """Leave the end of a heavy playout in `sandbox`."""
        self.sandbox.copy_from(self.go.board)
        colour = self.go.turn
        move: cython.int = self.go.now.move
        passes: cython.int = 0
        left = 3 * self.go.size * self.go.size
        while left and passes < 2:
            move = self.sandbox_policy.choose(rng, move, colour)
            self.sandbox.play(move, colour)
            if move != PASS and self.first_mover[move] == NOBODY:
                self.first_mover[move] = colour
            passes = passes + 1 if move == PASS else 0
            colour ^= 1
            left -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        index: cython.int
        for index in range(count):
            out[index] = self.policy.prior(moves[index], self.go.now.move, self.go.turn)
