"""Described puzzles as path problems. tests/rules has the language, and the gallery."""

import networkx as nx
import pytest

from schemas.library import MemoryLibrary
from tests.paths.test_graphs import COMPLETE, EXACT
from tests.support import refusal, result, solve

COUNTING = {
    "state": {"n": 1},
    "actions": [
        {"name": "double", "do": "n *= 2", "cost": "n + 3"},
        {"name": "add", "params": {"k": [1, -1]}, "do": "n += k"},
    ],
    "invariant": "0 < n < 20",
    "goal": "n == 17",
}
PEER = nx.DiGraph()
PEER.add_weighted_edges_from((n, 2 * n, n + 3) for n in range(1, 10))
PEER.add_weighted_edges_from((n, n + k, 1) for n in range(1, 20) for k in (1, -1) if 0 < n + k < 20)


def puzzle(**changes):
    return {"type": "puzzle", "rules": COUNTING | changes}


@pytest.mark.parametrize("algorithm", [name for name in COMPLETE if name not in ("bidirectional", "landmarks")])
def test_a_stored_puzzle_from_any_position_and_to_any_depth(algorithm):
    library = MemoryLibrary()
    library.problems["counting"] = puzzle()
    for start in PEER:
        problem = {"ref": "counting", "position": {"state": {"n": start}}}
        best = nx.dijkstra_path_length(PEER, start, 17)
        for depth in 5, 9, 30:
            found = result(problem, algorithm, library=library, depth=depth)
            path = [state["n"] for state in found["path"] or []]
            assert len(path) <= depth + 1 and nx.is_path(PEER, path)
            assert found["outcome"] != "optimal" or found["cost"] == best
        assert (path[0], path[-1]) == (start, 17) and len(found["moves"]) == len(path) - 1
        assert found["outcome"] == "optimal" or algorithm not in EXACT


def test_a_heuristic_proves_nothing_until_it_is_promised():
    job = solve(puzzle(heuristic="abs(17 - n)"), nodes=1000)
    assert job["result"]["outcome"] == "feasible" and "admissible" in job["warnings"][0]
    found = result(puzzle(heuristic="abs(17 - n)", admissible=True), nodes=1000)
    assert (found["outcome"], found["cost"]) == ("optimal", nx.dijkstra_path_length(PEER, 1, 17))


@pytest.mark.parametrize(
    ("problem", "pointer", "hint"),
    [
        (puzzle(gaol="n == 2"), "/rules/gaol", "'goal'"),
        (puzzle(goal=None), "/rules/goal", "required"),
        (puzzle(admissible=1), "/rules/admissible", "true or false"),
        (puzzle(actions=[{"name": "wait", "cost": "-n"}]), "/rules/actions/0/cost", "negative"),
        (puzzle() | {"position": {"state": {"m": 1}}}, "/position/state/m", "'m'"),
        (puzzle() | {"position": {"state": {"n": [1]}}}, "/position/state/n", "an integer"),
        (puzzle() | {"position": {"state": {"n": 0}}}, "/rules/invariant", "at the start"),
    ],
)
def test_refusals(problem, pointer, hint):
    place, detail = refusal(problem)
    assert place == "/problem" + pointer and hint in detail
