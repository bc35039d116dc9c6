"""Chess: tactics, and matches against Stockfish."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import chess.engine

from benchmarks.games.matches import find_program, game, match, player
from benchmarks.report import Row, solve
from service.cli.match.outside import UciPlayer

TACTICS_MS = 1_000
STOCKFISH_MS = 5
RANDOM_PLIES = 4


def run(data: Path | None) -> Iterator[Row]:
    if data:
        yield win_at_chess(data)
    if command := find_program("stockfish"):
        yield against_stockfish(command, 10 * STOCKFISH_MS, games=100, target=0.5)
        yield against_stockfish(command, STOCKFISH_MS, games=30)


def win_at_chess(data: Path) -> Row:
    lines = (data / "chess" / "wacnew.epd").read_text().splitlines()
    found = 0
    for line in lines:
        board, notes = chess.Board.from_epd(line)
        best: Any = notes["bm"]
        move = solve(game("chess") | {"position": board.fen()}, time_ms=TACTICS_MS)["result"]["move"]
        found += chess.Move.from_uci(move) in best
    return Row("Win At Chess at one second", f"{found} of {len(lines)}", target="90%", met=found >= 0.9 * len(lines))


def against_stockfish(command: str, our_ms: int, games: int, target: float | None = None) -> Row:
    """Stockfish gets the nodes that it searches in its time, so that starting a search costs it nothing."""
    with chess.engine.SimpleEngine.popen_uci(command) as engine:
        name, speed = engine.id["name"], engine.analyse(chess.Board(), chess.engine.Limit(time=2))["nps"]
    nodes = speed * STOCKFISH_MS // 1000
    with contextlib.closing(UciPlayer(command, {"nodes": nodes})) as stockfish:
        standing = match(game("chess"), player(time_ms=our_ms), stockfish, games, RANDOM_PLIES)
    ours, theirs = f"{standing}: {standing.rating()}", f"{name} at {STOCKFISH_MS} ms ({nodes:,} nodes)"
    verdict = {"target": f"{target:.0%}", "met": standing.share >= target} if target else {}
    return Row(f"Chess at {our_ms} ms a move", ours, theirs, **verdict)
