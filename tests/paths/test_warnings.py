"""Data that is not used, but could change the answer, is refused or named in a warning."""

import pytest

from schemas.library import MemoryLibrary
from tests.support import refusal, result, solve

ENDS = {"type": "graph", "start": 1, "goal": 3}
GRID = {"type": "grid", "occupancy": [[0, 1, 0], [0, 0, 0]], "start": [0, 0], "goal": [2, 0]}


def edge(source=1, target=3, **attributes):
    return {"source": source, "target": target, **attributes}


@pytest.mark.parametrize(
    ("problem", "cost", "words"),
    [
        (ENDS | {"edges": [edge(3, 1, oneway=True)]}, 1, "Set \"oneway\" to 'oneway'"),
        (ENDS | {"edges": [edge(3, 1, weight=2, **{"One-Way": "yes"})]}, 2, "'One-Way'"),
        (ENDS | {"edges": {"source": [3], "target": [1], "weight": [2], "reverse_cost": [-1]}}, 2, "reverse_weight"),
        (ENDS | {"adjacency": {"1": {"3": {"oneway": 1}}}, "directed": False, "oneway": "oneway"}, 1, "both of its"),
        (ENDS | {"edges": [[1, 3, 0], [1, 3, 1]], "multigraph": True}, 0, "multigraph's key"),
        (ENDS | {"edges": [edge(time="0:05")]}, 1, "'time' looks like a quantity"),
        (ENDS | {"edges": [[1, 3, None], [1, 2, 4], [2, 3, 4]]}, 8, "1 of 3, such as the one from 1 to 3"),
        (ENDS | {"edges": [[1, 2, 1], ["2", 3, 1]]}, None, 'Both 2 and "2"'),
        (ENDS | {"edges": [[1, 2, 1], ["2", 3, 1], [1, 3, 9]]}, 9, 'Both 2 and "2"'),
        (ENDS | {"edges": [[2, 3]], "nodes": [1]}, None, "The start 1 has no edge"),
        (ENDS | {"edges": [[1, 2]], "nodes": [[0, 1]], "goal": [0, 1]}, None, "The goal [0, 1] has no edge"),
        (ENDS | {"links": [edge(0, 1), edge(1, 2)], "nodes": [1, 2, 3]}, None, "count into the list of nodes"),
        (ENDS | {"links": [edge(0, 1)], "nodes": ["p", "q"], "start": "p", "goal": "q"}, None, "If 'p' is meant"),
        (ENDS | {"edges": [[1, 2, 1e20], [2, 3, 1]]}, 1e20, "rounded"),
        (GRID | {"goal": [1, 0]}, None, "[1, 0] is a wall"),
    ],
)
def test_warnings_reach_every_job(problem, cost, words):
    library = MemoryLibrary()
    library.problems[ref := repr(problem)] = problem
    for sent in problem, {"ref": ref}, {"ref": ref}:
        job = solve(sent, library=library)
        assert job["result"]["cost"] == cost and sum(words in warning for warning in job["warnings"]) == 1


@pytest.mark.parametrize(
    ("form", "cost"),
    [
        ({"edges": [edge(3, 1, oneway=True)], "oneway": None}, 1),
        ({"edges": [edge(3, 1, weight=2, reverse_cost=-1)], "reverse_weight": None}, 2),
        ({"edges": [edge(oneway=True)], "directed": True}, 1),
        ({"edges": [edge(3, 1, weight=2, back=7)], "reverse_weight": "back"}, 7),
        ({"edges": [edge(3, 1, weight=2, back=7)], "reverse_weight": "back", "weight": None}, 1),
        ({"edges": [edge(3, 1, weight=2, back=7, way=1)], "reverse_weight": "back", "oneway": "way"}, None),
        ({"edges": [edge(weight=9, way=False), edge(3, 1, weight=2, way=False)], "oneway": "way", "directed": True}, 9),
        ({"edges": [edge(3, 1, weight=2, way=False)], "oneway": "way", "directed": True}, 2),
        ({"edges": [edge(id=7, name="High Street")]}, 1),
        ({"edges": [[1, 3, 2**63 - 1], [1, 2, 2**52], [2, 3, 2**52 - 1]]}, 2**53 - 1),
        (
            {"edges": [[1, 3, "5"]], "heuristic": "euclidean", "nodes": {"id": [1, 3], "x": ["0", "3"], "y": [0, "4"]}},
            5,
        ),
    ],
)
def test_what_is_clear_gets_no_warning(form, cost):
    job = solve(ENDS | form)
    assert (job["result"]["cost"], job["warnings"]) == (cost, [])


@pytest.mark.parametrize(
    ("problem", "pointer", "words"),
    [
        (ENDS | {"edges": [edge(length="10.5")]}, "/edges", "one of 'length'"),
        (ENDS | {"edges": [edge(data={"km": [3]})]}, "/edges", "one of 'data'"),
        (ENDS | {"adjacency": {"1": {"3": {"0": {"km": 3}}}}}, "/adjacency", "one of 'km'"),
        (ENDS | {"adjacency": {"1": {"3": {"0": {"weight": "1,5"}}}}}, "/adjacency/1/3/0/weight", "a number"),
        (ENDS | {"adjacency": {"1": [[3, 5]]}}, "/adjacency/1/0", '{"B": 3}'),
        (ENDS | {"adjacency": [[{"id": 3}]], "nodes": [1, 3]}, "/adjacency", "each of the 2 nodes"),
        (ENDS | {"edges": [[1, 3, "nan"]]}, "/edges/0/2", "a number"),
        (ENDS | {"edges": [[1, 3, "1e999"]]}, "/edges/0/2", "at most"),
        (ENDS | {"edges": [edge(way="T")], "oneway": "way"}, "/edges/0/way", "forward only"),
        (ENDS | {"edges": [edge(way=1)], "oneway": "oneway"}, "/edges", "They have 'way'"),
        (ENDS | {"edges": [edge(back=1), edge()], "reverse_weight": "back"}, "/edges/1", "no 'back'"),
        (ENDS | {"edges": [[1, 2, 2**52], [2, 3, 2**52 + 1]]}, "", "below 2^53"),
        (ENDS | {"edges": [[1, 3, str(10**18 + 1)]]}, "", "below 2^53"),
        (ENDS | {"dimacs": f"a 1 3 {10**18 + 1}"}, "", "below 2^53"),
        (ENDS | {"edges": [[1, 2**63]]}, "/edges/0/1", "as strings"),
        (ENDS | {"edges": [[1, [0, 1e17]]]}, "/edges/0/1/1", "as strings"),
        (ENDS | {"edges": [[1, [0, 1]]], "goal": [1, 0]}, "/goal", "no node [1, 0]"),
        (GRID | {"occupancy": None, "costs": [[1, 2**52, 2**52 + 1]]}, "", "below 2^53"),
        (GRID | {"occupancy": [[0, 100, 0]]}, "/occupancy/0/1", "1 or true"),
        (GRID | {"occupancy": [[0, 0, 0], [0]]}, "/occupancy/1", "list of 3"),
        (GRID | {"occupancy": None, "rows": [[0, 0, 0]]}, "/rows/0", "occupancy"),
        (GRID | {"occupancy": None, "costs": [[0, 1, 0]]}, "/start", "occupancy"),
        (GRID | {"blocked": [[1, 1], [0, 0]]}, "/blocked/1", "the start"),
        (GRID | {"blocked": [[3, 0]]}, "/blocked/0", "off the grid"),
        (GRID | {"goals": [[0, 1]]}, "/goals", "not both"),
        (GRID | {"goal": None}, "/goal", "needs a goal"),
    ],
)
def test_refusals(problem, pointer, words):
    place, detail = refusal(problem)
    assert place == "/problem" + pointer and words in detail


def test_keys_are_integers_to_a_query_that_sends_one():
    library = MemoryLibrary()
    library.problems["keys"] = {"type": "graph", "adjacency": {"1": {"2": 1}, "2": {"x": 1}, "x": {"3": 1}}}
    for path in [1, 2, "x", 3], ["1", "2", "x", "3"], [1, 2, "x", "3"]:
        assert result({"ref": "keys", "start": path[0], "goal": path[-1]}, library=library)["path"] == path


def test_closest_to_any_of_several_goals():
    problem = {"type": "grid", "rows": [".##.", "....", "####", "####"], "start": [0, 0], "goals": [[0, 3], [3, 2]]}
    assert result(problem, params={"closest": True})["path"][-1] == [3, 1]
    assert result(problem | {"blocked": [[2, 1]]}, params={"closest": True})["path"][-1] == [0, 1]


def test_loops_in_a_dimacs_colouring_are_left_out():
    job = solve({"type": "coloring", "dimacs": "p edge 3 4\ne 1 2\ne 2 1\ne 3 3\ne 3 3"})
    assert (job["result"]["outcome"], job["result"]["objective"]) == ("optimal", 2) and "node 3" in job["warnings"][0]
