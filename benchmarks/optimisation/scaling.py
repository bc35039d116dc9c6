"""Each type at a usual size and at ten times the input, doing the same work for each of its parts."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.report import Row, solve

MOST_GROWTH = 15  # Ten times, and a little for sorting and for caches.

Job = dict[str, Any]


def tour(scale: int) -> Job:
    points = np.random.default_rng(1).random((10_000 * scale, 2)).tolist()
    return solve({"type": "tsp", "points": points}, "iterated_local_search", nodes=20 * len(points))


def knapsack(scale: int) -> Job:
    values, weights = np.random.default_rng(1).integers(1, 1_001, (2, 10_000 * scale)).tolist()
    return solve({"type": "knapsack", "values": values, "weights": weights, "capacity": sum(weights) // 2})


def assignment(scale: int) -> Job:
    size = round(100 * scale**0.5)
    flows, distances = np.random.default_rng(1).integers(100, size=(2, size, size)).tolist()
    problem = {"type": "quadratic_assignment", "flows": flows, "distances": distances}
    return solve(problem, "simulated_annealing", nodes=1_000 * size)


def sites(scale: int) -> Job:
    points = np.random.default_rng(1).random((5_000 * scale, 2)).tolist()
    return solve({"type": "facility_location", "points": points, "facilities": 10}, nodes=200)


def objective(scale: int) -> Job:
    variables = {"x": {"kind": "real", "min": -5, "max": 5, "size": 1_000 * scale}}
    valley = "sum(100 * (x[i + 1] - x[i] ** 2) ** 2 + (1 - x[i]) ** 2 for i in range(len(x) - 1))"
    return solve({"type": "optimize", "variables": variables, "minimize": valley}, nodes=2_000)


CASES: dict[str, Callable[[int], Job]] = {
    "Tours of 10,000 and 100,000 points, 20 nodes a city": tour,
    "Knapsacks of 10,000 and 100,000 items, proven": knapsack,
    "Assignments of size 100 and 316, 1,000 nodes a facility": assignment,
    "Ten facilities for 5,000 and 50,000 points, 200 nodes": sites,
    "Objectives of 1,000 and 10,000 reals, 2,000 nodes": objective,
}


def run() -> Iterator[Row]:
    for measure, case in CASES.items():
        small, large = (job["stats"]["load_ms"] + job["stats"]["search_ms"] for job in (case(1), case(10)))
        figure = f"{small:,.0f} and {large:,.0f} ms, loading included"
        yield Row(measure, figure, target=f"at most {MOST_GROWTH} times as long", met=large <= MOST_GROWTH * small)
