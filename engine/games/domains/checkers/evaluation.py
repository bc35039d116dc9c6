"""The linear evaluation of checkers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.checkers.board import steppers
    from engine.games.domains.checkers.game import Checkers
    from engine.games.evaluation import Evaluation
    from engine.native import lowest_bit, popcount
else:
    from cython.cimports.engine.games.domains.checkers.board import steppers
    from cython.cimports.engine.games.domains.checkers.game import Checkers
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.native import lowest_bit, popcount

WEIGHTS = {
    "man": 100.0,
    "king": 135.0,
    "back_row": 9.0,  # A man that guards it, while the other player has men to crown.
    "centre": 4.0,  # A piece on one of the eight middle squares.
    "advanced": 3.0,  # A man in the other player's half.
    "mobility": 2.0,  # A plain move.
    "trading_down": 120.0,  # The lead in pieces, as a share of all that are left.
    "closing_in": 3.0,  # For the player who leads, each step by which a king is nearer to the other's pieces.
}
SCORE_SCALE = 200
MARGIN = 70

CENTRE = cython.declare(cython.const[cython.ulonglong], 0x198CC00)
BLACK_BACK_ROW = cython.declare(cython.const[cython.ulonglong], 0xF)
BLACK_HALF = cython.declare(cython.const[cython.ulonglong], 0x1FEFF)


@cython.final
@cython.cclass
class CheckersEvaluation(Evaluation):
    checkers: Checkers
    weights: cython.double[8]

    def __init__(self, game: Checkers) -> None:
        super().__init__(game, unit="hundredths of a man", margin=MARGIN, score_scale=SCORE_SCALE)
        self.checkers = game
        self.set_weights({})

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((WEIGHTS | weights).values()):
            self.weights[index] = weight

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        black, white = popcount(self.checkers.now.pieces[0]), popcount(self.checkers.now.pieces[1])
        score = self.side_score(0, BLACK_BACK_ROW, ~BLACK_HALF) - self.side_score(1, BLACK_BACK_ROW << 31, BLACK_HALF)
        if black != white:
            score += self.weights[6] * (black - white) / (black + white)
            score += self.weights[7] * (self.closeness(0) if black > white else -self.closeness(1))
        return score

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def side_score(self, player: cython.int, back_row: cython.ulonglong, far_half: cython.ulonglong) -> cython.double:
        pieces = self.checkers.now.pieces[player]
        men = pieces & ~self.checkers.now.kings
        guards = men & back_row if self.checkers.now.pieces[1 - player] & ~self.checkers.now.kings else 0
        mobility: cython.int = 0
        way: cython.int
        for way in range(4):
            mobility += popcount(steppers(self.checkers.now, player, way))
        return (
            self.weights[0] * popcount(men)
            + self.weights[1] * popcount(pieces ^ men)
            + self.weights[2] * popcount(guards)
            + self.weights[3] * popcount(pieces & CENTRE)
            + self.weights[4] * popcount(men & far_half)
            + self.weights[5] * mobility
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def closeness(self, player: cython.int) -> cython.int:
        total: cython.int = 0
        hunters = self.checkers.now.pieces[player] & self.checkers.now.kings
        while hunters:
            nearest: cython.int = 7
            prey = self.checkers.now.pieces[1 - player]
            while prey:
                nearest = min(nearest, steps_between(lowest_bit(hunters), lowest_bit(prey)))
                prey &= prey - 1
            total += 7 - nearest
            hunters &= hunters - 1
        return total


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def steps_between(first: cython.int, second: cython.int) -> cython.int:
    first, second = first - first // 9, second - second // 9
    rows = first // 4 - second // 4
    columns = 2 * (first % 4 - second % 4) - (first // 4 % 2 - second // 4 % 2)
    return max(abs(rows), abs(columns))
