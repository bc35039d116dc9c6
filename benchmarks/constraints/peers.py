"""Sudoku, queens, colouring and job shops, beside CP-SAT given the usual model by hand."""

import itertools
import json
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

from benchmarks.report import Row, seconds, solve

Shop = list[list[tuple[int, int]]]  # For each job, its steps as (machine, duration).

HARD_SUDOKU = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
QUEENS = [f"all_different(q[i] + {slope} * i for i in range(N))" for slope in (0, 1, -1)]


def run_peer(model: Any, limit_s: float = 60, **settings: Any) -> tuple[Any, Any]:
    solver = cp_model.CpSolver()
    for name, value in {"num_workers": 1, "max_time_in_seconds": limit_s, **settings}.items():
        setattr(solver.parameters, name, value)
    return solver, solver.solve(model)


def shuffled_sudoku(rng: random.Random) -> str:
    """The same puzzle to a person, and another to a solver."""
    rows, columns = (
        [3 * band + at for band in rng.sample(range(3), 3) for at in rng.sample(range(3), 3)] for _ in "rc"
    )
    digits = dict(zip("123456789.", [*rng.sample("123456789", 9), "."], strict=True))
    return "".join(digits[HARD_SUDOKU[9 * row + column]] for row in rows for column in columns)


def peer_sudoku(puzzle: str) -> None:
    model: Any = cp_model.CpModel()
    cells = [model.new_int_var(*((1, 9) if clue == "." else (int(clue), int(clue))), "") for clue in puzzle]
    for unit in range(9):
        corner = 27 * (unit // 3) + 3 * (unit % 3)
        model.add_all_different(cells[9 * unit : 9 * unit + 9])
        model.add_all_different(cells[unit::9])
        model.add_all_different([cells[corner + 9 * row + column] for row in range(3) for column in range(3)])
    run_peer(model, linearization_level=0)


def sudoku(data: Path | None) -> Row:
    rng = random.Random(1)
    puzzles = (data / "sudoku/top95.txt").read_text().split() if data else [shuffled_sudoku(rng) for _ in range(50)]
    solve({"type": "sudoku", "grid": puzzles[0]})
    ours = 1000 * statistics.mean(seconds(solve, {"type": "sudoku", "grid": puzzle}) for puzzle in puzzles)
    theirs = 1000 * statistics.mean(seconds(peer_sudoku, puzzle) for puzzle in puzzles)
    measure = f"Sudoku, {len(puzzles)} hard puzzles, reading included"
    return Row(measure, f"{ours:.2f} ms each", f"CP-SAT {theirs:.1f} ms", theirs / ours, "5 ms", ours <= 5)


def queens_problem(size: int) -> dict[str, Any]:
    variables = {"q": {"min": 0, "max": size - 1, "size": size}}
    return {"type": "constraints", "constants": {"N": size}, "variables": variables, "constraints": QUEENS}


def queens() -> Iterator[Row]:
    began = time.perf_counter()
    solved = solve(queens_problem(1_000), time_ms=10_000)["result"]["outcome"] == "feasible"
    taken = time.perf_counter() - began
    ours = f"{1000 * taken:.0f} ms" if solved else "unsolved"
    yield Row("1,000 queens, reading included", ours, target="10 s", met=solved and taken <= 10)

    model: Any = cp_model.CpModel()
    rows = [model.new_int_var(0, 9, "") for _ in range(10)]
    for slope in 0, 1, -1:
        model.add_all_different([row + slope * column for column, row in enumerate(rows)])
    theirs = seconds(lambda: run_peer(model, enumerate_all_solutions=True, linearization_level=0))
    taken = seconds(solve, queens_problem(10), "auto", {"solutions": 1_000})
    yield Row(
        "All 724 ways to place 10 queens", f"{1000 * taken:.0f} ms", f"CP-SAT {1000 * theirs:.0f} ms", theirs / taken
    )


def graphs(data: Path | None) -> Iterator[tuple[str, str, int | None]]:
    """Yield each graph's name, its DIMACS text, and the fewest colours known."""
    if data:
        answers = json.loads((data / "colouring/answers.json").read_text())
        for name in "queen8_8", "DSJC125.5", "le450_15a":
            yield name, (data / "colouring" / answers[name]["file"]).read_text(), answers[name]["colours"]
    else:
        rng = random.Random(1)
        edges = [f"e {a} {b}" for a, b in itertools.combinations(range(1, 126), 2) if rng.random() < 0.5]
        yield "a random graph of 125 nodes", "\n".join([f"p edge 125 {len(edges)}", *edges]), None


def coloring(data: Path | None) -> Iterator[Row]:
    """The peer gets our model, with its clique and its bound on the colours."""
    for name, text, fewest in graphs(data):
        problem = {"type": "coloring", "dimacs": text}
        ours, theirs = (solve(problem, algorithm, time_ms=3_000)["result"] for algorithm in ("auto", "cp_sat"))
        yield Row(
            f"Colouring {name} in 3 s" + (f" (best known: {fewest})" if fewest else ""),
            f"{ours['objective']} colours, {ours['outcome']}",
            f"CP-SAT {theirs['objective'] or 'none'}, {theirs['outcome']}",
            theirs["objective"] and theirs["objective"] / ours["objective"],
        )


def job_shop_instances(data: Path | None) -> Iterator[tuple[str, Shop]]:
    if data:
        for name in "la16", "ft10":
            lines = [line for line in (data / "jobshop" / name).read_text().splitlines() if not line.startswith("#")]
            rows = [list(map(int, line.split())) for line in lines[1:] if line.strip()]
            yield name, [list(zip(row[::2], row[1::2], strict=True)) for row in rows]
    else:
        rng = random.Random(1)
        yield "10 by 10", [[(machine, rng.randint(1, 99)) for machine in rng.sample(range(10), 10)] for _ in range(10)]


def peer_shop(shop: Shop, horizon: int) -> tuple[Any, Any]:
    model: Any = cp_model.CpModel()
    makespan = model.new_int_var(0, horizon, "")
    tasks: dict[int, list[Any]] = {}
    for job in shop:
        ready = 0
        for machine, duration in job:
            start = model.new_int_var(0, horizon, "")
            model.add(start >= ready)
            tasks.setdefault(machine, []).append(model.new_fixed_size_interval_var(start, duration, ""))
            ready = start + duration
        model.add(makespan >= ready)
    for intervals in tasks.values():
        model.add_no_overlap(intervals)
    model.minimize(makespan)
    return run_peer(model, 15)


def job_shops(data: Path | None) -> Iterator[Row]:
    for name, shop in job_shop_instances(data):
        horizon = sum(duration for job in shop for _, duration in job)
        problem = {
            "type": "constraints",
            "constants": {"JOB": [list(map(list, job)) for job in shop], "J": len(shop), "S": len(shop[0])},
            "variables": {"t": {"min": 0, "max": horizon, "size": ["J", "S"]}},
            "constraints": [
                "all(t[j][s] + JOB[j][s][1] <= t[j][s + 1] for j in range(J) for s in range(S - 1))",
                "all(t[i][r] + JOB[i][r][1] <= t[j][s] or t[j][s] + JOB[j][s][1] <= t[i][r] for i in range(J) "
                "for j in range(i) for r in range(S) for s in range(S) if JOB[i][r][0] == JOB[j][s][0])",
            ],
            "minimize": "max(t[j][S - 1] + JOB[j][S - 1][1] for j in range(J))",
        }
        job = solve(problem, time_ms=15_000)
        ours = job["stats"]["search_ms"] / 1000
        peer, status = peer_shop(shop, horizon)
        yield Row(
            f"Job shop {name}, written as plain inequalities",
            f"{job['result']['objective']}, {job['result']['outcome']}, in {ours:.1f} s",
            f"CP-SAT with intervals {peer.objective_value:.0f}, {status.name.lower()}, in {peer.wall_time:.1f} s",
            peer.wall_time / ours,
        )


def run(data: Path | None) -> Iterator[Row]:
    yield sudoku(data)
    yield from queens()
    yield from coloring(data)
    yield from job_shops(data)
