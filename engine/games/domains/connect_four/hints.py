"""Move ordering and bounds for Connect Four."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.connect_four.board import (
        BOARD,
        BOTTOM_ROW,
        CELLS,
        FIRST_COLUMN,
        ODD_ROWS,
        ROWS,
        has_four,
        playable_cells,
        safe_cells,
        threats_of,
    )
    from engine.games.domains.connect_four.game import ConnectFour
    from engine.games.evaluation import WIN
    from engine.games.hints import FOR_QUIESCENCE, SearchHints
    from engine.native import lowest_bit, popcount
else:
    from cython.cimports.engine.games.domains.connect_four.board import (
        BOARD,
        BOTTOM_ROW,
        CELLS,
        FIRST_COLUMN,
        ODD_ROWS,
        ROWS,
        has_four,
        playable_cells,
        safe_cells,
        threats_of,
    )
    from cython.cimports.engine.games.domains.connect_four.game import ConnectFour
    from cython.cimports.engine.games.evaluation import WIN
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, SearchHints
    from cython.cimports.engine.native import lowest_bit, popcount


@cython.final
@cython.cclass
class ConnectFourHints(SearchHints):
    four: ConnectFour

    def __init__(self, game: ConnectFour) -> None:
        super().__init__(game)
        self.four = game

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """List a win, or else the moves that do not lose at once: those that make threats first, then the central."""
        if purpose == FOR_QUIESCENCE:
            return 0
        playable = playable_cells(self.four.filled)
        cells = playable & self.four.threats[self.four.count]
        if not cells:
            cells = safe_cells(playable, self.four.threats[self.four.count + 1])
        if not cells:
            cells = playable & -playable
        count: cython.int = 0
        while cells:
            cell = cells & -cells
            cells ^= cell
            column: cython.int = lowest_bit(cell) // 7
            out[count], ranks[count] = column, self.rank_by_threats(cell) - 200 * abs(column - 3)
            count += 1
        return count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def rank_by_threats(self, cell: cython.ulonglong) -> cython.int:
        """Value threats, more if they force a reply or lie on the mover's rows. Playing just under one wastes it."""
        threats = threats_of(self.four.own | cell, self.four.filled | cell)
        strong = threats & (playable_cells(self.four.filled | cell) | ODD_ROWS << (self.four.count & 1))
        wastes: cython.bint = (cell << 1 & self.four.threats[self.four.count]) != 0
        return 1000 * popcount(threats) + 500 * popcount(strong) - 2000 * wastes

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        playable = playable_cells(self.four.filled)
        dangers = self.four.threats[self.four.count + 1]
        left = CELLS - self.four.count
        if playable & self.four.threats[self.four.count]:
            lower[0] = upper[0] = WIN - 1
        elif not safe_cells(playable, dangers):
            lower[0] = upper[0] = 2 - WIN
        else:
            lower[0] = 4 - WIN if left >= 4 else 0
            upper[0] = WIN - 3 if left >= 3 else 0
            if target > left - WIN:
                upper[0] = min(upper[0], self.claimeven_bound(playable, dangers))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def claimeven_bound(self, playable: cython.ulonglong, dangers: cython.ulonglong) -> cython.double:
        """Return the most that the mover gets if the other player just follows: Allis (1988), claimeven.

        The follower answers on top of each move, or in another column of odd height, which leaves the mover only the
        odd rows and the cells that are playable now. X can follow only by keeping a column with an odd threat apart.
        """
        empty = BOARD ^ self.four.filled
        rows: cython.ulonglong = ODD_ROWS
        dangers &= ~playable
        if self.four.count & 1:
            if not dangers & ODD_ROWS:
                return WIN
            rows ^= FIRST_COLUMN << lowest_bit(dangers & ODD_ROWS) // 7 * 7
        left_to_mover = empty & rows | playable
        if has_four(self.four.own | left_to_mover & ~upwards_from(dangers & ~rows)):
            return WIN
        return (
            CELLS - self.four.count - WIN if has_four(self.four.own ^ self.four.filled | empty & ~left_to_mover) else 0
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def in_check(self) -> cython.bint:
        return (playable_cells(self.four.filled) & self.four.threats[self.four.count + 1]) != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def plies_left(self) -> cython.int:
        return CELLS - self.four.count

    def solving_cost(self) -> float | None:
        return float(1.62 ** (CELLS - self.four.count))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def upwards_from(cells: cython.ulonglong) -> cython.ulonglong:
    """Return `cells` and everything above them."""
    stops = cells | BOTTOM_ROW << ROWS
    return BOARD & ~((stops - BOTTOM_ROW) & ~stops)
