"""Every algorithm against NetworkX, and what each may claim."""

import itertools
import math

import networkx as nx
import pytest

from schemas.library import MemoryLibrary
from tests.support import result, solve

EXACT = [
    *("uniform_cost", "a_star", "ida_star", "anytime_a_star"),
    *("bidirectional", "landmarks", "branch_and_bound", "british_museum"),
]
FEWEST_STEPS = ["breadth_first", "iterative_deepening"]
COMPLETE = [*EXACT, *FEWEST_STEPS, "depth_first", "nondeterministic", "hill_climbing", "best_first"]


def graph(edges, start="S", goal="G", **fields):
    return {"type": "graph", "edges": edges, "start": start, "goal": goal, **fields}


def random_case(rng, overestimate=1):
    """Return a small problem with several goals, its peer, and each node's true cost to a goal."""
    directed, weights = rng.random() < 0.5, rng.choice([[0, 1, 2, 2.5, 7], [3], [0.1, 0.2, 0.3, 1e6]])
    edges = [[rng.randrange(9), rng.randrange(9), rng.choice(weights)] for _ in range(rng.randrange(4, 18))]
    peer = nx.MultiDiGraph() if directed else nx.MultiGraph()
    peer.add_weighted_edges_from(edges)
    start, *goals = rng.choices(list(peer), k=rng.choice([2, 2, 4]))
    left = nx.multi_source_dijkstra_path_length(peer.reverse() if directed else peer, goals)
    heuristic = {str(node): rng.uniform(0, overestimate * left.get(node, 9)) for node in peer}
    return graph(edges, start, None, goals=goals, directed=directed, heuristic=heuristic), peer, left


@pytest.mark.parametrize("algorithm", COMPLETE)
def test_random_graphs(rng, algorithm):
    for _ in range(150):
        problem, peer, left = random_case(rng)
        found, start = result(problem, algorithm), problem["start"]
        if start not in left:
            assert (found["outcome"], found["path"]) == ("infeasible", None), problem
            continue
        path = found["path"]
        assert path[0] == start and path[-1] in problem["goals"] and nx.is_simple_path(peer, path), problem
        assert found["cost"] >= nx.path_weight(peer, path, "weight") * (1 - 1e-12)
        assert found["outcome"] == "optimal" or algorithm not in EXACT, problem
        if found["outcome"] == "optimal":
            assert found["cost"] == pytest.approx(left[start], rel=1e-12), problem
        if algorithm in FEWEST_STEPS:
            steps = nx.shortest_path_length(peer, start)
            assert len(path) - 1 == min(steps.get(goal, math.inf) for goal in problem["goals"])


@pytest.mark.parametrize("algorithm", [*COMPLETE, "beam", "online_dfs", "lrta_star"])
def test_no_claim_is_false_whatever_the_heuristic_and_budget(rng, algorithm):
    for _ in range(200):
        problem, _, left = random_case(rng, overestimate=rng.choice([1, 3]))
        budget = rng.choice([{}, {"depth": rng.randint(1, 3)}, {"nodes": rng.randint(1, 8)}])
        params = {"weight": rng.choice([0, 0.5, 1, 2])} if algorithm == "a_star" else {}
        job = solve(problem, algorithm, params, **budget)
        found, best = job["result"], left.get(problem["start"], math.inf)
        assert found["outcome"] != "optimal" or found["cost"] == pytest.approx(best, rel=1e-12), (problem, budget)
        assert found["outcome"] != "infeasible" or best == math.inf, (problem, budget)
        assert (found.get("bound") or 0) <= best * (1 + 1e-12), (problem, budget)
        assert len(found["path"] or []) <= budget.get("depth", math.inf) + 1, (problem, budget)
        assert job["stats"]["nodes"] <= budget.get("nodes", math.inf)
        if found["outcome"] == "unknown" and algorithm in COMPLETE:
            assert job["stats"]["stop_reason"] in budget, (problem, budget)


@pytest.mark.parametrize(
    ("algorithm", "params"), [("a_star", {}), ("a_star", {"weight": 3}), ("anytime_a_star", {}), ("bidirectional", {})]
)
def test_a_depth_limit_holds_where_cheaper_ways_have_more_steps(rng, algorithm, params):
    """A cheaper way to a state once lengthened the paths beyond it, and an overestimate once got into `bound`."""
    for _ in range(1000):
        pairs = [(a, b) for a, b in itertools.combinations(range(8), 2) if b == a + 1 or rng.random() < 0.35]
        edges = [[a, b, (b - a) ** 2 * rng.randint(1, 4)] for a, b in rng.sample(pairs, len(pairs))]
        peer = nx.Graph((a, b, {"weight": weight}) for a, b, weight in edges)
        left, overestimate = nx.shortest_path_length(peer, target=7, weight="weight"), rng.choice([1, 3])
        problem = graph(edges, 0, 7, heuristic={str(node): rng.choice([0, overestimate]) * left[node] for node in left})
        found = result(problem, algorithm, params, depth=(depth := rng.randint(2, 7)))
        assert (found.get("bound") or 0) <= left[0], (problem, depth)
        if found["path"]:
            assert len(found["path"]) <= depth + 1, (problem, depth)
            assert found["cost"] == nx.path_weight(peer, found["path"], "weight"), (problem, depth)
            assert found["outcome"] == "feasible" or found["cost"] == left[0], (problem, depth)


def test_the_british_museum_finds_every_simple_path(rng):
    peer = nx.gnm_random_graph(9, 20, seed=1)
    job = solve(graph([list(edge) for edge in peer.edges], 0, 8), "british_museum")
    assert job["stats"]["paths"] == len(list(nx.all_simple_paths(peer, 0, 8)))


def test_a_star_reopens_a_state():
    edges = [["S", "A", 1], ["S", "B", 3], ["A", "B", 1], ["B", "G", 5]]
    found = result(graph(edges, heuristic={"A": 6}), "a_star", {"trace": True})
    assert (found["trace"], found["path"], found["outcome"]) == (list("SBABG"), list("SABG"), "optimal")


def test_a_table_that_overestimates_is_named_in_a_warning():
    problem = graph([["S", "A", 1], ["A", "G", 1], ["S", "G", 5]], heuristic={"A": 50})
    job = solve(problem, "a_star")
    assert (job["result"]["outcome"], job["result"]["cost"]) == ("feasible", 5)
    assert "50 for 'A', which is 1 from the goal" in job["warnings"][0]
    assert (result(problem)["outcome"], result(problem)["cost"]) == ("optimal", 2)


def test_a_beam_that_runs_dry_proves_nothing():
    dead_end = graph([["S", "A", 1], ["S", "B", 1], ["B", "G", 1]], directed=True, heuristic={"B": 1})
    assert result(dead_end, "beam", {"width": 1})["outcome"] == "unknown"


def town(rng, side, directed=False, unit=1.0):
    """A lattice with crooked streets, and the same for NetworkX."""
    spots = {
        (x, y): (8 + (x + rng.random()) / 100, 47 + (y + rng.random()) / 100) for x in range(side) for y in range(side)
    }
    peer = nx.grid_2d_graph(side, side, create_using=nx.DiGraph if directed else nx.Graph)
    peer.remove_edges_from(rng.sample(list(peer.edges), peer.number_of_edges() // 5))
    nx.set_edge_attributes(peer, {(a, b): unit * math.dist(spots[a], spots[b]) for a, b in peer.edges}, "weight")
    nx.set_node_attributes(peer, {node: {"x": x, "y": y} for node, (x, y) in spots.items()})
    peer = nx.convert_node_labels_to_integers(peer)
    return {"type": "graph", **nx.node_link_data(peer, edges="edges")}, peer


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("heuristic", "unit"), [("euclidean", 1e-9), ("haversine", 1e9)])
def test_a_stored_town_in_any_unit(rng, directed, heuristic, unit):
    problem, peer = town(rng, 46, directed, unit)
    library = MemoryLibrary()
    library.problems[ref := f"town {directed} {unit}"] = problem | {"heuristic": heuristic}
    expanded = dict.fromkeys(["uniform_cost", "bidirectional", "a_star", "auto"], 0)
    for _ in range(15):
        start, goal = rng.sample(list(peer), 2)
        best = nx.shortest_path_length(peer, start, goal, "weight") if nx.has_path(peer, start, goal) else None
        for algorithm in expanded:
            job = solve({"ref": ref, "start": start, "goal": goal}, algorithm, library=library, nodes=10**6)
            assert job["result"]["cost"] == pytest.approx(best, rel=1e-12, abs=0)
            assert job["result"]["outcome"] == ("optimal" if best else "infeasible")
            expanded[algorithm] += job["stats"]["nodes"]
    assert job["algorithm"] == "landmarks"
    assert expanded["uniform_cost"] > max(expanded["bidirectional"], expanded["a_star"]) > 2 * expanded["auto"]


def test_weighted_a_star_keeps_its_guarantee(rng):
    problem, peer = town(rng, 20)
    for start, goal in itertools.combinations(rng.sample(sorted(max(nx.connected_components(peer), key=len)), 5), 2):
        found = result(problem | {"heuristic": "euclidean", "start": start, "goal": goal}, "a_star", {"weight": 1.2})
        assert found["cost"] <= 1.2 * nx.shortest_path_length(peer, start, goal, "weight")


@pytest.mark.parametrize("algorithm", ["depth_first", "hill_climbing", "british_museum", "bidirectional"])
def test_a_very_long_path_needs_no_recursion(algorithm):
    length = 200_000
    chain = graph({"source": list(range(length)), "target": list(range(1, length + 1))}, 0, length)
    assert result(chain, algorithm, nodes=10**6)["path"] == list(range(length + 1))


def test_a_trace_ends_after_ten_thousand_states():
    chain = graph([[node, node + 1] for node in range(12_000)], 0, 12_000)
    assert result(chain, "uniform_cost", {"trace": True}, nodes=10**6)["trace"] == list(range(10_000))
