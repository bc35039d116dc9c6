"""Move ordering for checkers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.checkers.board import jumpers, list_moves
    from engine.games.domains.checkers.game import Checkers
    from engine.games.hints import FOR_QUIESCENCE, NOISY, SearchHints
else:
    from cython.cimports.engine.games.domains.checkers.board import jumpers, list_moves
    from cython.cimports.engine.games.domains.checkers.game import Checkers
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, NOISY, SearchHints


@cython.final
@cython.cclass
class CheckersHints(SearchHints):
    checkers: Checkers

    def __init__(self, game: Checkers) -> None:
        super().__init__(game)
        self.checkers = game

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        if purpose == FOR_QUIESCENCE and not self.in_check():
            return 0
        count = list_moves(self.checkers.now, out)
        index: cython.int
        for index in range(count):
            jumps = out[index] >> 6 & 15
            ranks[index] = NOISY + 2000 * jumps if jumps else 0
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def in_check(self) -> cython.bint:
        # A capture is compulsory, so the mover cannot stand still.
        return jumpers(self.checkers.now, self.checkers.now.turn) != 0

    def solving_cost(self) -> float | None:
        return math.inf
