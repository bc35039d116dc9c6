"""Trains the network that orders quiet chess moves: `python -m tools.train_chess_ordering`.

It learns which move the search chose in self-play, wherever that move was not noisy. It takes about half an hour.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from engine.games.domains.chess.evaluation.network import SHIPPED
from engine.games.domains.chess.evaluation.terms import TUNED
from engine.games.domains.chess.ordering import FEATURE_COUNTS
from engine.games.domains.move_network import FeatureRecorder
from engine.rng import Random
from tools import move_networks
from tools.chess_games import PlayedGame, new_game, play
from tools.move_networks import Choice

WEIGHTS_FILE = Path(__file__).parent.parent / "engine/games/domains/chess/ordering.npz"
SEED = 1
GAMES, DEPTH = 24_000, 4
GAMES_SHUFFLED_TOGETHER = 2_000
BATCH = 512


def quiet_choices(played: PlayedGame) -> Iterator[Choice]:
    state: Any = new_game()
    for move in played.opening:
        state.game.advance(move)
    for move in played.moves:
        state.hints.ordering.network = recorder = FeatureRecorder()
        shares = [float(quiet == move) for quiet, _ in state.hints.list_quiet_moves()]
        if len(shares) > 1 and any(shares):
            yield Choice(recorder.contexts, recorder.moves, shares)
        state.game.advance(move)


def main() -> None:
    rng, random = Random(SEED), np.random.default_rng(SEED)
    data = []
    for _ in range(GAMES // GAMES_SHUFFLED_TOGETHER):
        games = (play(TUNED, SHIPPED, DEPTH, rng) for _ in range(GAMES_SHUFFLED_TOGETHER))
        data += move_networks.batches([choice for game in games for choice in quiet_choices(game)], BATCH, random)
    weights = move_networks.first_weights(*FEATURE_COUNTS, random)
    weights = move_networks.fit(weights, data, random, epochs=3, rate=0.01, decay=1e-6)
    move_networks.save(move_networks.quantised(weights), WEIGHTS_FILE)


if __name__ == "__main__":
    main()
