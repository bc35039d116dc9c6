"""Chess: tactics, and matches against Stockfish that place our strength."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import chess.engine

from benchmarks.games.matches import Problem, elo_gap, elo_margin, game, match, player
from benchmarks.report import Row, solve

TACTICS_MS = 1_000
OUR_NODES = 50_000
STOCKFISH_NODES = (1_000, 3_000, 10_000)
RATED_ELO = 2_500
RATED_NODES = 30_000  # Enough to reach the depth at which a Stockfish of that rating picks its move.
GAMES = 30


def run(data: Path | None) -> Iterator[Row]:
    if data:
        yield win_at_chess(data)
    if command := shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games"):
        with chess.engine.SimpleEngine.popen_uci(command) as stockfish:
            for nodes in STOCKFISH_NODES:
                share = against(stockfish, nodes)
                yield match_row(share, "{:+.0f}", 0, f"{stockfish.id['name']} at {nodes:,} nodes")
            stockfish.configure({"UCI_LimitStrength": True, "UCI_Elo": RATED_ELO})
            share = against(stockfish, RATED_NODES)
            yield match_row(share, "rated {:,.0f}", RATED_ELO, f"{stockfish.id['name']} set to {RATED_ELO:,} Elo")


def win_at_chess(data: Path) -> Row:
    lines = (data / "chess" / "wacnew.epd").read_text().splitlines()
    found = 0
    for line in lines:
        board, notes = chess.Board.from_epd(line)
        best: Any = notes["bm"]
        move = solve(game("chess") | {"position": board.fen()}, time_ms=TACTICS_MS)["result"]["move"]
        found += chess.Move.from_uci(move) in best
    return Row("Win At Chess at one second", f"{found} of {len(lines)}", target="90%", met=found >= 0.9 * len(lines))


def against(stockfish: chess.engine.SimpleEngine, nodes: int) -> float:
    def choose(problem: Problem, seed: int) -> str:
        board = chess.Board()
        for move in problem["moves"]:
            board.push_uci(move)
        return str(stockfish.play(board, chess.engine.Limit(nodes=nodes)).move)

    return match(game("chess"), player(nodes=OUR_NODES), choose, GAMES, random_plies=2)


def match_row(share: float, form: str, anchor: int, opponent: str) -> Row:
    rating = f"{form.format(anchor + elo_gap(share, GAMES))} ± {elo_margin(share, GAMES):.0f} Elo"
    return Row(
        f"Chess, {GAMES} games at {OUR_NODES:,} positions a move", f"{share:.0%} of the points: {rating}", opponent
    )
