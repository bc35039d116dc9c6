"""Road queries by every method, against NetworkX on random graphs."""

import itertools
import math

import networkx as nx
import numpy as np
import pytest

from engine.paths.roads.hierarchy import customised
from engine.prepared import PREPARED
from engine.prepared.memory import MemoryCache
from schemas.library import MemoryLibrary
from tests.engine.test_prepared import DictTier
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")

HIERARCHY = "contraction_hierarchy"
ROUTERS = ["uniform_cost", "a_star", "landmarks", HIERARCHY]
WEIGHTS = {
    "integers": lambda rng: rng.randint(0, 9),
    "mostly zero": lambda rng: rng.choice([0, 0, 0, 1]),
    "decimals": lambda rng: rng.choice([0, 1e-18, 0.1, 0.2, 0.3, rng.random()]),
}
TRIANGLE = {"type": "graph", "edges": [["a", "b", 1], ["b", "c", 1], ["a", "c", 2.5]]}


def random_roads(rng, size, directed, weight):
    """A lattice with gaps and a few long edges, with loops, parallel edges and several components."""
    side = math.isqrt(size)
    pairs = [(n, n + step) for n in range(size) for step in (1, side) if n + step < size and rng.random() < 0.75]
    pairs += [(rng.randrange(size), rng.randrange(size)) for _ in range(1 + size // 30)]
    pairs += rng.choices(pairs, k=size // 5) + [(0, 0)]
    pairs += [(b, a) for a, b in pairs if directed and rng.random() < 0.8]
    nodes = {"id": list(range(size)), "x": [n % side for n in range(size)], "y": [n // side for n in range(size)]}
    edges = [[a, b, weight(rng)] for a, b in pairs]
    return {"type": "graph", "directed": directed, "heuristic": "euclidean", "nodes": nodes, "edges": edges}


def lattice(side):
    pairs = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)).edges
    return {"type": "graph", "edges": [[a, b, 10 + (a * b) % 7] for a, b in pairs]}


def as_networkx(problem, query):
    graph = nx.MultiDiGraph() if problem.get("directed") else nx.MultiGraph()
    graph.add_nodes_from(problem.get("nodes", {}).get("id", []))
    weights = dict(query.get("weights", []))
    for edge, (a, b, weight) in enumerate(problem["edges"]):
        if edge not in query.get("closed", []):
            graph.add_edge(a, b, edge, weight=weights.get(edge, weight))
    return graph


def stored(problem, name):
    library = MemoryLibrary()
    library.problems[name] = problem
    return library, {"ref": name}


def random_changes(rng, problem, weight):
    edges = range(len(problem["edges"]))
    count = rng.choice([0, 1, 3, len(edges) // 3])
    closed = rng.choices(edges, k=count)
    changed = rng.sample(edges, min(len(edges), rng.choice([0, count])))
    return {"closed": closed, "weights": [[edge, weight(rng)] for edge in changed]}


def walked(graph, route):
    steps = zip(itertools.pairwise(route["path"]), route["edges"], strict=True)
    return sum(graph.edges[a, b, edge]["weight"] for (a, b), edge in steps)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("directed", [False, True])
def test_routes_and_tables_are_those_of_dijkstra(directed, weights, rng, request, monkeypatch):
    for size in 1, 2, 5, 12, 40, 300:
        problem = random_roads(rng, size, directed, WEIGHTS[weights])
        library, ref = stored(problem, f"{request.node.name} {size}")
        for trial in range(12):
            monkeypatch.setattr(customised, "STEPS_ALLOWED", 10**9 if trial % 3 else -(10**9))  # Partial, or full.
            query = random_changes(rng, problem, WEIGHTS[weights])
            graph = as_networkx(problem, query)
            sources, targets = rng.choices(range(size), k=rng.randint(1, 9)), rng.choices(range(size), k=7)
            costs = [nx.single_source_dijkstra_path_length(graph, source) for source in sources]
            for algorithm in "uniform_cost", HIERARCHY:
                table = result(ref | query | {"sources": sources, "targets": targets}, algorithm, library=library)
                assert table["costs"] == [pytest.approx([row.get(target) for target in targets]) for row in costs]
            goals = targets[: rng.randint(1, 2)]
            best = min(costs[0].get(goal, math.inf) for goal in goals)
            for algorithm in ROUTERS:
                sent = ref | query | {"start": sources[0], "goals": goals}
                found = result(sent, algorithm, {"edges": True}, library=library)
                assert found["outcome"] == ("optimal" if best < math.inf else "infeasible")
                if path := found["path"]:
                    assert path[0] == sources[0] and path[-1] in goals and len(set(path)) == len(path)
                    assert found["cost"] == pytest.approx(best) == walked(graph, found)


@pytest.mark.parametrize("algorithm", ["depth_first", "bidirectional", "ida_star", "a_star", "landmarks"])
def test_any_algorithm_sees_a_querys_changes(algorithm):
    query = {"start": "a", "goal": "c", "closed": [1], "weights": [[2, 0.5]], "heuristic": {"a": 0.5}}
    assert result(TRIANGLE | query, algorithm)["cost"] == 0.5


def test_a_table_of_estimates_proves_nothing_once_a_weight_falls_below_it():
    query = {"start": "a", "goal": "c", "heuristic": {"a": 2, "b": 1}, "weights": [[2, 1.5], [1, 0]]}
    assert result(TRIANGLE | query, "a_star")["outcome"] == "feasible"
    assert result(TRIANGLE | query)["cost"] == 1


@pytest.mark.parametrize("algorithm", ROUTERS)
def test_a_route_passes_its_via_nodes_in_order(algorithm, rng):
    problem = lattice(12)
    graph, stops = as_networkx(problem, {}), rng.choices(range(144), k=6)
    found = result(problem | {"start": stops[0], "via": stops[1:-1], "goal": stops[-1]}, algorithm, {"edges": True})
    legs = sum(nx.dijkstra_path_length(graph, *leg) for leg in itertools.pairwise(stops))
    assert found["cost"] == legs == walked(graph, found)
    rest = iter(found["path"])
    assert all(stop in rest for stop, _ in itertools.groupby(stops))


def test_reach_is_cheapest_first_and_includes_its_limit(rng):
    problem = random_roads(rng, 200, True, WEIGHTS["integers"])
    reached = result(problem | {"start": 100, "within": 12})["reached"]
    assert dict(reached) == nx.single_source_dijkstra_path_length(as_networkx(problem, {}), 100, cutoff=12)
    assert [cost for _, cost in reached] == sorted(cost for _, cost in reached) and reached[-1][1] == 12


@pytest.mark.parametrize("algorithm", ["uniform_cost", HIERARCHY])
@pytest.mark.parametrize("directed", [False, True])
def test_alternatives_keep_their_promises(algorithm, directed, rng):
    counts = []
    for _ in range(12):
        problem = random_roads(rng, 150, directed, lambda rng: rng.choice([0, 4, 5, 6, 7]))
        query = {"start": rng.randrange(30), "goal": rng.randrange(120, 150), "closed": [3, 50]}
        graph, found = (
            as_networkx(problem, query),
            result(problem | query, algorithm, {"alternatives": 3, "edges": True}),
        )
        routes = [found, *found.get("alternatives", [])]
        counts.append(len(routes) - 1)
        for earlier, later in itertools.combinations(routes, 2):
            path, roads = later["path"], set(itertools.pairwise(earlier["path"]))
            assert (path[0], path[-1]) == (query["start"], query["goal"]) and len(set(path)) == len(path)
            assert earlier["cost"] <= later["cost"] == walked(graph, later) <= 1.4 * found["cost"]
            shared = [nx.path_weight(graph, step, "weight") for step in itertools.pairwise(path) if step in roads]
            assert sum(shared) <= 0.8 * later["cost"]
    assert max(counts) == 3 and sum(counts) > 24


@pytest.mark.parametrize("ids", [[-1, 0, 1], [5, 6, 8], ["a", 1, [2, 3]]])
def test_a_route_spells_its_nodes_as_they_were_sent(ids):
    problem = {"type": "graph", "edges": [ids[:2], ids[1:]], "start": ids[0], "goal": ids[2]}
    assert result(problem, HIERARCHY)["path"] == ids


def test_a_single_edge_can_be_an_alternative():
    found = result(TRIANGLE | {"start": "a", "goal": "c"}, params={"alternatives": 5})
    assert found["alternatives"] == [{"path": ["a", "c"], "cost": 2.5}]


# Places and the names of edges


def test_a_place_is_the_nearest_node_with_an_edge(rng):
    points = [(rng.random(), rng.random()) for _ in range(300)]
    nodes = [{"id": f"n{n}", "x": x, "y": y} for n, (x, y) in enumerate(points)]
    problem = {"type": "graph", "nodes": nodes, "edges": [[f"n{n}", f"n{n + 1}"] for n in range(199)]}
    places = [(rng.uniform(-1, 2), rng.random()) for _ in range(40)]
    found = result(problem | {"sources": ["n0", *({"x": x, "y": y} for x, y in places)]})
    for place, snapped, cost in zip(places, found["snapped"], found["costs"][0][1:], strict=True):
        distance, node = min((math.dist(place, point), n) for n, point in enumerate(points[:200]))
        assert (snapped, cost) == ({"node": f"n{node}", "distance": pytest.approx(distance)}, node)


@pytest.mark.parametrize(
    "mark", [{"heuristic": "haversine"}, {"coordinates": "degrees"}, {"graph": {"crs": "epsg:4326"}}]
)
def test_degrees_snap_in_metres_and_across_the_date_line(mark):
    nodes = {"id": ["north", "east"], "x": [179.9, -179.8], "y": [80.1, 80]}
    problem = {"type": "graph", "nodes": nodes, "edges": [["north", "east"]], "start": {"x": 179.9, "y": 80}}
    found = result(problem | mark | {"goal": "north"}, params={"geometry": True})
    assert found["snapped"] == [
        {"node": "east", "distance": pytest.approx(0.3 * 111_195 * math.cos(math.radians(80)), 1e-4)}
    ]
    assert found["geometry"] == [[-179.8, 80], [179.9, 80.1]]


@pytest.mark.parametrize("algorithm", ["uniform_cost", HIERARCHY])
def test_edges_go_by_their_ids_and_one_way_streets_stay_so(algorithm):
    rows = [
        ("high st", "a", "b", 1, "yes"),
        ("high st", "b", "c", 1, "yes"),
        ("ring", "a", "c", 5, "no"),
        (7, "c", "a", None, "no"),
    ]
    edges = [dict(zip(["id", "source", "target", "weight", "oneway"], row, strict=True)) for row in rows]
    problem = {"type": "graph", "edges": edges, "oneway": "oneway"}

    def edges_of(**query):
        return result(problem | query, algorithm, {"edges": True})["edges"]

    assert edges_of(start="a", goal="c") == ["high st", "high st"]
    assert edges_of(start="a", goal="c", weights=[["high st", 3]]) == ["ring"]
    assert edges_of(start="c", goal="a", weights=[["high st", 0], [7, 0]]) == ["ring"]
    assert result(problem | {"start": "b", "goal": "c", "closed": ["high st"]}, algorithm)["outcome"] == "infeasible"
    assert "7 stays closed" in solve(problem | {"sources": ["a"], "weights": [[7, 1]]}, algorithm)["warnings"][-1]


@pytest.mark.parametrize("listing", [0, 2])
def test_closing_an_edge_of_an_undirected_adjacency_closes_both_its_listings(listing):
    adjacency = {"a": {"b": 1, "c": 5}, "b": {"a": 1, "c": 1}, "c": {"a": 5, "b": 1}}
    problem = {"type": "graph", "adjacency": adjacency, "directed": False, "closed": [listing]}
    assert result(problem | {"sources": ["a", "b"]})["costs"] == [[0, 6], [6, 0]]


@pytest.mark.parametrize(
    ("query", "options", "pointer", "words"),
    [
        ({"start": {"x": 1, "y": 2}, "goal": "a"}, {}, "/problem/start", 'no "nodes"'),
        ({"start": {"lat": 1, "lon": 2}, "goal": "a"}, {}, "/problem/start", "longitude as x"),
        ({"nodes": list("abc"), "sources": [{"x": 1, "y": 2}]}, {}, "/problem/sources/0", "the x of every node"),
        ({"sources": ["a"], "goal": "b"}, {}, "/problem/sources", "not both"),
        ({"targets": ["a"]}, {}, "/problem/sources", "needs sources"),
        ({"start": "a", "via": ["z"], "goal": "c"}, {}, "/problem/via/0", "no node 'z'"),
        ({"start": "a", "within": 1, "closed": [3]}, {}, "/problem/closed/0", "count from 0"),
        ({"start": "a", "within": 1, "weights": [[0, -1]]}, {}, "/problem/weights/0/1", "at least 0"),
        ({"start": "a", "within": 1, "weights": [[0, 1], [0, 2]]}, {}, "/problem/weights/1/0", "two different"),
        ({"sources": ["a"] * 2001}, {}, "/problem/sources", "4,000,000 cells"),
        ({"sources": ["a"] * 1000}, {"memory_mb": 10}, "/budget/memory_mb", "46 MB"),
        ({"sources": ["a"]}, {"algorithm": "depth_first"}, "/algorithm", "auto, uniform_cost, contraction_hierarchy"),
        ({"sources": ["a"]}, {"params": {"edges": True}}, "/params/edges", "path to a goal"),
        ({"start": "a", "goal": "c"}, {"algorithm": HIERARCHY, "depth": 1}, "/budget/depth", "takes steps"),
        ({"start": "a", "via": ["b"], "goal": "c"}, {"params": {"alternatives": 1}}, "/params/alternatives", "no via"),
    ],
)
def test_refusals(query, options, pointer, words):
    found = refusal(TRIANGLE | query, **options)
    assert found[0] == pointer and words in found[1]


def test_a_job_may_ask_another_kind_of_question_than_was_stored():
    library, ref = stored(TRIANGLE | {"start": "a", "goal": "c"}, "triangle with a query")
    assert result(ref | {"sources": ["b"]}, library=library)["costs"] == [[0]]
    assert result(ref | {"within": 1}, library=library)["reached"] == [["a", 0], ["b", 1]]


# Preparing the hierarchy


def test_a_budget_that_ends_proves_nothing_and_leaves_the_weights_as_they_were():
    library, ref = stored(problem := lattice(30), "lattice of 900")
    query = ref | {"start": 0, "goal": 899, "weights": [[edge, 0] for edge in range(0, 1700, 100)]}
    for sent in query, ref | {"sources": list(range(50))}:
        for algorithm in "uniform_cost", HIERARCHY:
            assert result(sent, algorithm, library=library, nodes=30)["outcome"] == "unknown"
    query |= {"weights": [[1, 0]]}
    expected = nx.dijkstra_path_length(as_networkx(problem, query), 0, 899)
    assert result(query, HIERARCHY, library=library)["cost"] == expected


@pytest.fixture
def in_a_service(tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(PREPARED, "shared", None)
    monkeypatch.setattr(PREPARED, "background", None)
    monkeypatch.setattr(PREPARED, "memory", MemoryCache())
    PREPARED.serve(DictTier())


def test_no_query_waits_for_the_hierarchy_and_another_machine_finds_it(in_a_service, tmp_path, monkeypatch):
    library, ref = stored(lattice(50), "lattice of 2,500")
    query = ref | {"start": 0, "goal": 2499}
    first = solve(query, HIERARCHY, library=library)
    assert first["warnings"] == ["The hierarchy is not ready, so the query was answered by uniform-cost search."]
    PREPARED.background.thread.join()
    monkeypatch.setenv("DEEPEN_CACHE_DIR", str(tmp_path / "another"))
    monkeypatch.setattr(PREPARED, "memory", MemoryCache())
    later = solve(query, library=library)
    assert (later["algorithm"], later["warnings"], later["result"]["cost"]) == (HIERARCHY, [], first["result"]["cost"])
    assert later["stats"]["nodes"] < first["stats"]["nodes"] / 5
    assert solve(query, params={"trace": True}, library=library)["algorithm"] == "landmarks"


def test_a_graph_without_small_separators_is_declined_once_for_all(in_a_service):
    edges = np.random.default_rng(1).integers(4000, size=(16_000, 2)).tolist()
    library, ref = stored({"type": "graph", "edges": edges}, "expander")
    query = ref | {"start": 0, "goal": 1}
    solve(query, library=library)
    (thread := PREPARED.background.thread).join()
    PREPARED.background._not_before.clear()
    assert solve(query, library=library)["algorithm"] == "landmarks" and PREPARED.background.thread is thread
    named = solve(query, HIERARCHY, library=library)
    assert "unlike a road network" in named["warnings"][0]
    assert named["result"]["cost"] == nx.shortest_path_length(nx.Graph(edges), 0, 1)
