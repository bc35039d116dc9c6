"""Every built-in game that OpenSpiel has too: matches against its MCTS, and the choices that `auto` makes."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.games import peer
from benchmarks.games.matches import match, player
from benchmarks.report import Row
from engine.games.catalog import CATALOG
from service.cli.match.referee import PlayedGame
from service.cli.match.standing import Standing

MATCH_MS = 10
AUTO_MS = 5
AUTO_GAMES = {"connect_four": 100, "mnk": 40}  # Where the match is close. Other games get `FEW_GAMES`.
FEW_GAMES = 10


def run(data: Path | None) -> Iterator[Row]:
    yield from against_open_spiel()
    yield from choices_of_auto()


def against_open_spiel() -> Iterator[Row]:
    for shared in peer.SHARED_GAMES:
        standing = Standing()
        for seed in range(0, shared.match_games, 2):
            standing.add([PlayedGame({}, seat, points=peer.play(shared, seed + seat, MATCH_MS)) for seat in (0, 1)])
        yield Row(
            f"{shared.title} at {MATCH_MS} ms a move",
            str(standing),
            "OpenSpiel's MCTS with its solver",
            target="85%" if shared.target else "",  # Tic-tac-toe is a draw.
            met=standing.share >= 0.85 if shared.target else None,
        )


def choices_of_auto() -> Iterator[Row]:
    for shared in peer.SHARED_GAMES[1:]:
        chosen = CATALOG[shared.problem["game"]].spec().strongest
        rival = "progressive_deepening" if chosen == "mcts" else "mcts"
        first, second = (player(algorithm, time_ms=AUTO_MS) for algorithm in ("auto", rival))
        standing = match(shared.problem, first, second, AUTO_GAMES.get(shared.problem["game"], FEW_GAMES), 2)
        measure = f"{shared.title} at {AUTO_MS} ms a move: auto ({chosen})"
        yield Row(measure, str(standing), rival, target="50%", met=standing.share >= 0.5)
