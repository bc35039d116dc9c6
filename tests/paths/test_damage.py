"""Any JSON value, anywhere in a problem, is either refused with a place or searched without harm."""

import contextlib

import pytest

from engine.errors import Invalid
from engine.paths.entries import ALGORITHMS
from schemas.problems import types_searched_by
from tests.paths.test_puzzles import puzzle
from tests.paths.test_textbook import example
from tests.support import solve

ODDITIES = [None, True, -1, 0, 3, 2**63, 1e308, 1e-320, 0.5, -0.0, "", "1", "x" * 5000, "\x00", [], {}, [[]], {"a": {}}]
ENDS = {"type": "graph", "start": 1, "goals": [2, 3]}
SPOTS = [{"id": node, "x": node, "y": 2 * node} for node in (1, 2, 3)]
PROBLEMS = [
    *map(example, ["highway", "romania", "eight_puzzle", "grid", "robot"]),
    ENDS | {"edges": {"source": [1, 2], "target": [2, 3], "weight": [1, 2]}, "nodes": SPOTS, "heuristic": "haversine"},
    ENDS | {"links": [{"source": 1, "target": 2, "km": 1}, {"source": 2, "target": 3, "km": 1}], "weight": "km"},
    ENDS | {"adjacency": {"1": {"2": 1}, "2": {"3": {"weight": 1}}, "3": [1]}, "nodes": SPOTS, "weight": None},
    ENDS | {"adjacency": {"1": {"2": 1, "3": 4}}, "nodes": SPOTS, "heuristic": "euclidean", "directed": False},
    ENDS | {"dimacs": "p sp 3 1\na 1 2 1", "heuristic": {"1": 1}},
    ENDS
    | {"adjacency": {"1": {"2": {"0": {"weight": "1", "way": "yes"}}, "3": {"0": {"weight": 2}}}}, "oneway": "way"},
    ENDS | {"adjacency": [[{"id": 2, "back": 1}], [], []], "nodes": SPOTS, "reverse_weight": "back"},
    ENDS | {"edges": [[1, [0, 1], {"weight": 1}], [[0, 1], 2, {"weight": 1}], [2, 3, {"weight": None}]]},
    {"type": "grid", "occupancy": [[0, 0], [True, 0]], "start": [0, 0], "goals": [[1, 1]], "blocked": [[0, 1]]},
    {"type": "grid", "costs": [[1, 2], [None, 1]], "start": [0, 0], "goal": [1, 1], "diagonal": True},
    {"type": "grid", "movingai": "type octile\nheight 1\nwidth 2\nmap\n..", "start": [0, 0], "goal": [1, 0]},
    puzzle(heuristic="n != 17", admissible=True) | {"position": {"state": {"n": 2}}},
]


def damaged(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.15:
            del copy[key]
        else:
            copy[key] = damaged(value[key], rng)
        return copy
    if isinstance(value, str) and value and rng.random() < 0.5:
        at = rng.randrange(len(value))
        return value[:at] + rng.choice(["", "\n", " ", "-", "9" * 30, "é"]) + value[at + 1 :]
    return rng.choice(ODDITIES)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.filterwarnings("error")
def test_damaged_problems(rng, problem):
    names = [entry.name for entry in ALGORITHMS if problem["type"] in types_searched_by(entry) and not entry.learns]
    assert solve(problem)["result"]["outcome"] == "optimal"
    for _ in range(300):
        with contextlib.suppress(Invalid):
            found = solve(damaged(problem, rng), rng.choice(names), nodes=200)["result"]
            assert (found["path"] is None) == (found["cost"] is None)
