"""The linear evaluation of the m,n,k-games."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.mnk.board import SMALL_BOARD, MnkBoard
    from engine.games.domains.mnk.game import Mnk
    from engine.games.evaluation import Evaluation
else:
    from cython.cimports.engine.games.domains.mnk.board import SMALL_BOARD, MnkBoard
    from cython.cimports.engine.games.domains.mnk.game import Mnk
    from cython.cimports.engine.games.evaluation import Evaluation

# Each counts windows: k points in a line that hold one player's stones only.
WEIGHTS = {
    "one_short": 20.0,  # A window that lacks one stone.
    "two_short": 10.0,
    "three_short": 3.0,
    "four_short": 0.5,
    "initiative": 10.0,  # Added for each window that lacks two and belongs to the mover.
    "momentum": 1.5,  # The same for those that lack three.
}
SCORE_SCALE = 100
MARGIN = 60


@cython.final
@cython.cclass
class MnkEvaluation(Evaluation):
    board: MnkBoard
    weights: cython.double[6]

    def __init__(self, game: Mnk) -> None:
        super().__init__(game, margin=MARGIN if game.board.size > SMALL_BOARD else 0, score_scale=SCORE_SCALE)
        self.board = game.board
        self.set_weights({})

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((WEIGHTS | weights).values()):
            self.weights[index] = weight

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        turn, k = self.board.count & 1, self.board.k
        score: cython.double = 0
        short: cython.int
        for short in range(1, min(5, k)):
            own, other = self.board.open_windows[turn][k - short], self.board.open_windows[1 - turn][k - short]
            score += self.weights[short - 1] * (own - other)
            if 2 <= short <= 3:
                score += self.weights[short + 2] * own
        return -score if turn else score
