"""Fits the weights of Go's priors to the search's own choices in self-play, and writes them into the package.

Run `python -m tools.go_priors`. Each round plays with the weights of the one before, starting from `first_guess`.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.games.domains.go import SPEC, priors
from engine.games.domains.go.patterns import WEIGHTS_FILE, urgent_shapes
from engine.games.state import GameState
from engine.rng import Random
from schemas import local

Floats = NDArray[np.float64]

SIZES = (9, 13, 9, 9)  # Taken in turn.
DECIDED = 0.85  # Beyond this value every move is as good as another, so a game ends there.
RANDOM_PLIES = 3  # So that no two games are alike.
OWNERSHIP_PLAYOUTS = 48
PULL = 1.5  # Of each weight towards its first guess, in positions.
STEPS, STEP_SIZE = 60, 0.08


@dataclass
class Example:
    features: list[list[int]]  # Of each legal move but the pass, whose weights are not fitted.
    shares: list[float]  # Of the visits.


def first_guess() -> Floats:
    """A player's rules of thumb, as logits. The groups are laid out in priors.pxd."""
    open_ground = np.full((5, 5), 1.0)
    open_ground[0], open_ground[1], open_ground[2:4, 2:4] = -3.5, -1.5, 1.6
    groups: dict[str, Any] = {
        "passing": [-6, -6, 3, 9],
        "self_atari": [-2, -3.5, -6],
        "tactic": [
            *(1.8, 2.8, 3.5, 0.3, 0.5, 0.8, 2, 3, 3.5, 1.5, 3, 3.5),
            *(-2, -2, -1.5, 1.8, 2.5, 3, 0.5, 0.8, 1, 0.8, 1.3, 1.8),
        ],
        "near_last": [0, 0, 1.6, 1.6, 1.2, 1.1, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1, 0.1, 0],
        "near_before_last": [0, 0, 0.7, 0.7, 0.6, 0.5, 0.3, 0.3, 0.2, 0.1, 0.1, 0, 0, 0],
        "last_fight": [0.2, 0.4, 0.6],
        "line": [-1, 0, 0.3, 0.2, 0],
        "open_ground": open_ground.ravel(),
        "jumps": [0, 0.1, 0, 0.4, 0.5, 0.3, 0.1, 0.3, 0.3, 0, 0.2, 0, 0.2, 0.4, 0.3, 0, 0.2, 0.2],
        "owner": [-2.5, -0.8, 0, 0.3, 0.4, 0.2, -0.6, -2.5],
    }
    weights = np.zeros(priors.GROUP_STARTS["shape"] + priors.SHAPE_COUNT)
    for name, values in groups.items():
        weights[priors.GROUP_STARTS[name] :][: len(values)] = values
    urgent = np.frombuffer(urgent_shapes(), np.uint8).astype(bool)
    weights[priors.GROUP_STARTS["shape"] + priors.SHAPE_CLASSES[0, urgent]] = 1
    return weights


def self_play(size: int, simulations: int, rng: random.Random) -> Iterator[Example]:
    state: Any = GameState(SPEC.start(None, size=size, komi=7.5), SPEC)
    problem: dict[str, Any] = {"type": "game", "game": "go", "options": {"size": size}, "moves": []}
    while not state.game.is_over():
        request = {"problem": problem, "algorithm": "mcts", "params": {"top": 12}, "budget": {"nodes": simulations}}
        result = local.solve(request | {"seed": rng.getrandbits(31)})["result"]
        visits = {entry["move"]: entry["visits"] for entry in result["moves"] if entry["move"] != "pass"}
        if abs(result["value"]) > DECIDED or not visits:
            return
        playout, playout_rng = state.playout(heavy=True), Random(rng.getrandbits(31))
        for _ in range(OWNERSHIP_PLAYOUTS):
            playout.run(playout_rng)
        moves = state.game.legal_moves()[:-1]
        shares = [visits.get(state.notation.name(move), 0) / sum(visits.values()) for move in moves]
        yield Example(playout.move_priors.list_features(moves), shares)
        name = rng.choice(list(visits)) if len(problem["moves"]) < RANDOM_PLIES else result["move"]
        problem["moves"].append(name)
        state.game.advance(state.notation.parse(name))


def fit(examples: list[Example], start: Floats) -> Floats:
    """Minimise the cross-entropy of the softmax with the shares of visits, by Adam."""
    rows = [row for example in examples for row in example.features]
    features = np.concatenate(rows)
    move_of = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    example_of = np.repeat(np.arange(len(examples)), [len(example.shares) for example in examples])
    shares = np.concatenate([example.shares for example in examples])
    weights, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step in range(1, STEPS + 1):
        odds = np.exp(np.bincount(move_of, weights[features]))
        policy = odds / np.bincount(example_of, odds)[example_of]
        gradient = np.bincount(features, (policy - shares)[move_of], len(start)) + PULL * (weights - start)
        mean += 0.2 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        weights -= STEP_SIZE * mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-3)
        if step in (1, STEPS):
            print(
                f"{len(examples):,} positions: cross-entropy {-shares @ np.log(policy) / len(examples):.3f}", flush=True
            )
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--games", type=int, default=12, help="in each round")
    parser.add_argument("--simulations", type=int, default=1_500)
    arguments = parser.parse_args()
    rng, start = random.Random(1), first_guess()
    examples: list[Example] = []
    priors.WEIGHTS[:] = start
    for _ in range(arguments.rounds):
        for game in range(arguments.games):
            examples += self_play(SIZES[game % len(SIZES)], arguments.simulations, rng)
        priors.WEIGHTS[:] = fit(examples, start)
    np.save(WEIGHTS_FILE, priors.WEIGHTS.astype(np.float16))


if __name__ == "__main__":
    main()
