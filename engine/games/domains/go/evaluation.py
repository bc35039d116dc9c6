"""The linear evaluation of Go."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.go.board import BLACK, PASS, VACANT, WHITE, GoBoard
    from engine.games.domains.go.game import Go
    from engine.games.evaluation import Evaluation
else:
    from cython.cimports.engine.games.domains.go.board import BLACK, PASS, VACANT, WHITE, GoBoard
    from cython.cimports.engine.games.domains.go.game import Go
    from cython.cimports.engine.games.evaluation import Evaluation

WEIGHTS = {
    "stone": 1.0,
    "influence": 1.0,  # A vacant point with more of one's own stones around it than of the other's.
    "stone_in_atari": -1.0,
}


@cython.final
@cython.cclass
class GoEvaluation(Evaluation):
    go: Go
    board: GoBoard
    weights: cython.double[3]

    def __init__(self, game: Go) -> None:
        super().__init__(game, score_scale=3 * game.size)
        self.go = game
        self.board = game.board
        self.set_weights({})

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((WEIGHTS | weights).values()):
            self.weights[index] = weight

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        score: cython.double = -self.go.komi
        point: cython.int
        way: cython.int
        for point in range(self.board.extent):
            colour = self.board.colour[point]
            if colour <= WHITE:
                worth: cython.double = self.weights[0] + self.weights[2] * (self.board.last_liberty(point) != PASS)
                score += worth if colour == BLACK else -worth
            elif colour == VACANT:
                lead: cython.int = 0
                for way in range(8):
                    near = self.board.colour[point + self.board.steps[way]]
                    lead += (near == BLACK) - (near == WHITE)
                score += self.weights[1] * ((lead > 0) - (lead < 0))
        return score
