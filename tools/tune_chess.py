"""Tunes the chess evaluation on its own self-play: `python -m tools.tune_chess`. It takes about nine minutes.

It starts from the linear evaluation. Each round plays quick games with the values so far, labels their quiet positions
with λ-returns, and fits the values to the latest rounds by regularised least squares on the expected payoff.
"""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg, optimize, sparse

from engine.games.domains.chess.evaluation import terms
from engine.games.domains.chess.evaluation.terms import SCORE_SCALE, TERM_COUNT, Values
from engine.games.domains.chess.evaluation.weights import WEIGHTS, linear_values
from engine.rng import Random
from tools.chess_games import Batch, play

TUNED = Path(__file__).parent.parent / "engine/games/domains/chess/evaluation/tuned.npy"
SEED = 1
ROUNDS = [(1_000, 4), (2_000, 4), (3_000, 4), (4_000, 4), (4_000, 4), (3_000, 5)]  # Games, and their depth.
ROUNDS_FITTED = 4
TRACE_DECAY = 0.93

# The prior: how far, in centipawns, a value may stray from the linear evaluation's, and from its neighbour's straying.
SPREAD, SPREAD_OF_MATERIAL, SPREAD_OF_NEIGHBOURS, SPREAD_OF_PHASES = 30, 200, 12, 40
NOISE = 0.8  # Of a label, in payoffs. It is large because the positions of one game repeat the same luck.
ORDERED = {  # Tables whose last axis is a scale, so that neighbours are alike.
    "piece_square", "mobility", "own_king_distance", "other_king_distance", "passed_own_king", "passed_other_king",
    "king_attack", "open_lines_to_king", "weak_king_squares",
}  # fmt: skip
FIXED = "cornered_bare_king"  # Games are resigned before it matters, and a mate needs it as it is.
ROWS_FOR_CURVATURE = 60_000
ITERATIONS = 20


@dataclass
class Samples:
    counts: Any  # A sparse row for each position.
    phases: Values
    labels: Values

    def __getitem__(self, rows: slice) -> "Samples":
        return Samples(self.counts[rows], self.phases[rows], self.labels[rows])

    def predict(self, values: Values) -> Values:
        both = self.counts @ values.astype(np.float32)
        return np.asarray(np.tanh((both[:, 0] * self.phases + both[:, 1] * (1 - self.phases)) / SCORE_SCALE))


def self_play(values: Values, games: int, depth: int, rng: Random) -> Samples:
    played = (play(values, None, depth, rng) for _ in range(games))
    batch = Batch.of([sample for game in played for sample in game.quiet_positions(TRACE_DECAY)])
    inputs = batch.inputs()
    return Samples(inputs[::2] - inputs[1::2], batch.phases[:, 0].astype(float), batch.labels.astype(float))


def prior_precision() -> Values:
    """Return the prior's quadratic form over the middlegame values, followed by the endgame's."""
    precision = np.eye(TERM_COUNT) / SPREAD**2
    for name, shape in terms.SHAPES.items():
        places = terms.START[name] + np.arange(math.prod(shape)).reshape(shape)
        if name in ("material", FIXED):
            precision[places, places] = 1e6 if name == FIXED else SPREAD_OF_MATERIAL**-2
        for axis in (-1, -2)[: (name in ORDERED) + (name == "piece_square")]:
            first, second = np.delete(places, 0, axis).ravel(), np.delete(places, -1, axis).ravel()
            for rows, columns, sign in (first, first, 1), (second, second, 1), (first, second, -1), (second, first, -1):
                precision[rows, columns] += sign / SPREAD_OF_NEIGHBOURS**2
    phases = np.kron([[1, -1], [-1, 1]], np.eye(TERM_COUNT)) / SPREAD_OF_PHASES**2
    return np.asarray(np.kron(np.eye(2), precision) + phases)


def curvature(samples: Samples, values: Values) -> Values:
    """Estimate the Gauss-Newton matrix of the squared errors from some of the rows."""
    stride = max(1, len(samples.labels) // ROWS_FOR_CURVATURE)
    few = samples[::stride]
    slopes = (1 - few.predict(values) ** 2) / SCORE_SCALE
    jacobian = sparse.hstack([few.counts.multiply((slopes * share)[:, None]) for share in (few.phases, 1 - few.phases)])
    return np.asarray(stride * (jacobian.T @ jacobian).toarray())


def fit(rounds: list[Samples], values: Values, prior: Values) -> Values:
    """L-BFGS, in coordinates where the problem is nearly round."""
    precision = NOISE**2 * prior_precision()
    rows = sum(len(samples.labels) for samples in rounds)
    root = linalg.cholesky(precision + curvature(rounds[-1], values) * rows / len(rounds[-1].labels))

    def values_at(point: Values) -> Values:
        return np.asarray(values + linalg.solve_triangular(root, point).reshape(2, -1).T)

    def loss(point: Values) -> tuple[float, Values]:
        trial = values_at(point)
        straying = (trial - prior).T.ravel()
        gradient = precision @ straying
        total = straying @ gradient / 2
        for samples in rounds:
            predicted = samples.predict(trial)
            errors = predicted - samples.labels
            slopes = errors * (1 - predicted**2) / SCORE_SCALE
            by_phase = np.column_stack([slopes * samples.phases, slopes * (1 - samples.phases)]).astype(np.float32)
            total, gradient = total + errors @ errors / 2, gradient + (samples.counts.T @ by_phase).T.ravel()
        return float(total), linalg.solve_triangular(root, gradient, trans="T")

    options = {"maxiter": ITERATIONS}
    return values_at(optimize.minimize(loss, np.zeros(2 * TERM_COUNT), jac=True, method="L-BFGS-B", options=options).x)


def save_values(values: Values) -> None:
    np.save(TUNED, np.rint(terms.UNITS_PER_CENTIPAWN * values).astype(np.int16))


def main() -> None:
    rng, rounds = Random(SEED), list[Samples]()
    values = prior = linear_values(WEIGHTS)
    for games, depth in ROUNDS:
        latest = self_play(values, games, depth, rng)
        rounds = [*rounds, latest][-ROUNDS_FITTED:]
        errors = [np.std(latest.predict(own) - latest.labels) for own in (prior, values)]
        values = fit(rounds, values, prior)
        save_values(values)
        print(
            f"{len(latest.labels):,} new positions: linear out by {errors[0]:.4f}, tuned by {errors[1]:.4f}", flush=True
        )


if __name__ == "__main__":
    main()
