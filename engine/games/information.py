"""The InformationSet interface, for positions that the mover cannot see whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import Game
    from engine.rng import Random
else:
    from cython.cimports.engine.games.game import Game
    from cython.cimports.engine.rng import Random


@cython.cclass
class InformationSet:
    """The worlds that the mover cannot tell apart. `game` holds only what the mover knows, so no search can use more.

    A world is one way in which the rest could be, such as a deal; each is as likely as any other. A search calls
    `count_worlds`, and may then put `game` into one world after another, having undone all its moves in between.
    Within a world it is an ordinary game. Override the two methods that enter one as `cpdef`.
    """

    def __init__(self, game: Game) -> None:
        self.game = game

    @property
    def is_hidden(self) -> bool:
        """Say whether anything is still unknown. If not, there is one world, and the game is already in it."""
        raise NotImplementedError

    def check_mover_sees(self) -> None:
        """Raise `Invalid`, placed from the position's root, if something that the mover would know was left hidden."""

    def count_worlds(self) -> float:
        """Get ready to enter worlds, and return how many there are: exactly, if fewer than 2**53."""
        raise NotImplementedError

    def enter_random_world(self, rng: Random) -> cython.void:
        pass

    def enter_world(self, number: cython.longlong) -> cython.void:
        """Enter one of fewer than 2**53 worlds, numbered from 0."""

    def observation(self, player: cython.int, move: cython.int) -> cython.ulonglong:
        """Return a hash of what a player saw of the move that was just played. By default all see the whole move."""
        return move
