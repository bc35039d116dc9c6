"""Playouts and priors for Go."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.playout import RaveSettings

if TYPE_CHECKING:
    from engine.games.domains.go.board import BLACK, PASS, WHITE, GoBoard
    from engine.games.domains.go.game import Go
    from engine.games.domains.go.policy import GoPolicy
    from engine.games.domains.go.priors import GoPriors
    from engine.games.playout import NOBODY, PlacementPlayout
    from engine.native import fabs
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.go.board import BLACK, PASS, WHITE, GoBoard
    from cython.cimports.engine.games.domains.go.game import Go
    from cython.cimports.engine.games.domains.go.policy import GoPolicy
    from cython.cimports.engine.games.domains.go.priors import GoPriors
    from cython.cimports.engine.games.playout import NOBODY, PlacementPlayout
    from cython.cimports.engine.native import fabs
    from cython.cimports.engine.rng import Random

# Of a playout's payoff. A side that cannot lose still plays for points.
MARGIN_SHARE = cython.declare(cython.const[cython.double], 0.03)
FIRST_PLAYOUTS = cython.declare(cython.const[cython.int], 24)  # For the ownership that the first priors go by.
RAVE_SETTINGS = RaveSettings(
    exploration_share=0.028, equivalence=400, prior_weight=35, progressive_bias=0.16, leaf_visits=3
)


@cython.final
@cython.cclass
class GoPlayout(PlacementPlayout):
    if TYPE_CHECKING:
        owners: Any

    def __init__(self, game: Go, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.go, self.sandbox = game, GoBoard(game.size)
        self.policy, self.move_priors, self.own_rng = GoPolicy(self.sandbox), GoPriors(game), Random(0)

    def rave_settings(self) -> RaveSettings:
        return RAVE_SETTINGS

    def run(self, rng: Random) -> cython.void:
        if self.heavy and self.go.now.passes < 2:
            self.play_on(rng)
        else:
            self.sandbox.copy_from(self.go.board)
            self.sandbox.play_at_random(rng, self.go.turn, self.go.now.passes)
            self.payoffs[BLACK] = self.go.black_payoff(self.sandbox)
        self.payoffs[WHITE] = -self.payoffs[BLACK]

    def play_on(self, rng: Random) -> cython.void:
        """Run a heavy playout, even after two passes. Set `owners` and Black's payoff."""
        self.sandbox.copy_from(self.go.board)
        colour: cython.int = self.go.turn
        captured: cython.int = self.go.now.captured
        passes: cython.int = 0
        points: cython.int = self.go.size * self.go.size
        last: cython.int = self.go.now.move
        left: cython.int = 3 * points
        while left and passes < 2:
            move = self.policy.choose(rng, last, captured, colour)
            captured = (move != PASS) - self.sandbox.vacant_count
            self.sandbox.play(move, colour)
            captured += self.sandbox.vacant_count
            self.first_mover[move] += (colour - NOBODY) * ((move != PASS) & (self.first_mover[move] == NOBODY))
            last = move
            passes = passes + 1 if move == PASS else 0
            colour ^= 1
            left -= 1

        self.sandbox.find_owners(self.owners)
        self.move_priors.add_playout(self.owners)
        lead: cython.int = 0
        point: cython.int
        for point in range(self.sandbox.extent):
            lead += self.owners[point]
        margin: cython.double = lead - self.go.komi
        size: cython.double = 1 - MARGIN_SHARE * max(0, 1 - 2 * fabs(margin) / points)
        self.payoffs[BLACK] = size if margin > 0 else -size if margin < 0 else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        while self.move_priors.playouts < FIRST_PLAYOUTS and (self.go.budget is None or self.go.budget.alive()):
            self.play_on(self.own_rng)
        self.move_priors.rate(moves, count, out)
