"""Move ordering and bounds for trick play."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.tricks.bounds import has_quick_tricks, has_sure_tricks
    from engine.games.domains.tricks.game import Tricks
    from engine.games.domains.tricks.ordering import rank_cards
    from engine.games.hints import FOR_QUIESCENCE, SearchHints
    from engine.native import ceil
else:
    from cython.cimports.engine.games.domains.tricks.bounds import has_quick_tricks, has_sure_tricks
    from cython.cimports.engine.games.domains.tricks.game import Tricks
    from cython.cimports.engine.games.domains.tricks.ordering import rank_cards
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, SearchHints
    from cython.cimports.engine.native import ceil

# Roughly how many positions an exact search visits: the first figure, times the second for each trick.
SOLVING_COSTS = {2: (8, 1.75), 4: (2, 3.2)}


@cython.final
@cython.cclass
class TricksHints(SearchHints):
    tricks: Tricks

    def __init__(self, game: Tricks) -> None:
        super().__init__(game)
        self.tricks = game

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        return 0 if purpose == FOR_QUIESCENCE else rank_cards(self.tricks.now, out, ranks)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        side: cython.int = self.tricks.now.seat & 1
        margin: cython.int = -self.tricks.now.margin if side else self.tricks.now.margin
        lower[0], upper[0] = margin - self.tricks.now.left, margin + self.tricks.now.left
        if self.tricks.now.placed == 0 and lower[0] < target <= upper[0]:
            play = self.tricks.now
            wanted: cython.int = cython.cast(cython.int, ceil((target - lower[0]) / 2))
            unused: cython.ulonglong = 0
            relevant = cython.address(unused)
            if has_sure_tricks(play, side, wanted, relevant) or has_quick_tricks(play, wanted, relevant):
                lower[0] += 2 * wanted
            elif has_sure_tricks(play, 1 - side, play.left - wanted + 1, relevant):
                upper[0] = lower[0] + 2 * (wanted - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def plies_left(self) -> cython.int:
        """Positions recur between tricks, so only those are given the depth that earns a table entry."""
        return 0 if self.tricks.now.placed else min(self.tricks.now.left * self.tricks.now.seats, 11)

    def solving_cost(self) -> float:
        first, growth = SOLVING_COSTS[self.tricks.now.seats]
        return float(first * growth**self.tricks.now.left)
