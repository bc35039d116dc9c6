"""Trains the chess network on its own self-play: `python -m tools.train_chess`. It takes about two hours.

Run it after `tools.tune_chess`, since the network corrects that sum. Each round plays quick games with the network so
far, labels their quiet positions with λ-returns, and goes on fitting the network and the sum to the latest rounds.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from engine.games.domains.chess.evaluation.network import ONE, WIDTH, TermNetwork
from engine.games.domains.chess.evaluation.terms import SCORE_SCALE, START, TERM_COUNT, TUNED, Values
from engine.learning.mlp.encoding import Floats
from engine.learning.mlp.model import Weights
from engine.learning.training.adam import Adam
from engine.rng import Random
from tools.chess_games import Batch, PlayedGame, play
from tools.tune_chess import FIXED, save_values

NETWORK = Path(__file__).parent.parent / "engine/games/domains/chess/evaluation/network.npz"
SEED = 1
# Games, their depth, and λ. A network learns the luck of long returns by heart, so λ is lower than the tuner's.
ROUNDS = [(55_000, 3, 0.85), (70_000, 3, 0.7), (24_000, 4, 0.7), (50_000, 4, 0.8), (50_000, 4, 0.8)]
ROUNDS_FITTED = 2
EPOCHS = 2
GAMES_SHUFFLED_TOGETHER = 8_000
BATCH = 2_048
LEARNING_RATE = 0.0015
ROW_DECAY = 1e-5


def batches(games: Iterable[PlayedGame], random: np.random.Generator, trace_decay: float) -> list[Batch]:
    samples = [sample for game in games for sample in game.quiet_positions(trace_decay)]
    parts = np.array_split(random.permutation(len(samples)), max(1, len(samples) // BATCH))
    return [Batch.of([samples[index] for index in part]) for part in parts]


def first_weights(random: np.random.Generator) -> Weights:
    rows = 0.002 + 0.015 * random.standard_normal((TERM_COUNT, WIDTH), np.float32)
    output = 0.01 * random.standard_normal((2, WIDTH), np.float32)
    return {"values": (TUNED / SCORE_SCALE).astype(np.float32), "rows": rows, "output": output}


def errors_and_gradients(weights: Weights, batch: Batch) -> tuple[Floats, Weights]:
    """The loss is the squared error of the expected payoff."""
    inputs, half = batch.inputs(), WIDTH // 2
    sums, linear = inputs @ weights["rows"], inputs @ weights["values"]
    clipped = np.clip(sums[::2] + np.roll(sums[1::2], half, axis=1), 0, 1)
    units = clipped * clipped
    payoffs = np.tanh(((linear[::2] - linear[1::2] + units @ weights["output"].T) * batch.phases).sum(axis=1))
    errors = payoffs - batch.labels

    to_outputs = (errors * (1 - payoffs**2) / len(errors))[:, None] * batch.phases
    to_sums = np.empty_like(sums)
    to_sums[::2] = (to_outputs @ weights["output"]) * 2 * clipped * (clipped < 1)
    to_sums[1::2] = np.roll(to_sums[::2], half, axis=1)
    to_values = inputs.T @ np.stack([to_outputs, -to_outputs], axis=1).reshape(-1, 2)
    return errors, {"values": to_values, "rows": inputs.T @ to_sums, "output": to_outputs.T @ units}


def fit(weights: Weights, data: list[Batch], epochs: int, random: np.random.Generator) -> Weights:
    order = np.concatenate([random.permutation(len(data)) for _ in range(epochs)])
    optimiser = Adam(weights)
    for step, index in enumerate(order):
        _, gradients = errors_and_gradients(optimiser.weights, data[index])
        gradients["rows"] += ROW_DECAY * optimiser.weights["rows"]
        gradients["values"][START[FIXED]] = 0
        optimiser.step(gradients, LEARNING_RATE * min(step / 50, 1 - step / len(order)))
    return optimiser.weights


def quantised(weights: Weights) -> TermNetwork:
    return TermNetwork(
        *(np.rint(each).astype(np.int16) for each in (ONE * weights["rows"], SCORE_SCALE * weights["output"]))
    )


def save(weights: Weights) -> None:
    network = quantised(weights)
    np.savez_compressed(NETWORK, rows=network.rows, output_weights=network.output_weights)
    save_values(SCORE_SCALE * weights["values"].astype(float))


def self_play(values: Values, network: TermNetwork | None, games: int, depth: int, rng: Random) -> Iterator[PlayedGame]:
    return (play(values, network, depth, rng) for _ in range(games))


def main() -> None:
    rng, random = Random(SEED), np.random.default_rng(SEED)
    weights, network, rounds = first_weights(random), None, list[list[Batch]]()
    for games, depth, trace_decay in ROUNDS:
        latest, values = [], SCORE_SCALE * weights["values"].astype(float)
        for first in range(0, games, GAMES_SHUFFLED_TOGETHER):
            played = self_play(values, network, min(GAMES_SHUFFLED_TOGETHER, games - first), depth, rng)
            latest += batches(played, random, trace_decay)
        error = np.mean([np.std(errors_and_gradients(weights, batch)[0]) for batch in latest])
        print(f"{sum(len(batch.labels) for batch in latest):,} new positions, out by {error:.4f}", flush=True)
        rounds = [*rounds, latest][-ROUNDS_FITTED:]
        weights = fit(weights, [batch for each in rounds for batch in each], EPOCHS, random)
        network = quantised(weights)
        save(weights)


if __name__ == "__main__":
    main()
