"""Online search as a job."""

import networkx as nx
import pytest

from tests.paths.test_graphs import graph, random_case
from tests.paths.test_textbook import ROMANIA
from tests.support import result, solve

AGENTS = ["online_dfs", "lrta_star"]


@pytest.mark.parametrize("algorithm", AGENTS)
def test_an_agent_arrives_unless_it_walks_into_a_trap(rng, algorithm):
    for _ in range(300):
        problem, peer, left = random_case(rng)
        job = solve(problem, algorithm, {"trace": True}, nodes=10**5)
        found = job["result"]
        assert job["stats"]["stop_reason"] == "completed" and nx.is_path(peer, found["trace"]), problem
        if found["path"] is None:
            assert found["trace"][-1] not in left, problem
            assert found["outcome"] == "infeasible" or problem["directed"]
        else:
            assert found["path"] == found["trace"] and found["path"][-1] in problem["goals"]
            if best := left[problem["start"]]:
                assert found["competitive_ratio"] == pytest.approx(found["cost"] / best)


def test_online_dfs_crosses_each_edge_at_most_twice_each_way():
    maze = nx.convert_node_labels_to_integers(nx.grid_2d_graph(12, 12))
    job = solve(graph([*map(list, maze.edges), ["G", "G"]], 0), "online_dfs", nodes=10**5)
    assert job["result"]["outcome"] == "infeasible"
    assert 2 * maze.number_of_edges() <= job["stats"]["nodes"] - 1 <= 4 * maze.number_of_edges()


def test_trials_converge_on_the_cheapest_path(rng):
    found = result(ROMANIA | {"heuristic": None}, "lrta_star", {"trials": 40}, nodes=10**5)
    assert len(found["trials"]) == 40 and found["trials"][0] > found["trials"][-1] == found["cost"] == 418
    assert (found["outcome"], found["competitive_ratio"]) == ("optimal", 1)
    for _ in range(100):
        problem, _, left = random_case(rng)
        if not problem["directed"] and problem["start"] in left and max(edge[2] for edge in problem["edges"]) < 10:
            assert result(problem, "lrta_star", {"trials": 60}, nodes=10**6)["cost"] == left[problem["start"]], problem


@pytest.mark.parametrize("algorithm", AGENTS)
@pytest.mark.parametrize(
    "problem",
    [
        {"type": "grid", "rows": ["..#.", "....", ".#.."], "start": [0, 0], "goal": [3, 0]},
        {"type": "sliding_puzzle", "tiles": [[4, 1, 3], [0, 2, 5]], "heuristic": "manhattan"},
        {"type": "motion", "obstacles": [[[1, -1], [2, 0], [1, 1]]], "start": [0, 0], "goal": [3, 0]},
    ],
)
def test_any_path_problem_can_be_walked(algorithm, problem):
    found, best = result(problem, algorithm, nodes=10**5), result(problem)
    assert (found["path"][0], found["path"][-1]) == (best["path"][0], best["path"][-1])
    assert found["competitive_ratio"] == pytest.approx(found["cost"] / best["cost"])
