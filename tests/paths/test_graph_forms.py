"""The ways to write a graph, and the ways to get one wrong."""

import itertools

import networkx as nx
import pytest

from engine.errors import Invalid
from schemas.library import MemoryLibrary
from schemas.problems import check_storable
from tests.support import refusal, result

ENDS = {"type": "graph", "start": 1, "goal": 3}
STREETS = nx.MultiGraph(name="streets")
STREETS.add_edges_from(
    [(1, 2, {"length": 4, "lanes": 2}), (2, 3, {"length": 1, "name": "High"}), (1, 3, {"length": 9})]
)
ROWS = [[1, 2, 4], [2, 3, 1], [1, 3, 9]]


@pytest.mark.parametrize(
    "form",
    [
        {"edges": ROWS},
        {"edges": [[1.0, 2, 4], [2, 3.0, 1], [-(2**62), 2**62, 0]]},
        {"edges": [[1, 2, 4], [2, 3, 1], [1, "3", 0]]},
        {"edges": [{"source": 1, "target": 2, "weight": 4}, {"source": 3, "target": 2, "weight": 1.0}]},
        {"edges": {"source": [1, 2], "target": [2, 3], "km": [4, 1]}, "weight": "km"},
        {"adjacency": {"1": {"2": 4, "3": 9}, "2": {"3": 1}}, "nodes": [1, 2, 3]},
        {
            "adjacency": nx.to_dict_of_dicts(nx.relabel_nodes(nx.Graph(STREETS), str)),
            "nodes": [1, 2, 3],
            "weight": "length",
        },
        {"dimacs": "\ufeffc streets\r\nP SP 4 3\r\n\r\na 1 2 4\r\nA\t2\t3\t1\r\na 1 3 9\r\n"},
        {"dimacs": "a 0 1 1\na 1 2 4\na 2 3 1"},
        nx.node_link_data(STREETS, edges="edges") | {"weight": "length"},
        nx.node_link_data(STREETS, edges="links") | {"weight": "length"},
    ],
)
def test_every_form_gives_the_same_route(form):
    assert result(ENDS | form) == {"outcome": "optimal", "path": [1, 2, 3], "cost": 5}


@pytest.mark.parametrize(
    "form",
    [
        {"edges": [[1, 2], [2, 3], [1, 3]]},
        {"edges": ROWS, "weight": None},
        {"adjacency": {"1": [2, 3], "2": [3]}, "nodes": [1]},
        nx.node_link_data(STREETS, edges="edges") | {"weight": None},
        nx.node_link_data(nx.MultiGraph([(1, 3), (1, 3)]), edges="edges"),
    ],
)
def test_without_weights_each_edge_is_one(form):
    assert result(ENDS | form, "breadth_first") == {"outcome": "optimal", "path": [1, 3], "cost": 1}


def test_adjacency_is_directed_and_its_keys_are_strings():
    problem = {"type": "graph", "adjacency": {"1": ["2"]}, "start": "2", "goal": "1"}
    assert result(problem)["outcome"] == "infeasible"
    assert result(problem | {"directed": False})["path"] == ["2", "1"]


@pytest.mark.parametrize(
    ("form", "pointer", "hint"),
    [
        ({}, "", "edges, links, adjacency, dimacs"),
        ({"edges": [[1, 2, 2], [2, 3]]}, "/edges/1", "no weight"),
        ({"edges": [[1, 2, 2], [2, 3, -1]]}, "/edges/1/2", "at least 0"),
        ({"edges": [[1, 2, 2], [2, True, 1]]}, "/edges/1/1", "string or an integer"),
        ({"edges": [[1, 3]], "weight": "km"}, "/edges", "No edge has a 'km'"),
        ({"edges": [{"source": 1, "target": 2, "weight": 1}, {"source": 2, "target": 3}]}, "/edges/1", "others have"),
        ({"edges": {"source": [1, 2], "target": [3]}}, "/edges/target", "list of 2"),
        ({"edges": {"source": [1], "target": [3], "wieght": [2]}}, "/edges", "'wieght'"),
        (nx.node_link_data(STREETS, edges="links"), "/links", "'length', 'lanes'"),
        ({"adjacency": {"a": {"b": 1}, "b": ["c"]}}, "/adjacency/b/0", "no weight"),
        ({"adjacency": {"a": {"b": "far"}}}, "/adjacency/a/b", "number"),
        ({"dimacs": "p sp 3 2\na 1 3 1"}, "/dimacs", "declares 2 arcs"),
        ({"dimacs": "p sp 999999999999 1\na 1 3 1"}, "/dimacs", "nodes"),
        ({"dimacs": "a 1 3 1\na 1 2 nan"}, "/dimacs", "Line 2"),
        ({"edges": ROWS, "start": "1"}, "/start", "strings and integers differ"),
        ({"edges": ROWS, "goals": [2]}, "/goals", "not both"),
        ({"edges": ROWS, "goal": None, "goals": [2, 7]}, "/goals/1", "no node 7"),
        ({"edges": ROWS, "goal": None}, "/goal", "needs a goal"),
        ({"edges": ROWS, "nodes": [1, 2, 1]}, "/nodes/2", "twice"),
        ({"edges": ROWS, "heuristic": {"4": 1}}, "/heuristic/4", "no node"),
        ({"edges": ROWS, "heuristic": {"2": -1}}, "/heuristic/2", "at least 0"),
        ({"edges": ROWS, "heuristic": "euclidean"}, "/nodes", "1 is missing"),
        ({"edges": [[1, 3]], "heuristic": "euclidean", "nodes": [{"id": 1, "x": 0, "y": 0}, 3]}, "/nodes/1", "the x"),
        (
            {"edges": [[1, 3]], "heuristic": "haversine", "nodes": {"id": [1, 3], "x": [0, 0], "y": [0, 91]}},
            "/nodes/y/1",
            "at most 90",
        ),
    ],
)
def test_refusals(form, pointer, hint):
    place, detail = refusal(ENDS | form)
    assert place == "/problem" + pointer and hint in detail


def test_a_query_replaces_the_stored_goal_of_either_kind():
    library = MemoryLibrary()
    library.problems["three streets"] = ENDS | {"edges": ROWS}
    assert result({"ref": "three streets", "goals": [2, 3]}, library=library)["path"] == [1, 2]
    check_storable({"type": "graph", "edges": ROWS})
    with pytest.raises(Invalid, match="no node 9"):
        check_storable({"type": "graph", "edges": ROWS, "goal": 9})


def test_a_listed_neighbour_keeps_its_type():
    """Only a key may stand for an integer."""
    problem = {"type": "graph", "adjacency": {"a": [1, "1"]}, "start": "a"}
    assert [result(problem | {"goal": goal})["path"] for goal in (1, "1")] == [["a", 1], ["a", "1"]]


def test_thousands_of_mixed_ids_keep_their_identities(rng):
    """-1 and -2 have the same hash, as do 1 and 2**61."""
    names = [*range(-1000, 1000), *map(str, range(-1000, 1000)), 2**61, ""]
    rng.shuffle(names)
    edges = rng.sample(list(map(list, itertools.pairwise(names))), len(names) - 1)
    assert result({"type": "graph", "edges": edges, "start": names[0], "goal": names[-1]}, nodes=10**6)["path"] == names
