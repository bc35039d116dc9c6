"""Othello: a match against GRhino, and what the pattern tables gain."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.games.matches import find_program, game, match, player
from benchmarks.report import Row
from service.cli.match.outside import GtpPlayer

OUR_MS = 5
GAMES = 60
RHINO_GAMES = 20  # It thinks for some ten seconds a game.
RANDOM_PLIES = 6


def run(data: Path | None) -> Iterator[Row]:
    ours = player(time_ms=OUR_MS)
    if command := find_program("gtp-rhino"):
        with contextlib.closing(GtpPlayer(f"{command} -m 8 -e 12 -w 12 -b 0", {})) as rhino:
            standing = match(game("othello"), ours, rhino, RHINO_GAMES, RANDOM_PLIES)
        peer = "GRhino at depth 8, exact from 12 empty squares, no book"
        yield Row(f"Othello at {OUR_MS} ms a move", str(standing), peer, target="95%", met=standing.share >= 0.95)
    standing = match(game("othello"), ours, player(params={"weights": {}}, time_ms=OUR_MS), GAMES, RANDOM_PLIES)
    yield Row(f"Othello at {OUR_MS} ms a move, pattern tables", str(standing), "our linear evaluation")
