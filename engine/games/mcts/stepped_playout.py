"""A playout that its caller steers one move at a time, as MAST, GRAVE and decisive moves must."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import OVER, random_move
    from engine.games.playout import Playout
    from engine.rng import Random
else:
    from cython.cimports.engine.games.game import OVER, random_move
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.rng import Random


@cython.cclass
class SteppedPlayout(Playout):
    """Serves any game through `play` and `undo`. A game's own playout may subclass it to play in place, faster.

    The calls come in this order: `begin`; for each ply `player`, any number of `draw`, `moves` and `wins`, and `play`;
    then `finish`, which may also come before the game is over.
    """

    def begin(self) -> cython.void:
        self.plies = 0

    def player(self) -> cython.int:
        """Return a player, `CHANCE` or `OVER`. Half of the horizon is the tree's, so a longer game counts as over."""
        return self.game.player() if self.plies < self.game.horizon // 2 else OVER

    def draw(self, rng: Random) -> cython.int:
        """Draw a legal move of the player or of chance, without playing it."""
        return random_move(self.game, rng)

    def moves(self, out: cython.p_int) -> cython.int:
        return self.game.moves(out)

    def wins(self, move: cython.int) -> cython.bint:
        """Say whether a player's legal move would end the game with a gain for that player."""
        mover = self.game.player()
        self.game.play(move)
        gains: cython.bint = self.game.player() == OVER and self.game.payoff(mover) > 0
        self.game.undo()
        return gains

    def play(self, move: cython.int) -> cython.void:
        self.game.play(move)
        self.plies += 1

    def finish(self) -> cython.void:
        """Set `payoffs`, calling an unfinished game a draw, and put `game` back as it was."""
        finished: cython.bint = self.game.player() == OVER
        player: cython.int
        for player in range(self.game.players):
            self.payoffs[player] = self.game.payoff(player) if finished else 0
        for _ in range(self.plies):
            self.game.undo()
