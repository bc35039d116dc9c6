"""Trains Go's playouts and priors on its own self-play: `python -m tools.train_go`. It takes about an hour.

Each round plays with the weights of the one before, beginning with those that ship, and learns both afresh from all the
games so far.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.games.domains.go import policy, priors
from engine.games.domains.go.shapes import SHAPE_CLASSES
from engine.games.domains.move_network import FeatureRecorder
from engine.rng import Random
from tools import go_games, go_shapes, move_networks
from tools.go_games import PlayedGame
from tools.move_networks import Choice, Indices

FOLDER = Path(__file__).parent.parent / "engine/games/domains/go"
SEED = 1
ROUNDS = [(600, 700)] * 3  # Games, and simulations for each move.
SIZES = (9,) * 7 + (13,)  # Taken in turn.
# In a search the ownership is that of recent playouts, from positions nearby. So it is here.
OLD_PLAYOUTS, NEW_PLAYOUTS = 20, 12
BATCH = 128


def choices(game: PlayedGame, rng: Random) -> Iterator[Choice]:
    playout = None
    for state, turn in game.replay():
        playout = playout or state.playout(heavy=True)
        playout.move_priors.playouts = min(playout.move_priors.playouts, OLD_PLAYOUTS)
        for _ in range(NEW_PLAYOUTS):
            playout.run(rng)
        moves, shares = go_games.visit_shares(state, turn)
        playout.move_priors.network = recorder = FeatureRecorder()
        playout.move_priors.logits(moves)
        yield Choice(recorder.contexts, recorder.moves, shares)


def symmetries() -> list[Indices]:
    """Return what each reflection and turn of the board makes of every feature."""
    images, around = [], priors.AROUND
    for down, across in (1, 1), (1, -1), (-1, 1), (-1, -1):
        for transposed in False, True:
            image = np.arange(priors.STARTS["end"], dtype=np.int32)
            cells = image[priors.STARTS["cells"] : priors.STARTS["shape"]].reshape(len(around), -1)
            steps = [(down * row, across * column) for row, column in around]
            cells[:] = cells[[around.index((column, row) if transposed else (row, column)) for row, column in steps]]
            images.append(image)
    return images


def learn(games: list[PlayedGame], rng: Random) -> None:
    """Fit the shapes and the priors, for the games to come and for the package."""
    generator = np.random.default_rng(rng.draw_seed())
    data = move_networks.batches([choice for game in games for choice in choices(game, rng)], BATCH, generator)
    chances = go_shapes.chances(go_shapes.fit_logits(data))
    weights = move_networks.first_weights(priors.STARTS["end"], priors.STARTS["cells"], generator)
    weights = move_networks.fit(weights, data, generator, epochs=10, rate=0.01, decay=3e-5, images=symmetries())
    policy.SHAPE_CHANCES, priors.WEIGHTS = np.take(chances, SHAPE_CLASSES, axis=1), move_networks.quantised(weights)
    np.save(FOLDER / "shape_chances.npy", chances)
    move_networks.save(priors.WEIGHTS, FOLDER / "priors.npz")


def main() -> None:
    chooser, rng, games = random.Random(SEED), Random(SEED), list[PlayedGame]()
    for count, simulations in ROUNDS:
        games += [go_games.play(SIZES[game % len(SIZES)], simulations, chooser) for game in range(count)]
        learn(games, rng)
        print(f"Learnt from {sum(len(game.turns) for game in games):,} positions.", flush=True)


if __name__ == "__main__":
    main()
