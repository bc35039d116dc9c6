"""Move ordering and bounds for the m,n,k-games."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.mnk.board import SMALL_BOARD, VACANT, MnkBoard
    from engine.games.domains.mnk.game import Mnk
    from engine.games.evaluation import WIN
    from engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH, SearchHints
else:
    from cython.cimports.engine.games.domains.mnk.board import SMALL_BOARD, VACANT, MnkBoard
    from cython.cimports.engine.games.domains.mnk.game import Mnk
    from cython.cimports.engine.games.evaluation import WIN
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, HOPELESS, NOISY, TO_SEARCH, SearchHints

# The threat score of a four with an open three, or better.
DOUBLE_THREAT = cython.declare(cython.const[cython.int], 150)


@cython.final
@cython.cclass
class MnkHints(SearchHints):
    board: MnkBoard

    def __init__(self, game: Mnk) -> None:
        super().__init__(game)
        self.board = game.board

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        out[0], ranks[0] = self.board.forced_point(), NOISY
        if out[0] >= 0:
            return 1
        if purpose == FOR_QUIESCENCE:
            return self.double_threats(out, ranks)
        count = self.game.moves(out)
        best: cython.int = 0
        index: cython.int
        for index in range(count):
            ranks[index] = self.board.move_priority(out[index])
            best = max(best, ranks[index])
        for index in range(count):
            if purpose == TO_SEARCH and self.board.size > SMALL_BOARD and 4 * ranks[index] < best:
                ranks[index] += HOPELESS - best
            else:
                ranks[index] = min(50 * ranks[index], NOISY - 1)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def double_threats(self, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """List the moves that force a reply and make a further threat."""
        turn, k = self.board.count & 1, self.board.k
        if k < 3 or self.board.open_windows[turn][k - 2] == 0:
            return 0
        count: cython.int = 0
        point: cython.int
        for point in range(self.board.size):
            if self.board.owner[point] == VACANT and self.board.makes_a_threat(point, turn):
                out[count], ranks[count] = point, NOISY + self.board.threat_score(point, turn)
                count += ranks[count] >= NOISY + DOUBLE_THREAT
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        turn = self.board.count & 1
        own, other = self.stones_lacking(turn), self.stones_lacking(1 - turn)
        left = self.board.size - self.board.count
        upper[0] = WIN - (2 * own - 1) if 2 * own - 1 <= left else 0
        lower[0] = WIN - 1 if own == 1 else 2 * other - WIN if 2 * other <= left else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def stones_lacking(self, player: cython.int) -> cython.int:
        """Return the fewest stones that could complete a line: more than the board holds if none can."""
        short: cython.int
        for short in range(1, self.board.k + 1):
            if self.board.open_windows[player][self.board.k - short]:
                return short
        return self.board.size + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def in_check(self) -> cython.bint:
        return self.board.open_windows[1 - (self.board.count & 1)][self.board.k - 1] > 0

    def solving_cost(self) -> float | None:
        vacant = self.board.size - self.board.count
        return float(2.0**vacant) if vacant <= 40 else math.inf
