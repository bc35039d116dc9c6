"""Fits the weights of backgammon's evaluation, and prints them: `python -m tools.fit_backgammon`.

Each round plays games with the weights so far, and regresses the features of their positions on the λ-returns.
"""

import numpy as np
from numpy.typing import NDArray

from engine.games.catalog import CATALOG
from engine.games.game import random_move
from engine.games.state import GameState
from engine.rng import Random

Floats = NDArray[np.float64]

ROUNDS, GAMES, LAMBDA = 6, 2_500, 0.6
BACKGAMMON = CATALOG["backgammon"].spec()
NAMES = list(BACKGAMMON.weights)


def weighted(weights: Floats) -> GameState:
    opening = GameState(BACKGAMMON.start(None), BACKGAMMON)
    return opening.evaluated_by(dict(zip(NAMES, weights.tolist(), strict=True)), None)


def best_play(state: GameState) -> int:
    sign = 1 - 2 * state.game.player()

    def worth(play: int) -> float:
        state.game.play(play)
        score = np.inf if state.game.is_over() else sign * state.evaluation.evaluate()
        state.game.undo()
        return score

    return max(state.game.legal_moves(), key=worth)


def play(state: GameState, probes: list[GameState], rng: Random) -> tuple[Floats, float]:
    """Return the features after each play, and 1 if player 0 won. A probe weighs one feature alone."""
    rows = []
    while not state.game.is_over():
        move = random_move(state.game, rng) if state.game.is_chance() else best_play(state)
        for board in state, *probes:
            board.game.advance(move)
        if state.game.is_chance():
            rows.append([probe.evaluation.evaluate() for probe in probes])
    return np.array(rows), (state.notation.payoffs()[0] + 1) / 2


def chance_to_win(features: Floats, weights: Floats) -> Floats:
    return np.asarray((1 + np.tanh(features @ weights / 2)) / 2)


def lambda_returns(estimates: Floats, outcome: float) -> list[float]:
    returns = [outcome]
    for later in estimates[:0:-1].tolist():
        returns.append(LAMBDA * returns[-1] + (1 - LAMBDA) * later)
    return returns[::-1]


def main() -> None:
    rng, weights = Random(1), np.array(list(BACKGAMMON.weights.values()))
    probes = [weighted(row) for row in np.eye(len(NAMES))]
    for _ in range(ROUNDS):
        games = [play(weighted(weights), [probe.copy() for probe in probes], rng) for _ in range(GAMES)]
        features = np.vstack([rows for rows, _ in games])
        for _ in range(6):  # Newton's method for logistic regression, on targets that move with the weights.
            targets = np.concatenate([lambda_returns(chance_to_win(rows, weights), won) for rows, won in games])
            fitted = chance_to_win(features, weights)
            curvature = (features.T * (fitted * (1 - fitted))) @ features
            weights = weights + np.linalg.solve(curvature, features.T @ (targets - fitted))
        print(dict(zip(NAMES, weights.round(3).tolist(), strict=True)), flush=True)


if __name__ == "__main__":
    main()
