"""Games in which a move puts a stone on a point, and is worth much the same whenever it is played."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import Game

    NOBODY: cython.int
    MOST_POINTS: cython.int
else:
    from cython.cimports.engine.games.game import Game


@cython.cclass
class PlacementGame(Game):
    """Moves are numbered below `MOST_POINTS`. A search may share what it learns of a move between positions.

    A heavy playout notes in `first_mover` who played each move first, where it finds `NOBODY`.
    """

    if TYPE_CHECKING:
        first_mover: cython.p_schar

    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        """Guess the mover's payoff after each of these moves, at a glance. 0 stands for an ordinary move."""
        index: cython.int
        for index in range(count):
            out[index] = 0
