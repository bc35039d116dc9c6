"""The levels: each against the one below, and against the third below."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.games.matches import game, match, player
from benchmarks.report import Row
from service.cli.match.players import RandomPlayer
from service.cli.match.standing import Standing

# The title, the game, the algorithm, and the games of each match.
LADDERS = [
    ("Connect Four", "connect_four", "progressive_deepening", 60),
    ("Connect Four", "connect_four", "mcts", 40),
    ("Othello", "othello", "progressive_deepening", 20),
    ("Chess", "chess", "progressive_deepening", 20),
]
TOP_LEVEL = {"connect_four": 10, "othello": 7, "chess": 7}  # Beyond that, a game takes too long for a benchmark.
FULL_STRENGTH_NODES = {"mcts": 60_000, "progressive_deepening": 500_000}  # About three times the search of level 9.


def run(data: Path | None) -> Iterator[Row]:
    for title, name, algorithm, games in LADDERS:
        yield from ladder(f"{title}, {algorithm}", name, algorithm, games)


def ladder(title: str, name: str, algorithm: str, games: int) -> Iterator[Row]:
    def play(level: int, other: int) -> Standing:
        first, second = (
            player(algorithm, {"level": own}, nodes=FULL_STRENGTH_NODES[algorithm]) for own in (level, other)
        )
        return match(game(name), first, second, games, random_plies=2)

    top = TOP_LEVEL[name]
    beginner = match(game(name), player(algorithm, {"level": 1}), RandomPlayer(), games)
    yield Row(f"{title}: level 1", str(beginner), "random moves")
    steps = [play(level, level - 1).rating().replace(" Elo", "") for level in range(2, min(top, 9) + 1)]
    yield Row(
        f"{title}: Elo from each level to the next, from 1 to {len(steps) + 1}, {games} games each", ", ".join(steps)
    )
    for level in range(4, top + 1, 3):
        standing = play(level, level - 3)
        yield Row(
            f"{title}: level {level}", str(standing), f"level {level - 3}", target="75%", met=standing.share >= 0.75
        )
