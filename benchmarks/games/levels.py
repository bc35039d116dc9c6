"""The levels: each against the one below, and against the third below."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.games.matches import game, match, player
from benchmarks.report import Row
from service.cli.match.players import RandomPlayer
from service.cli.match.standing import Standing

DEEPENING = "progressive_deepening"
FULL_STRENGTH_NODES = {"mcts": 60_000, DEEPENING: 500_000}  # About three times the search of level 9.
GAMES_AT_LEVEL = {level: 60 if level <= 5 else 24 if level <= 7 else 10 for level in range(1, 11)}  # Slower, so fewer.
SLOW_GAMES = 20


def run(data: Path | None) -> Iterator[Row]:
    for title, name in ("Chess", "chess"), ("Othello", "othello"):
        beginner = match(game(name), player(params={"level": 1}), RandomPlayer(), SLOW_GAMES)
        yield Row(f"{title}: level 1", str(beginner), "random moves")
        for level in 4, 7:
            yield third_below(title, level, play(name, DEEPENING, level, level - 3, SLOW_GAMES))
    for algorithm in DEEPENING, "mcts":
        title = f"Connect Four, {algorithm}"
        steps = [play("connect_four", algorithm, level, level - 1, GAMES_AT_LEVEL[level]) for level in range(2, 10)]
        gaps = ", ".join(standing.rating().replace(" Elo", "") for standing in steps)
        yield Row(f"{title}: Elo from each level to the next, from 1 to 9", gaps)
        for level in 4, 7, 10:
            yield third_below(title, level, play("connect_four", algorithm, level, level - 3, GAMES_AT_LEVEL[level]))


def play(name: str, algorithm: str, level: int, other: int, games: int) -> Standing:
    first, second = (player(algorithm, {"level": own}, nodes=FULL_STRENGTH_NODES[algorithm]) for own in (level, other))
    return match(game(name), first, second, games)


def third_below(title: str, level: int, standing: Standing) -> Row:
    return Row(f"{title}: level {level}", str(standing), f"level {level - 3}", target="75%", met=standing.share >= 0.75)
