"""Playouts of Connect Four."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.connect_four.board import BOARD, has_four, playable_cells, safe_cells, threats_of
    from engine.games.domains.connect_four.game import ConnectFour
    from engine.games.game import OVER
    from engine.games.playout import Playout
    from engine.native import popcount
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.connect_four.board import (
        BOARD,
        has_four,
        playable_cells,
        safe_cells,
        threats_of,
    )
    from cython.cimports.engine.games.domains.connect_four.game import ConnectFour
    from cython.cimports.engine.games.game import OVER
    from cython.cimports.engine.games.playout import Playout
    from cython.cimports.engine.native import popcount
    from cython.cimports.engine.rng import Random


@cython.final
@cython.cclass
class ConnectFourPlayout(Playout):
    four: ConnectFour

    def __init__(self, game: ConnectFour, heavy: bool) -> None:
        super().__init__(game, heavy)
        self.four = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self, rng: Random) -> cython.void:
        if self.four.player() == OVER:
            self.payoffs[0] = self.four.payoff(0)
        else:
            result = self.heavy_playout(rng) if self.heavy else self.random_playout(rng)
            self.payoffs[0] = -result if self.four.count & 1 else result
        self.payoffs[1] = -self.payoffs[0]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def random_playout(self, rng: Random) -> cython.int:
        """Return the mover's payoff."""
        tops = cython.declare(cython.ulonglong[8])  # The playable cell of each open column.
        open_count: cython.int = 0
        playable = playable_cells(self.four.filled)
        while playable:
            tops[open_count] = playable & -playable
            playable &= playable - 1
            open_count += 1
        own, other = self.four.own, self.four.own ^ self.four.filled
        sign: cython.int = 1
        while open_count:
            index = rng.below(open_count)
            cell = tops[index]
            own, other = other, own | cell
            if has_four(other):
                return sign
            sign = -sign
            tops[index] = cell << 1
            if not cell << 1 & BOARD:
                open_count -= 1
                tops[index] = tops[open_count]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def heavy_playout(self, rng: Random) -> cython.int:
        """Return the mover's payoff when both take a win, and otherwise choose among the moves that do not lose."""
        own, filled = self.four.own, self.four.filled
        if playable_cells(filled) & self.four.threats[self.four.count]:
            return 1
        dangers = self.four.threats[self.four.count + 1]
        sign: cython.int = 1
        while filled != BOARD:
            cells = safe_cells(playable_cells(filled), dangers)
            if not cells:
                return -sign
            for _ in range(rng.below(popcount(cells))):
                cells &= cells - 1
            cell = cells & -cells
            dangers = threats_of(own | cell, filled | cell)
            own ^= filled
            filled |= cell
            sign = -sign
        return 0
