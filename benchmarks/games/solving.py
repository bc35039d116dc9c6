"""Depth-first game search: solving Connect Four and Othello, and two threads."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bitbully

from benchmarks.games.matches import Problem, game, start
from benchmarks.report import Row, seconds, solve
from engine.rng import Random

PONS_SETS = {
    "L3_R1": 500,
    "L2_R1": 500,
    "L2_R2": 200,
    "L1_R1": 200,
    "L1_R2": 40,
    "L1_R3": 10,
}  # How many positions of each.
SLOW_ENOUGH_S = 0.0001  # For each position. Where BitBully is quicker, only the fixed cost of a job is measured.
HARD_ENDGAME_S = 10
THREAD_POSITIONS = 12


def run(data: Path | None) -> Iterator[Row]:
    yield from connect_four(data)
    yield from othello(data)
    yield from two_threads()


def played(name: str, plies: int, seed: int) -> Problem:
    """Return an unfinished position from a game between weak players."""
    seeds = Random(seed)
    while True:
        state, moves = start(game(name)), list[str]()
        while len(moves) < plies and not state.game.is_over():
            job = solve(game(name) | {"moves": moves}, params={"level": 4}, seed=seeds.draw_seed())
            moves.append(job["result"]["move"])
            state.game.advance(state.notation.parse(moves[-1]))
        if not state.game.is_over():
            return game(name) | {"moves": moves}


# Connect Four


def connect_four(data: Path | None) -> Iterator[Row]:
    if data is None:
        yield beside_bitbully(
            "40 generated openings", ["".join(played("connect_four", 12, s)["moves"]) for s in range(40)]
        )
        return
    for name, count in PONS_SETS.items():
        lines = [line.split() for line in (data / "connect4" / f"Test_{name}").read_text().splitlines()[:count]]
        yield beside_bitbully(
            f"Pons's {name}, {count} positions", [moves for moves, _ in lines], [int(score) for _, score in lines]
        )


def beside_bitbully(title: str, positions: list[str], published: list[int] | None = None) -> Row:
    """BitBully has no opening book here, as we have none. Clearing its table is not timed; building ours is."""
    peer, ours, theirs, exact = bitbully.BitBully(opening_book=None), 0.0, 0.0, 0
    for index, moves in enumerate(positions):
        job = solve(game("connect_four") | {"moves": list(moves)}, time_ms=60_000)
        ours += job["stats"]["search_ms"] / 1000
        board = bitbully.Board([int(column) - 1 for column in moves])
        if index < 50:  # Later positions find the table as the last left it, which can only help.
            peer.reset_transposition_table()
        began = time.perf_counter()
        score = peer.mtdf(board)
        theirs += time.perf_counter() - began
        exact += pons_score(job["result"]["proven"], len(moves)) == (published[index] if published else score)
    timed = theirs > SLOW_ENOUGH_S * len(positions)
    return Row(
        f"Connect Four solved, {title}",
        f"{1000 * ours / len(positions):.2f} ms each, {exact} exact",
        f"BitBully {1000 * theirs / len(positions):.2f} ms",
        theirs / ours,
        "all exact, and 2 times if BitBully takes over 0.1 ms",
        exact == len(positions) and (2 * ours <= theirs or not timed),
    )


def pons_score(proven: dict[str, Any] | None, discs: int) -> int | None:
    """A win counts 22 less the winner's discs at the end."""
    if proven is None or proven["result"] == "draw":
        return None if proven is None else 0
    return int(22 - (discs + proven["plies"] + 1) // 2) * (1 if proven["result"] == "win" else -1)


# Othello


def othello(data: Path | None) -> Iterator[Row]:
    if data is None:
        yield endgames("19 generated endgames of 16 squares", [(played("othello", 44, s), None) for s in range(19)], 2)
        yield endgames("a generated ending of 20 squares", [(played("othello", 40, 0), None)], 30)
        return
    yield endgames("FFO endgames 1 to 19", list(read_obf(data / "othello" / "fforum-1-19.obf")), 2)
    first, *harder = read_obf(data / "othello" / "fforum-40-59.obf")
    yield endgames("FFO endgame 40", [first], 30)
    yield endgames("FFO endgames 41 to 59", harder, HARD_ENDGAME_S)


def read_obf(file: Path) -> Iterator[tuple[Problem, int | None]]:
    for line in file.read_text().splitlines():
        rows = [line[first : first + 8].replace("-", ".") for first in range(0, 64, 8)]
        position = {"rows": rows, "player": "XO".index(line[65])}
        yield game("othello") | {"position": position}, int(line.split(";")[1].split(":")[1])


def endgames(title: str, cases: list[tuple[Problem, int | None]], limit_s: int) -> Row:
    times = []
    for problem, published in cases:
        job = solve(problem, time_ms=1000 * limit_s)
        if job["stats"]["stop_reason"] == "completed":
            assert published in (None, job["result"]["score"]), problem
            times.append(job["stats"]["search_ms"] / 1000)
    ours = f"{len(times)} of {len(cases)} solved" + (f", the slowest in {max(times):.2f} s" if times else "")
    return Row(f"Othello, {title}", ours, target=f"{limit_s} s each", met=len(times) == len(cases))


# Threads


def two_threads() -> Iterator[Row]:
    """Each position is searched both ways in turn, so that a change in the machine's speed touches both alike."""
    tasks = {
        "Chess to depth 14": ("chess", 12, {"depth": 14}),
        "Checkers to depth 13": ("checkers", 10, {"depth": 13}),
        "Othello, 20 squares solved": ("othello", 40, {"time_ms": 60_000}),
        "Connect Four solved after 8 moves": ("connect_four", 8, {"time_ms": 60_000}),
    }
    for title, (name, plies, budget) in tasks.items():
        problems = [played(name, plies, seed) for seed in range(THREAD_POSITIONS)]
        times = [[seconds(solve_on, threads, problem, budget) for threads in (1, 2)] for problem in problems]
        one, two = map(sum, zip(*times, strict=True))
        ours, theirs = f"{two:.2f} s on two threads", f"one thread {one:.2f} s"
        measure = f"{title}, progressive deepening, {THREAD_POSITIONS} positions"
        yield Row(measure, ours, theirs, one / two, "1.5 times", one / two >= 1.5)


def solve_on(threads: int, problem: Problem, budget: dict[str, Any]) -> None:
    solve(problem, "progressive_deepening", threads=threads, **budget)
