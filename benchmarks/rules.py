"""Described games: their speed beside OpenSpiel's C++ and our built-in games, and the time to compile them."""

import gc
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyspiel

from benchmarks.report import Row, seconds, solve
from schemas.library import MemoryLibrary
from schemas.problems import read_problem

EXAMPLES = Path(__file__).parents[1] / "examples" / "requests"
PLAIN_UCT = {"playout": "random", "solver": False}
RUNS = 3
PEERS = {
    "described_connect_four": "connect_four",
    "reversi": "othello",
    "ultimate_tic_tac_toe": "ultimate_tic_tac_toe",
}
# Games of real size, as in the gallery. With --data, also as they are written in the folder `rules` beside it.
LARGE = {
    "quoridor": "quoridor",
    "nine_mens_morris": "nine_mens_morris",
    "amazons": "amazons",
    "hex": "hex(board_size=9)",
}
LARGE_TARGET = 10
BUILT_IN = {"described_connect_four": "connect_four", "reversi": "othello"}

GOMOKU = {
    "state": {"board": {"shape": [15, 15]}, "won": -1},
    "actions": [
        {
            "name": "put",
            "params": {"r": "range(15)", "c": "range(15)"},
            "when": "board[r][c] == 0",
            "do": ["board[r][c] = player + 1", "if line(board, r, c) >= 5: won = player"],
        }
    ],
    "end": [{"when": "won >= 0", "winner": "won"}],
}


def run(data: Path | None) -> Iterator[Row]:
    problems = {path.stem: json.loads(path.read_text())["request"]["problem"] for path in EXAMPLES.glob("*.json")}
    gallery = {
        name: {"type": problem["type"], "rules": problem["rules"]}
        for name, problem in sorted(problems.items())
        if "rules" in problem
    }
    yield from compiling(gallery)
    rates = {name: our_rate(gallery[name]) for name in PEERS}
    for name, peer in PEERS.items():
        theirs = peer_rate(peer)
        target = 5 if name == "described_connect_four" else None
        yield comparison(name, rates[name], "OpenSpiel", theirs, target)
    yield from large_games(gallery, data)
    for name, built_in in BUILT_IN.items():
        yield comparison(name, rates[name], "built in", our_rate({"type": "game", "game": built_in}), 0.5)
    gomoku = our_rate({"type": "game", "rules": GOMOKU})
    yield comparison("gomoku", gomoku, "built in", our_rate({"type": "game", "game": "mnk"}), 0.5)
    yield sparse_moves()


def large_games(gallery: dict[str, Any], data: Path | None) -> Iterator[Row]:
    hex_rules = gallery["hex"]["rules"]
    texts = gallery | {
        "nine_mens_morris": json.loads(Path(__file__).with_name("nine_mens_morris.json").read_text()),
        "hex": {"type": "game", "rules": hex_rules | {"constants": hex_rules["constants"] | {"N": 9}, "view": None}},
    }
    for name, peer in LARGE.items():
        theirs = peer_rate(peer)
        yield comparison(name, our_rate(texts[name]), "OpenSpiel", theirs, LARGE_TARGET)
        if data and (other := data.parent / "rules" / f"{name}.json").exists():
            ours = our_rate(json.loads(other.read_text()))
            yield comparison(f"{name} without names or local arrays", ours, "OpenSpiel", theirs, LARGE_TARGET)


def compiling(gallery: dict[str, Any]) -> Iterator[Row]:
    def load_ms(problem: dict[str, Any]) -> float:
        return 1000 * seconds(read_problem, problem, MemoryLibrary())

    def unseen(problem: dict[str, Any]) -> dict[str, Any]:
        constants = problem["rules"].get("constants", {}) | {"STAMP": time.monotonic_ns()}
        return problem | {"rules": problem["rules"] | {"constants": constants}}

    load_ms(unseen(gallery["nim"]))  # Imports LLVM.
    load_ms(unseen(gallery["water_jugs"]))
    gc.freeze()  # As a worker does, so that a collection does not walk the imported modules.
    fresh = {name: unseen(problem) for name, problem in gallery.items()}
    for when, target in ("Compiling", 1_000), ("Loading cached", 5):
        times = {name: load_ms(problem) for name, problem in fresh.items()}
        slowest = max(times, key=times.__getitem__)
        median = sorted(times.values())[len(times) // 2]
        ours = f"{median:.3g} ms at the median, {times[slowest]:.3g} ms at most ({slowest})"
        yield Row(f"{when} rules of the gallery", ours, target=f"under {target} ms", met=times[slowest] < target)


def our_rate(problem: dict[str, Any]) -> float:
    """Simulations a second, at the best of a few runs, as for the peer: a busy machine only ever slows one down."""
    runs = [solve(problem, "mcts", PLAIN_UCT, time_ms=500)["stats"] for _ in range(RUNS)]
    return float(max(1000 * stats["nodes"] / stats["search_ms"] for stats in runs))


def peer_rate(name: str) -> float:
    game, simulations = pyspiel.load_game(name), 500

    def search_seconds() -> float:
        bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2**0.5, simulations, 2000, False, 1, False)
        return seconds(bot.step, game.new_initial_state())

    while search_seconds() < 0.3:
        simulations *= 2
    return simulations / min(search_seconds() for _ in range(RUNS))


def comparison(name: str, ours: float, peer: str, theirs: float, target: float | None) -> Row:
    return Row(
        f"Described {name.removeprefix('described_').replace('_', ' ')}, random playouts",
        f"{ours / 1000:,.0f} k simulations/s",
        f"{peer} {theirs / 1000:,.1f} k/s",
        ours / theirs,
        f"{target} times" if target else "",
        ours / theirs >= target if target else None,
    )


def sparse_moves() -> Row:
    """Two kings on a large board, each move written as from any square to any square."""
    board = [[0] * 16 for _ in range(16)]
    board[4][4], board[11][11] = 1, 2
    action = {
        "name": "step",
        "params": dict.fromkeys(("r", "c", "to_r", "to_c"), "range(16)"),
        "when": "board[r][c] == player + 1 and abs(to_r - r) <= 1 and abs(to_c - c) <= 1 and board[to_r][to_c] == 0",
        "do": "board[r][c], board[to_r][to_c] = 0, player + 1",
    }
    problem = {"type": "game", "rules": {"state": {"board": board}, "actions": [action]}}
    job = solve(problem, "minimax", depth=6)
    microseconds = 1000 * job["stats"]["search_ms"] / job["stats"]["nodes"]
    return Row("Described game with 8 legal moves of 65,536", f"{microseconds:.2f} µs a position")
