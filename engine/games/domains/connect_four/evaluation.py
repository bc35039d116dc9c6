"""The linear evaluation of Connect Four."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.connect_four.board import BOARD, FIRST_COLUMN, ODD_ROWS, playable_cells, runs_of_four
    from engine.games.domains.connect_four.game import ConnectFour
    from engine.games.evaluation import Evaluation
    from engine.native import popcount
else:
    from cython.cimports.engine.games.domains.connect_four.board import (
        BOARD,
        FIRST_COLUMN,
        ODD_ROWS,
        playable_cells,
        runs_of_four,
    )
    from cython.cimports.engine.games.domains.connect_four.game import ConnectFour
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.native import popcount

WEIGHTS = {
    "centre": 3.0,  # A disc in the middle column.
    "near_centre": 1.5,  # A disc beside it.
    "open_pair": 1.5,  # A row or diagonal of four cells with two or more of one's discs and none of the other's.
    "threat": 4.0,  # An empty cell that would complete a line.
    "timely_threat": 10.0,  # One on a row that falls to its owner as the board fills: odd for X, even for O.
    "stacked_threats": 25.0,  # Two, one directly above the other.
}
SCORE_SCALE = 50


@cython.final
@cython.cclass
class ConnectFourEvaluation(Evaluation):
    four: ConnectFour
    weights: cython.double[6]

    def __init__(self, game: ConnectFour) -> None:
        super().__init__(game, score_scale=SCORE_SCALE)
        self.four = game
        self.set_weights({})

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((WEIGHTS | weights).values()):
            self.weights[index] = weight

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        turn = self.four.count & 1
        crosses = self.four.own ^ self.four.filled if turn else self.four.own
        return self.side_score(crosses, self.four.threats[self.four.count + turn], ODD_ROWS) - self.side_score(
            crosses ^ self.four.filled, self.four.threats[self.four.count + 1 - turn], ODD_ROWS << 1
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def side_score(
        self, discs: cython.ulonglong, threats: cython.ulonglong, timely_rows: cython.ulonglong
    ) -> cython.double:
        threats &= ~self.four.filled
        other = discs ^ self.four.filled
        pairs = open_pairs(discs, other, 6) + open_pairs(discs, other, 7) + open_pairs(discs, other, 8)
        return (
            self.weights[0] * popcount(discs & FIRST_COLUMN << 21)
            + self.weights[1] * popcount(discs & (FIRST_COLUMN << 14 | FIRST_COLUMN << 28))
            + self.weights[2] * pairs
            + self.weights[3] * popcount(threats)
            + self.weights[4] * popcount(threats & timely_rows & ~playable_cells(self.four.filled))
            + self.weights[5] * popcount(threats & threats >> 1)
        )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def open_pairs(discs: cython.ulonglong, blockers: cython.ulonglong, step: cython.int) -> cython.int:
    either, both = discs | discs >> step, discs & discs >> step
    two_or_more = both | both >> 2 * step | either & either >> 2 * step
    return popcount(two_or_more & runs_of_four(BOARD ^ blockers, step))
