"""The SearchHints interface: what speeds up an alpha-beta search of one game. Each hint is optional."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import HORIZON, Game

    FOR_QUIESCENCE: cython.int
    HOPELESS: cython.int
    NOISY: cython.int
    TO_SEARCH: cython.int
    TO_SOLVE: cython.int
else:
    from cython.cimports.engine.games.game import HORIZON, Game


@cython.cclass
class SearchHints:
    """Each method is about the position that `game` is in when asked."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """Move ordering: write a player's moves and a rank for each, and return how many. Higher ranks are tried first.

        `TO_SEARCH` and `TO_SOLVE` (to the end of the game) want one move at least, and all but those that are provably
        no better than a listed one. Ordinary ranks lie between `HOPELESS` and `NOISY`; what a search learns of a move
        shifts its rank by up to 1,400. `FOR_QUIESCENCE` wants only the noisy moves worth trying beyond the last ply.
        """
        if purpose == FOR_QUIESCENCE:
            return 0
        count = self.game.moves(out)
        index: cython.int
        for index in range(count):
            ranks[index] = 0
        return count

    def rank_quiet_moves(self, moves: cython.p_int, count: cython.int, ranks: cython.p_int) -> cython.void:
        """Improve on the ranks between `HOPELESS` and `NOISY`. This may be costly: most positions never ask."""

    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        """Tighten, with certainty, the bounds on the mover's result under best play in an unfinished game.

        They count like `Evaluation.final_score` if the game is won on points, and otherwise by `WIN` and the plies from
        here. The search asks whether the result reaches `target`, so a costly bound that cannot tell may be left out.
        """

    def plies_left(self) -> cython.int:
        """Estimate how many plies remain. Near the end, an exact search is quicker without its table."""
        return HORIZON

    def in_check(self) -> cython.bint:
        """Say whether the mover must answer a threat, such as a check, before a static evaluation means anything."""
        return False

    def may_gain(self, move: cython.int, margins: cython.double) -> cython.bint:
        """Static exchange evaluation: say whether a move may win this many of the evaluation's margins in material.

        A negative amount asks whether the move loses no more than that. A search prunes moves that fail.
        """
        return True

    def play_null_move(self) -> cython.bint:
        """Pass the turn until `game.undo()`, or return false where zugzwang is likely."""
        return False

    def solving_cost(self) -> float | None:
        """Estimate how many positions an exact search from here visits: infinity if it is hopeless, None if unknown."""
        return None
