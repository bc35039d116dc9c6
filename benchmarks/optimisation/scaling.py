"""Each type at a usual size and at ten times the input, doing the same work for each of its parts."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.report import Row
from benchmarks.scaling import scaling_row

Request = dict[str, Any]


def tour(cities: int) -> Request:
    problem = {"type": "tsp", "points": np.random.default_rng(1).random((cities, 2)).tolist()}
    return {"problem": problem, "algorithm": "iterated_local_search", "budget": {"nodes": 20 * cities}}


def knapsack(items: int) -> Request:
    values, weights = np.random.default_rng(1).integers(1, 1_001, (2, items)).tolist()
    return {"problem": {"type": "knapsack", "values": values, "weights": weights, "capacity": sum(weights) // 2}}


def assignment(pairs: int) -> Request:
    size = math.isqrt(pairs)
    flows, distances = np.random.default_rng(1).integers(100, size=(2, size, size)).tolist()
    problem = {"type": "quadratic_assignment", "flows": flows, "distances": distances}
    return {"problem": problem, "algorithm": "simulated_annealing", "budget": {"nodes": 1_000 * size}}


def sites(count: int) -> Request:
    points = np.random.default_rng(1).random((count, 2)).tolist()
    return {"problem": {"type": "facility_location", "points": points, "facilities": 10}, "budget": {"nodes": 200}}


def objective(reals: int) -> Request:
    variables = {"x": {"kind": "real", "min": -5, "max": 5, "size": reals}}
    valley = "sum(100 * (x[i + 1] - x[i] ** 2) ** 2 + (1 - x[i]) ** 2 for i in range(len(x) - 1))"
    return {"problem": {"type": "optimize", "variables": variables, "minimize": valley}, "budget": {"nodes": 2_000}}


def run() -> Iterator[Row]:
    yield scaling_row("Tours of 10,000 and 100,000 points, 20 nodes a city", tour, 10_000)
    yield scaling_row("Knapsacks of 10,000 and 100,000 items, proven", knapsack, 10_000)
    yield scaling_row("Assignments of size 100 and 316, 1,000 nodes a facility", assignment, 100**2)
    yield scaling_row("Ten facilities for 5,000 and 50,000 points, 200 nodes", sites, 5_000)
    yield scaling_row("Objectives of 1,000 and 10,000 reals, 2,000 nodes", objective, 1_000)
