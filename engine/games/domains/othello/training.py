"""Learns the pattern tables by self-play, with TD(λ) on the scores of a shallow search."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.games.domains.othello.board import final_lead, flips_of, legal_squares, nth_square
    from engine.games.domains.othello.patterns import (
        FEATURES,
        STAGE_SIZE,
        STAGES,
        UNITS_PER_DISC,
        antitranspose,
        find_entries,
        pattern_score,
    )
    from engine.native import bit, lowest_bit, popcount, sqrt
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.othello.board import final_lead, flips_of, legal_squares, nth_square
    from cython.cimports.engine.games.domains.othello.patterns import (
        FEATURES,
        STAGE_SIZE,
        STAGES,
        UNITS_PER_DISC,
        antitranspose,
        find_entries,
        pattern_score,
    )
    from cython.cimports.engine.native import bit, lowest_bit, popcount, sqrt
    from cython.cimports.engine.rng import Random

LAMBDA = cython.declare(cython.const[cython.double], 0.7)
FIRST_RATE = cython.declare(cython.const[cython.double], 0.02)  # It falls with the square root of an entry's updates.
EXPLORATION = cython.declare(cython.const[cython.double], 0.04)
LONGEST_RANDOM_OPENING = cython.declare(cython.const[cython.int], 14)
SOLVED_EMPTIES = cython.declare(cython.const[cython.int], 5)  # And one more for each ply of the search.
BEYOND_ANY_SCORE = cython.declare(cython.const[cython.int], 1 << 20)

# A position of a game, what the search made of it, and whether a random move was then played.
TrainingPly: Any = cython.struct(own=cython.ulonglong, other=cython.ulonglong, score=cython.int, explored=cython.bint)


@cython.final
@cython.cclass
class PatternTrainer:
    """`tables` are the rounded weights, which the search uses while they are being learnt."""

    tables = cython.declare(object, visibility="readonly")
    rounded: cython.schar[::1]
    weights: cython.float[:, ::1]  # For each entry: its exact value, and how often it was updated.
    rng: Random
    best_square: cython.int

    def __init__(self, seed: int) -> None:
        self.tables = np.zeros(STAGES * STAGE_SIZE, np.int8)
        self.rounded = self.tables
        self.weights = np.zeros((STAGES * STAGE_SIZE, 2), np.float32)
        self.rng = Random(seed)

    def train(self, games: cython.int, depth: cython.int) -> float:
        """Play and learn from some games. Return the root of the mean squared error, in discs."""
        total: cython.double = 0
        for _ in range(games):
            total += self.play_game(depth)
        return float(sqrt(total / games) / UNITS_PER_DISC)

    @cython.cfunc
    def play_game(self, depth: cython.int) -> cython.double:
        plies = cython.declare(TrainingPly[128])
        own: cython.ulonglong = bit(28) | bit(35)
        other: cython.ulonglong = bit(27) | bit(36)
        opening: cython.int = self.rng.below(LONGEST_RANDOM_OPENING)
        count: cython.int = 0
        while legal_squares(own, other) or legal_squares(other, own):
            legal, empties = legal_squares(own, other), popcount(~(own | other))
            ply = cython.address(plies[count])
            plies_ahead: cython.int = empties if empties <= SOLVED_EMPTIES + depth else depth
            ply.own, ply.other = own, other
            ply.score = self.search(own, other, plies_ahead, -BEYOND_ANY_SCORE, BEYOND_ANY_SCORE)
            ply.explored = count < opening or self.rng.uniform() < EXPLORATION
            if legal:
                square = nth_square(legal, self.rng.below(popcount(legal))) if ply.explored else self.best_square
                flips = flips_of(own, other, square)
                own, other = own | flips | bit(square), other ^ flips
            own, other = other, own
            count += 1

        target: cython.double = UNITS_PER_DISC * final_lead(own, other)
        squared: cython.double = 0
        index: cython.int
        for index in range(count - 1, -1, -1):  # What follows a random move says nothing of the position before it.
            ply = cython.address(plies[index])
            target = ply.score if ply.explored else (1 - LAMBDA) * ply.score - LAMBDA * target
            squared += self.learn(ply.own, ply.other, target) ** 2
        return squared / count

    @cython.cfunc
    @cython.exceptval(check=False)
    def search(
        self, own: cython.ulonglong, other: cython.ulonglong, depth: cython.int, alpha: cython.int, beta: cython.int
    ) -> cython.int:
        """Plain alpha-beta: at these depths a table and move ordering would only cost time. Sets `best_square`."""
        legal = legal_squares(own, other)
        if not legal:
            if not legal_squares(other, own):
                return UNITS_PER_DISC * final_lead(own, other)
            if depth:
                return -self.search(other, own, depth, -beta, -alpha)
        if depth == 0:
            return pattern_score(cython.address(self.rounded[0]), own, other, legal)
        best_square: cython.int = 0
        while legal and alpha < beta:
            square = lowest_bit(legal)
            flips = flips_of(own, other, square)
            score = -self.search(other ^ flips, own | flips | bit(square), depth - 1, -beta, -alpha)
            if score > alpha:
                alpha, best_square = score, square
            legal &= legal - 1
        self.best_square = best_square
        return alpha

    @cython.cfunc
    @cython.exceptval(check=False)
    def learn(self, own: cython.ulonglong, other: cython.ulonglong, target: cython.double) -> cython.double:
        """Move a position's entries towards `target`, and those of its reflection alike. Return the error."""
        entries = cython.declare(cython.int[100])
        legal = legal_squares(own, other)
        find_entries(own, other, legal, entries)
        find_entries(antitranspose(own), antitranspose(other), legal, cython.address(entries[FEATURES]))
        error = target
        index: cython.int
        for index in range(2 * FEATURES):
            error -= self.weights[entries[index], 0] / 2
        for index in range(2 * FEATURES):
            entry = cython.address(self.weights[entries[index], 0])
            entry[1] += 1
            entry[0] = max(-127.0, min(entry[0] + FIRST_RATE * error / sqrt(1 + entry[1] / 8), 127.0))
            self.rounded[entries[index]] = cython.cast(cython.int, entry[0] + 128.5) - 128
        return error
