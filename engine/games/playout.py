"""The Playout interface: how Monte Carlo search plays a game to its end."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import cython

if TYPE_CHECKING:
    from engine.games.game import OVER, Game, random_move
    from engine.rng import Random

    MOST_POINTS: cython.int
    NOBODY: cython.int
else:
    from cython.cimports.engine.games.game import OVER, Game, random_move
    from cython.cimports.engine.rng import Random


@cython.cclass
class Playout:
    """Moves are uniformly random, or if `heavy` may use knowledge of the game."""

    if TYPE_CHECKING:
        payoffs: Any  # Each player's, from the last `run`.

    def __init__(self, game: Game, heavy: bool) -> None:
        self.game = game
        self.heavy = heavy

    def run(self, rng: Random) -> cython.void:
        """Play to the end, set `payoffs`, and leave `game` as it was. Override it as `cpdef`."""


@cython.final
@cython.cclass
class RandomPlayout(Playout):
    """Serves any game. It plays up to half of the horizon, and calls a longer game a draw. A tree has the rest."""

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        plies: cython.int = 0
        while self.game.player() != OVER and plies < self.game.horizon // 2:
            self.game.play(random_move(self.game, rng))
            plies += 1
        finished: cython.bint = self.game.player() == OVER
        player: cython.int
        for player in range(self.game.players):
            self.payoffs[player] = self.game.payoff(player) if finished else 0
        for _ in range(plies):
            self.game.undo()


class RaveSettings(NamedTuple):
    exploration_share: float = 0.05  # Of the request's `exploration`. AMAF does most of the exploring.
    equivalence: float = 1500  # Visits at which a move's own mean counts for half.
    prior_weight: float = 30  # In simulations.
    progressive_bias: float = 0  # A bonus for each unit of a prior, which falls as 1 / √visits.
    leaf_visits: int = 4  # Every child is listed at once, so a node is expanded later than in UCT.


@cython.cclass
class PlacementPlayout(Playout):
    """For games in which a move puts a stone on a point, and is worth much the same whenever it is played.

    Moves are numbered below `MOST_POINTS`. For RAVE, a heavy run notes in `first_mover` who played each move first,
    where it finds `NOBODY`.
    """

    if TYPE_CHECKING:
        first_mover: cython.p_schar

    def rave_settings(self) -> RaveSettings:
        return RaveSettings()

    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        """Estimate the mover's payoff after each of these moves, without search. 0 stands for an ordinary move."""
        index: cython.int
        for index in range(count):
            out[index] = 0
