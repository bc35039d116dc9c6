"""Learns Othello's pattern tables from nothing, by five minutes of self-play: `python -m tools.train_othello`."""

from pathlib import Path

import numpy as np

from engine.games.domains.othello.training import PatternTrainer

TABLES = Path(__file__).parent.parent / "engine/games/domains/othello/patterns.npz"
SEED = 1
GAMES_PER_ROUND = 50_000
DEPTHS = [1] * 12 + [2] * 9  # Of the search, in each round. Many quick games first, then better ones.


def main() -> None:
    trainer = PatternTrainer(SEED)
    for number, depth in enumerate(DEPTHS, start=1):
        error = trainer.train(GAMES_PER_ROUND, depth)
        np.savez_compressed(TABLES, tables=trainer.tables)
        print(f"{number * GAMES_PER_ROUND:,} games, depth {depth}: out by {error:.2f} discs", flush=True)


if __name__ == "__main__":
    main()
