"""The same graph or grid, written in each accepted form, has the answer that NetworkX gives."""

import itertools
import json
import math

import networkx as nx
import pytest

from engine.paths.entries import ALGORITHMS
from schemas.library import MemoryLibrary
from schemas.problems import types_searched_by
from tests.support import result, solve

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
IDS = {
    "integers": int,
    "large": lambda n: 2**62 + n,
    "text": str,
    "pairs": lambda n: (n // 4, n % 4),
    "nested": lambda n: ("floor", (n / 4, -1.5)),
}
CHEAPEST = ["auto", "a_star", "bidirectional", "landmarks", "ida_star", "anytime_a_star"]


def as_json(value):
    return json.loads(json.dumps(value))


def forms_of(net):
    """Yield every way to write a graph whose edges have a `length`."""
    rows = list(net.edges(data="length"))
    shared = {"directed": net.is_directed(), "nodes": list(net), "weight": "length"}
    yield shared | {"edges": rows}
    yield shared | {"edges": [(a, b, f"{length:e}") for a, b, length in rows]}
    yield shared | {"edges": dict(zip(["source", "target", "length"], zip(*rows, strict=True), strict=True))}
    yield shared | {"edges": list(net.edges(data=True, keys=True) if net.is_multigraph() else net.edges(data=True))}
    yield shared | nx.node_link_data(net, edges="edges")
    yield shared | nx.node_link_data(net, edges="links")
    yield shared | nx.adjacency_data(net)
    if not isinstance(rows[0][0], tuple):
        yield shared | {"adjacency": nx.to_dict_of_dicts(net)}
        yield shared | {"adjacency": nx.to_dict_of_dicts(net), "nodes": None}


def ask(problem, query, algorithm, rng, params=None):
    """Send the query with its problem or, as often, to the stored problem."""
    if rng.random() < 0.5:
        return solve(as_json(problem | query), algorithm, params, nodes=10**6)
    library = MemoryLibrary()
    library.problems[ref := f"{rng.random()}"] = as_json(problem)
    return solve({"ref": ref} | query, algorithm, params, library=library, nodes=10**6)


def check_route(found, net, start, goal, weight):
    if not nx.has_path(net, start, goal):
        assert (found["outcome"], found["path"]) == ("infeasible", None)
        return
    assert (found["outcome"], found["cost"]) == ("optimal", nx.shortest_path_length(net, start, goal, weight))
    nodes = {json.dumps(node): node for node in net}
    path = [nodes[json.dumps(node)] for node in found["path"]]
    assert (path[0], path[-1], nx.path_weight(net, path, weight)) == (start, goal, found["cost"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("ids", IDS.values(), ids=IDS)
def test_graphs(rng, kind, ids):
    for _ in range(3):
        net = kind()
        for _ in range(22):
            net.add_edge(ids(rng.randrange(12)), ids(rng.randrange(12)), length=rng.randint(0, 30), lanes=2)
        start, goal = rng.sample(list(net), 2)
        for form in forms_of(net):
            job = ask({"type": "graph"} | form, {"start": start, "goal": goal}, rng.choice(CHEAPEST), rng)
            check_route(job["result"], net, start, goal, "length")
            assert job["warnings"] == [] or job["warnings"][0].endswith("has no edge.")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("ids", IDS.values(), ids=IDS)
def test_graphs_to_colour(rng, kind, ids):
    net = kind(nx.relabel_nodes(nx.mycielski_graph(4), ids))  # Needs four colours.
    nx.set_edge_attributes(net, 1, "length")
    for form in forms_of(net):
        if form["nodes"]:
            problem = as_json({"type": "coloring"} | {name: form[name] for name in form if name != "weight"})
            found = result(problem, nodes=10**5)
            colours = {json.dumps(node): colour for node, colour in found["solution"]}
            assert found["objective"] == 4 and all(
                colours[json.dumps(a)] != colours[json.dumps(b)] for a, b in net.edges()
            )
    assert result(problem, params={"initial": found["solution"]}, nodes=10**5)["objective"] == 4


def test_one_way_streets(rng):
    spellings = {1: [True, "yes", " Yes", 1, "1", "True"], -1: [-1, "-1", "reverse"], 0: [False, "no", 0, None, ""]}
    for _ in range(40):
        net, marked, costed = nx.MultiDiGraph(), [], []
        for _ in range(16):
            a, b, way, weight = rng.randrange(9), rng.randrange(9), rng.choice([1, 1, -1, 0]), rng.randint(1, 9)
            net.add_weighted_edges_from([(a, b, weight)] * (way >= 0) + [(b, a, weight)] * (way <= 0))
            marked.append({"source": a, "target": b, "weight": weight, "way": rng.choice(spellings[way])})
            there, back = (weight if way * sign >= 0 else rng.choice([-1, None, "-1"]) for sign in (1, -1))
            costed.append({"source": a, "target": b, "weight": there, "back": back})
        start, goal = rng.sample(list(net), 2)
        for form in (
            {"edges": marked, "oneway": "way"},
            {"edges": {name: [edge[name] for edge in marked] for name in marked[0]}, "oneway": "way"},
            {"edges": costed, "reverse_weight": "back"},
            {"edges": costed, "reverse_weight": "back", "directed": True},
        ):
            job = ask({"type": "graph"} | form, {"start": start, "goal": goal}, rng.choice(CHEAPEST), rng)
            check_route(job["result"], net, start, goal, "weight")
            assert job["warnings"] == []


@pytest.mark.parametrize("algorithm", [entry.name for entry in ALGORITHMS if "graph" in types_searched_by(entry)])
def test_long_integers_are_optimal_only_to_the_last_digit(rng, algorithm):
    for _ in range(10):
        net = nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, 3), label_attribute="spot")
        nx.set_edge_attributes(net, {edge: 2 * 10**15 + rng.randrange(4) for edge in net.edges}, "weight")
        nodes = [{"id": node, "x": x, "y": y} for node, (x, y) in net.nodes(data="spot")]
        problem = {"type": "graph", "edges": list(net.edges(data="weight")), "nodes": nodes, "heuristic": "euclidean"}
        job = solve(problem | {"start": 0, "goal": 8}, algorithm, nodes=10**5)
        if job["result"]["outcome"] == "optimal":
            assert int(job["result"]["cost"]) == nx.shortest_path_length(net, 0, 8, "weight")
        else:
            assert job["result"]["outcome"] == "feasible" and algorithm not in CHEAPEST


def lattice(cells, diagonal):
    net = nx.Graph()
    net.add_nodes_from(cells)
    for (x, y), (dx, dy) in itertools.product(cells, [(1, 0), (0, 1), (1, 1), (-1, 1)][: 4 if diagonal else 2]):
        if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= cells:
            net.add_edge((x, y), (x + dx, y + dy), weight=math.hypot(dx, dy))
    return net


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("goal_count", [1, 3, 70])
def test_grids_with_goals_and_blocked_cells(rng, diagonal, goal_count):
    walls = [[rng.random() < 0.2 for _ in range(24)] for _ in range(18)]
    rows = ["".join(".#"[wall] for wall in row) for row in walls]
    every = list(itertools.product(range(24), range(18)))
    forms = [
        {"rows": rows},
        {"occupancy": walls},
        {"occupancy": [list(map(int, row)) for row in walls]},
        {"costs": [[None if wall else 1 for wall in row] for row in walls]},
        {"movingai": "\n".join(["type octile", "height 18", "width 24", "map", *rows])},
    ]
    library = MemoryLibrary()
    library.problems = {f"{rng.random()}": {"type": "grid", "diagonal": diagonal} | form for form in forms}
    for _ in range(12):  # Queries share the stored grid, so one's blocked cells must not reach the next.
        blocked = rng.sample(every, rng.choice([0, 5, 60]))
        cells = {(x, y) for x, y in every if not walls[y][x]} - set(blocked)
        start, goals = rng.choice(sorted(cells)), rng.sample(every[-140:], goal_count)
        costs = nx.single_source_dijkstra_path_length(lattice(cells, diagonal), start)
        cheapest = min((costs[goal] for goal in goals if goal in costs), default=None)
        query = {"start": start, "goals": goals, "blocked": blocked}
        for ref, grid in library.problems.items():
            algorithm = rng.choice(["auto", "a_star", "uniform_cost" if "costs" in grid else "jump_point"])
            for problem in {"ref": ref}, grid:
                found = result(problem | query, algorithm, library=library, nodes=10**6)
                assert found["cost"] == pytest.approx(cheapest)
                assert set(map(tuple, found["path"] or [])) <= cells
