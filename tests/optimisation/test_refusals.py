import contextlib
import json
import random
from pathlib import Path

import pytest

from engine.errors import Invalid
from engine.optimisation.entries import ALGORITHMS, EVERY_TYPE
from schemas.problems import types_searched_by
from tests.support import refusal, solve

TOUR = {"type": "tsp", "points": [[0, 0], [1, 0], [0, 1]]}
SACK = {"type": "knapsack", "values": [1, 2], "weights": [3, 4], "capacity": 5}
ROOMS = {"type": "quadratic_assignment", "flows": [[0, 1], [1, 0]], "distances": [[0, 2], [2, 0]]}
SITES = {"type": "facility_location", "points": [[0, 0], [1, 0]], "facilities": 1}
GOAL = {"type": "optimize", "variables": {"x": {"min": 0, "max": 9}}, "minimize": "x"}

ODDITIES = [None, True, -1, 0, 1, 2**63, 1e308, 1e100, 1e-320, 0.5, "", "x" * 5000, "\x00", [], {}, [[]], [None]]
EXAMPLES = [json.loads(path.read_text()) for path in sorted(Path(__file__).parents[2].glob("examples/requests/*.json"))]
PROBLEMS = [each["request"]["problem"] for each in EXAMPLES if each["request"]["problem"].get("type") in EVERY_TYPE]


def variable(**fields):
    return GOAL | {"variables": {"x": fields}}


@pytest.mark.parametrize(
    ("problem", "pointer", "hint"),
    [
        ({"type": "tsp"}, "", "points, matrix, tsplib"),
        (TOUR | {"points": []}, "/points", "from 1"),
        (TOUR | {"points": [[0, 0], [1]]}, "/points/1", "list of 2"),
        (TOUR | {"matrix": [[0]]}, "/matrix", "not both"),
        (TOUR | {"start": 3}, "/start", "0 to 2"),
        (TOUR | {"end": 1}, "/end", "closed"),
        (TOUR | {"end": 0, "closed": False}, "/end", "closed"),
        (TOUR | {"points": [[40, 120]], "metric": "haversine"}, "/points/0/1", "[longitude, latitude]"),
        ({"type": "tsp", "matrix": [[0, 1], [1]]}, "/matrix/1", "square"),
        ({"type": "tsp", "matrix": [[0, -1], [1, 0]]}, "/matrix/0/1", "at least 0"),
        ({"type": "tsp", "matrix": [[0]], "metric": "euclidean"}, "/metric", "points"),
        (SACK | {"weights": [3]}, "/weights", "as long as values"),
        (SACK | {"values": [1, -2]}, "/values/1", "at least 0"),
        (ROOMS | {"distances": [[0]]}, "/distances", "as long as flows"),
        (SITES | {"facilities": 3}, "/facilities", "at most"),
        (SITES | {"weights": [1, 1e99]}, "/weights/1", "at most"),
        (GOAL | {"variables": {}}, "/variables", "at least one"),
        (GOAL | {"maximize": "x"}, "/maximize", "not both"),
        (GOAL | {"minimize": "y"}, "/minimize", "column 1"),
        (GOAL | {"subject_to": ["x > 0", "x >"]}, "/subject_to/1", "Line 1"),
        (variable(min=0), "/variables/x/max", "needs"),
        (variable(min=2, max=1), "/variables/x/max", "at least"),
        (variable(min=0.5, max=1), "/variables/x/min", "real"),
        (variable(kind="float"), "/variables/x/kind", "real"),
        (variable(kind="boolean", max=1), "/variables/x/max", "no max"),
        (variable(kind="permutation"), "/variables/x/size", "needs a size"),
        (variable(kind="boolean", size=10**9), "/variables/x", "cells"),
    ],
)
def test_bad_problems(problem, pointer, hint):
    found, detail = refusal(problem)
    assert found == f"/problem{pointer}" and hint in detail


@pytest.mark.parametrize(
    ("problem", "initial", "pointer"),
    [
        (TOUR, [0, 1], ""),
        (TOUR, [0, 1, 1], "/2"),
        (TOUR, [0, True, 2], "/1"),
        (TOUR | {"closed": False}, [1, 0, 2], "/0"),
        (TOUR | {"closed": False, "end": 1}, [0, 1, 2], "/2"),
        (SACK, [0, 1], ""),
        (SACK, [2], "/0"),
        (ROOMS, [0, 0.5], "/1"),
        (SITES, [[0, "1"]], "/0/1"),
        (GOAL, [1], ""),
        (GOAL, {}, ""),
        (GOAL, {"x": 10}, "/x"),
        (GOAL, {"x": 1, "y": 1}, "/y"),
    ],
)
def test_bad_warm_starts(problem, initial, pointer):
    assert refusal(problem, params={"initial": initial})[0] == f"/params/initial{pointer}"


def test_algorithms_that_do_not_fit():
    assert "real" in refusal(GOAL, "newton")[1]
    assert "at most 23 cities" in refusal(TOUR | {"points": [[x, 0] for x in range(24)]}, "held_karp")[1]
    warming = {"initial_temperature": 1, "final_temperature": 2}
    assert refusal(TOUR, "simulated_annealing", warming)[0] == "/params/final_temperature"


def damaged(value, rng):
    if not (isinstance(value, dict | list) and value and rng.random() < 0.9):
        return rng.choice(ODDITIES)
    copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = damaged(value[key], rng)
    if rng.random() < 0.1:
        del copy[key]
    return copy


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["type"])
def test_damaged_requests_are_refused_or_solved(problem):
    rng, solved = random.Random(1), 0
    start = solve(problem, nodes=100)["result"]["solution"]
    fitting = [algorithm for algorithm in ALGORITHMS if problem["type"] in types_searched_by(algorithm)]
    for _ in range(150):
        algorithm = rng.choice(fitting)
        name = rng.choice(algorithm.params).name
        odd_params = {name: damaged(start if name == "initial" else None, rng)}
        sent, params = rng.choice([(damaged(problem, rng), {}), (problem, odd_params)])
        with contextlib.suppress(Invalid):
            assert solve(sent, algorithm.name, params, nodes=1_000)["result"]["outcome"] != "infeasible"
            solved += 1
    assert solved
