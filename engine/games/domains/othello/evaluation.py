"""The evaluation of Othello: learnt pattern tables, or a linear one for a request that sends `weights`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.othello.tables import TABLES

if TYPE_CHECKING:
    from engine.games.domains.othello.board import CORNERS, final_lead, legal_squares, neighbours, stable_discs
    from engine.games.domains.othello.game import Othello
    from engine.games.domains.othello.patterns import UNITS_PER_DISC, pattern_score
    from engine.games.evaluation import Evaluation
    from engine.native import popcount
else:
    from cython.cimports.engine.games.domains.othello.board import (
        CORNERS,
        final_lead,
        legal_squares,
        neighbours,
        stable_discs,
    )
    from cython.cimports.engine.games.domains.othello.game import Othello
    from cython.cimports.engine.games.domains.othello.patterns import UNITS_PER_DISC, pattern_score
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.native import popcount

# Each is one player's count less the other's. The weights are in discs of the final difference, and near to a
# least-squares fit to the results of self-play.
WEIGHTS = {
    "mobility": 1.5,  # A legal move.
    "frontier": -0.2,  # An empty square beside one's discs.
    "corner": 8.0,
    "corner_move": 3.5,  # A corner that one could take.
    "x_square": -8.0,  # A disc diagonally beside an empty corner.
    "c_square": -2.6,  # A disc on the edge beside an empty corner.
    "edge": -0.2,  # Any other disc on the edge.
    "stable": 1.3,  # A disc that can never be flipped.
    "disc": -0.6,
    "late_disc": 0.45,  # A disc, counted more as the board fills.
    "tempo": -1.5,  # Being the one to move.
}
SCORE_SCALE = 22
MARGIN = 7
PROBCUT_DEVIATION = 4
# The tables learnt from searches of two plies, which underrate the mover. This makes odd and even depths agree.
TEMPO = cython.declare(cython.const[cython.double], 1.5)
PATTERN_TABLES = cython.declare(cython.schar[::1], TABLES)
EDGES = cython.declare(cython.const[cython.ulonglong], 0x7E8181818181817E)


@cython.final
@cython.cclass
class OthelloEvaluation(Evaluation):
    if TYPE_CHECKING:  # Declared in the .pxd.
        weights: Any

    def __init__(self, game: Othello) -> None:
        super().__init__(game, unit="discs", margin=MARGIN, score_scale=SCORE_SCALE)
        self.othello = game
        self.is_linear = False

    def probcut_deviation(self) -> float:
        return 0 if self.is_linear else PROBCUT_DEVIATION

    def set_weights(self, weights: dict[str, float]) -> None:
        self.is_linear = True
        for index, weight in enumerate((WEIGHTS | weights).values()):
            self.weights[index] = weight

    def evaluate(self) -> cython.double:
        lead = self.expected_lead(self.othello.now.own, self.othello.now.other, self.othello.now.legal)
        return -lead if self.othello.now.mover else lead

    def expected_lead(self, own: cython.ulonglong, other: cython.ulonglong, legal: cython.ulonglong) -> cython.double:
        """Evaluate a position for its mover."""
        if self.is_linear:
            return self.linear_lead(own, other, legal)
        score: cython.double = pattern_score(cython.address(PATTERN_TABLES[0]), own, other, legal)
        return max(-64.0, min(score / UNITS_PER_DISC + TEMPO, 64.0))

    def linear_lead(self, own: cython.ulonglong, other: cython.ulonglong, legal: cython.ulonglong) -> cython.double:
        filled = own | other
        replies = legal_squares(other, own)
        exposed = neighbours(CORNERS & ~filled)
        discs = difference(own, other, filled)
        stable = popcount(stable_discs(own, filled)) - popcount(stable_discs(other, filled)) if filled & CORNERS else 0
        return (
            self.weights[0] * difference(legal, replies, ~filled)
            + self.weights[1] * difference(neighbours(own), neighbours(other), ~filled)
            + self.weights[2] * difference(own, other, CORNERS)
            + self.weights[3] * difference(legal, replies, CORNERS)
            + self.weights[4] * difference(own, other, exposed & ~EDGES)
            + self.weights[5] * difference(own, other, exposed & EDGES)
            + self.weights[6] * difference(own, other, EDGES & ~exposed)
            + self.weights[7] * stable
            + self.weights[8] * discs
            + self.weights[9] * discs * (popcount(filled) / 64.0) ** 2
            + self.weights[10]
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def final_score(self) -> cython.double:
        lead = final_lead(self.othello.now.own, self.othello.now.other)
        return -lead if self.othello.now.mover else lead

    def final_payoff(self, score: float) -> float:
        return (score > 0) - (score < 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def difference(own: cython.ulonglong, other: cython.ulonglong, region: cython.ulonglong) -> cython.int:
    return popcount(own & region) - popcount(other & region)
