"""Move ordering and bounds for Othello, above all for solving its endings."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.othello.board import CORNERS, flips_of, legal_squares, neighbours, stable_discs
    from engine.games.domains.othello.evaluation import OthelloEvaluation
    from engine.games.domains.othello.game import Othello
    from engine.games.hints import FOR_QUIESCENCE, TO_SOLVE, SearchHints
    from engine.native import bit, lowest_bit, popcount
else:
    from cython.cimports.engine.games.domains.othello.board import (
        CORNERS,
        flips_of,
        legal_squares,
        neighbours,
        stable_discs,
    )
    from cython.cimports.engine.games.domains.othello.evaluation import OthelloEvaluation
    from cython.cimports.engine.games.domains.othello.game import Othello
    from cython.cimports.engine.games.hints import FOR_QUIESCENCE, TO_SOLVE, SearchHints
    from cython.cimports.engine.native import bit, lowest_bit, popcount

TOP_LEFT_QUARTER = cython.declare(cython.const[cython.ulonglong], 0x0F0F0F0F)

# How many squares must be empty for a costlier way of ranking moves to repay a solver.
EMPTIES_FOR_MOBILITY = cython.declare(cython.const[cython.int], 6)
EMPTIES_FOR_EVALUATION = cython.declare(cython.const[cython.int], 14)


@cython.final
@cython.cclass
class OthelloHints(SearchHints):
    othello: Othello
    evaluation: OthelloEvaluation

    def __init__(self, game: Othello) -> None:
        super().__init__(game)
        self.othello = game
        self.evaluation = OthelloEvaluation(game)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        if purpose == FOR_QUIESCENCE:
            return 0
        count = self.game.moves(out)
        ranks[0] = 0
        if count == 1:
            return count
        empty = ~(self.othello.now.own | self.othello.now.other)
        exposed = neighbours(CORNERS & empty) & ~CORNERS
        index: cython.int
        for index in range(count):
            square = out[index]
            ranks[index] = 400 * (CORNERS >> square & 1) - 300 * (exposed >> square & 1)
            if purpose == TO_SOLVE:
                ranks[index] = ranks[index] // 8 + self.rank_for_solver(square, empty)
        return count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def rank_for_solver(self, square: cython.int, empty: cython.ulonglong) -> cython.int:
        """Prefer odd parity in the square's quadrant, and fastest first: moves that leave few replies."""
        rank: cython.int = 100 * (popcount(empty & TOP_LEFT_QUARTER << (square & 36)) & 1)
        if popcount(empty) < EMPTIES_FOR_MOBILITY:
            return rank
        flips = flips_of(self.othello.now.own, self.othello.now.other, square)
        own, other = self.othello.now.own | flips | bit(square), self.othello.now.other ^ flips
        replies = legal_squares(other, own)
        rank -= 256 * (popcount(replies) + popcount(replies & CORNERS)) + 48 * popcount(neighbours(own) & empty)
        if popcount(empty) >= EMPTIES_FOR_EVALUATION:
            rank -= cython.cast(
                cython.int, max(-1e5, min(48 * self.evaluation.expected_lead(other, own, replies), 1e5))
            )
        return rank

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        own, other = self.othello.now.own, self.othello.now.other
        empty = ~(own | other)
        lower[0], upper[0] = -64, 64
        if not empty & (empty - 1):  # One square is left, for the mover or else for the other player.
            if self.othello.now.legal:
                lower[0] = upper[0] = 2 * popcount(own | empty | flips_of(own, other, lowest_bit(empty))) - 64
            else:
                lower[0] = upper[0] = 64 - 2 * popcount(other | empty | flips_of(other, own, lowest_bit(empty)))
        elif target > 64 - 2 * popcount(other) + 2 * popcount(empty) and other & CORNERS:
            upper[0] = 64 - 2 * popcount(stable_discs(other, ~empty))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def plies_left(self) -> cython.int:
        return popcount(~(self.othello.now.own | self.othello.now.other))

    def solving_cost(self) -> float | None:
        return float(2.45 ** self.plies_left())
