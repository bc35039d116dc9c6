"""Quadratic assignment and knapsacks."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from ortools.algorithms.python import knapsack_solver
from scipy.optimize import quadratic_assignment

from benchmarks.report import Row, solve

ASSIGNMENT_MS, ASSIGNMENT_GAP = 3_000, 0.005
KNAPSACK_MS = 5_000
PEER_KNAPSACK_S = 1.0


def run(data: Path | None) -> Iterator[Row]:
    yield from _assignments(data)
    yield from _knapsacks(data)


def _assignments(data: Path | None) -> Iterator[Row]:
    if data:
        gaps = []
        for name, entry in json.loads((data / "qaplib/answers.json").read_text()).items():
            matrices = np.array(_numbers(data / "qaplib" / entry["file"])[1:]).reshape(2, entry["n"], -1)
            job = solve(_assignment(matrices), params={"target": entry["best_known"]}, time_ms=ASSIGNMENT_MS)
            gap = job["result"]["objective"] / entry["best_known"] - 1
            if entry["n"] <= 30:
                gaps.append(gap)
                continue
            peer_gap = _faq(matrices, ASSIGNMENT_MS / 1000, np.random.default_rng(1)) / entry["best_known"] - 1
            yield Row(
                f"QAPLIB's {name}, 3 s",
                f"{gap:.2%} above the best known",
                f"SciPy FAQ with restarts {peer_gap:.2%}",
                (1 + peer_gap) / (1 + gap),
                f"{ASSIGNMENT_GAP:.1%} above",
                gap <= ASSIGNMENT_GAP,
            )
        yield Row(
            f"{len(gaps)} QAPLIB assignments up to size 30, 3 s",
            f"{gaps.count(0)} optimal, the worst {max(gaps):.2%} above",
            target=f"{ASSIGNMENT_GAP:.1%} above the optimum",
            met=max(gaps) <= ASSIGNMENT_GAP,
        )

    rng = np.random.default_rng(1)
    halves = np.triu(rng.integers(100, size=(2, 30, 30)), 1)
    matrices = halves + halves.transpose(0, 2, 1)
    ours = solve(_assignment(matrices), time_ms=1_000)["result"]["objective"]
    theirs = _faq(matrices, 1, rng)
    yield Row(
        "A random assignment of size 30, 1 s", f"cost {ours:,}", f"SciPy FAQ with restarts {theirs:,}", theirs / ours
    )


def _faq(matrices: Any, limit_s: float, rng: Any) -> float:
    best, deadline = np.inf, time.perf_counter() + limit_s
    while time.perf_counter() < deadline:
        best = min(best, quadratic_assignment(*matrices, options={"P0": "randomized", "rng": rng}).fun)
    return best


def _assignment(matrices: Any) -> dict[str, Any]:
    return {"type": "quadratic_assignment", "flows": matrices[0].tolist(), "distances": matrices[1].tolist()}


def _knapsacks(data: Path | None) -> Iterator[Row]:
    problems = list(_pisinger(data / "knapsack") if data else _generated_knapsacks())
    jobs = [solve(problem, time_ms=KNAPSACK_MS) for problem in problems]
    proven = sum(job["result"]["outcome"] == "optimal" for job in jobs)
    ours = sum(job["stats"]["search_ms"] + job["stats"]["load_ms"] for job in jobs)
    peers = [_or_tools(problem) for problem in problems]
    theirs = sum(ms for _, ms in peers)
    yield Row(
        f"{len(problems)} of Pisinger's knapsacks, up to 10,000 items" + ("" if data else " (generated)"),
        f"{proven} proven, in {ours:,.0f} ms in all",
        f"OR-Tools {sum(done for done, _ in peers)} proven, in {theirs:,.0f} ms ({PEER_KNAPSACK_S:g} s each at most)",
        theirs / ours,
        "each proven in 5 s",
        proven == len(problems),
    )


def _or_tools(problem: dict[str, Any]) -> tuple[bool, float]:
    """Return whether a proof was found, and in how many milliseconds, by whichever solver suits the instance better."""
    kinds = [knapsack_solver.SolverType.KNAPSACK_MULTIDIMENSION_BRANCH_AND_BOUND_SOLVER]
    if len(problem["values"]) * problem["capacity"] < 10**8:  # This one heeds no time limit.
        kinds.append(knapsack_solver.SolverType.KNAPSACK_DIVIDE_AND_CONQUER_SOLVER)
    runs = []
    for kind in kinds:
        began = time.perf_counter()
        solver = knapsack_solver.KnapsackSolver(kind, "peer")
        solver.set_time_limit(PEER_KNAPSACK_S)
        solver.init(problem["values"], [problem["weights"]], [problem["capacity"]])
        solver.solve()
        runs.append((solver.is_solution_optimal(), (time.perf_counter() - began) * 1000))
    return min(runs, key=lambda run: (not run[0], run[1]))


def _pisinger(folder: Path) -> Iterator[dict[str, Any]]:
    for entry in json.loads((folder / "answers.json").read_text()).values():
        count, capacity, *items = _numbers(folder / entry["file"])
        yield _knapsack(items[0 : 2 * count : 2], items[1 : 2 * count : 2], capacity)


def _generated_knapsacks() -> Iterator[dict[str, Any]]:
    """Uncorrelated, weakly and strongly correlated, as Pisinger defines them."""
    rng = np.random.default_rng(1)
    for count in 1_000, 10_000:
        weights = rng.integers(1, 1_001, count)
        weak = np.maximum(1, weights + rng.integers(-100, 101, count))
        for values in rng.integers(1, 1_001, count), weak, weights + 100:
            yield _knapsack(values.tolist(), weights.tolist(), int(weights.sum()) // 101)


def _knapsack(values: list[int], weights: list[int], capacity: int) -> dict[str, Any]:
    return {"type": "knapsack", "values": values, "weights": weights, "capacity": capacity}


def _numbers(path: Path) -> list[int]:
    return [int(word) for word in path.read_text().split()]
