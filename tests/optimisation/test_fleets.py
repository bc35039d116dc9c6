import math
import random

import networkx as nx
import pytest

from schemas.library import MemoryLibrary
from tests.optimisation.fleet_checker import Fleet
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")

LINE = {"type": "vehicle_routing", "points": [[0, 0], [10, 0], [20, 0], [30, 0]]}


def random_fleet(rng, stops, shipments, vehicles=1, gaps=0):
    """Each rule is there or not by chance. Times are whole numbers, and obey the triangle inequality but for `gaps`."""

    def maybe(share, **fields):
        return fields if rng.random() < share else {}

    def visit(name):
        opens = rng.randrange(60)
        windows = [[opens, opens + rng.randrange(25)], [opens + 50, opens + 60]][: rng.randint(1, 2)]
        return (
            {"id": name, "at": rng.randrange(len(points))} | maybe(0.5, service=3) | maybe(has_windows, windows=windows)
        )

    def request():
        demand = maybe(0.9, demand=[rng.randint(1, 6) / 10, rng.randint(0, 2)])
        return demand | maybe(0.15, skills=["cold"]) | maybe(0.3, prize=rng.randrange(60))

    def vehicle(name):
        places = {"id": name, "count": vehicles, "start": rng.randrange(3)} | maybe(
            0.5, end=rng.choice([0, "anywhere"])
        )
        times = maybe(0.4, window=[rng.randrange(10), 130]) | maybe(0.4, max_duration=rng.randrange(30, 90))
        costs = maybe(0.8, capacity=[rng.choice([0.6, 0.9, 1.5]), 4]) | maybe(0.5, fixed_cost=rng.randrange(30))
        return places | times | costs | maybe(0.7, skills=["cold"])

    has_windows = rng.choice([0, 0.6])
    points = [(rng.randrange(15), rng.randrange(15), rng.randrange(4)) for _ in range(3 + stops + shipments)]
    uphill = [[abs(a[0] - b[0]) + abs(a[1] - b[1]) + max(0, b[2] - a[2]) for b in points] for a in points]
    return {
        "type": "vehicle_routing",
        "matrix": [[None if rng.random() < gaps else distance for distance in row] for row in uphill],
        **maybe(0.5, durations=[[abs(a[0] - b[0]) + 2 * abs(a[1] - b[1]) for b in points] for a in points]),
        "vehicles": [vehicle("van"), vehicle("truck")],
        "stops": [visit(n) | request() for n in range(stops)],
        "shipments": [
            {"pickup": visit(f"from {n}"), "delivery": visit(f"to {n}")} | request() for n in range(shipments)
        ],
    }


def scattered(count, seed=1):
    rng = random.Random(seed)
    points = [[rng.random(), rng.random()] for _ in range(count + 1)]
    stops = [{"id": n, "at": n, "demand": rng.randint(1, 9)} for n in range(1, count + 1)]
    return {"type": "vehicle_routing", "points": points, "vehicles": [{"count": count, "capacity": 50}], "stops": stops}


@pytest.mark.parametrize(("stops", "shipments"), [(5, 0), (3, 1), (1, 2)])
def test_tiny_fleets_match_exhaustive_search(stops, shipments):
    for seed in range(10):
        problem = random_fleet(random.Random(seed), stops, shipments)
        fleet, found = Fleet(problem), result(problem, nodes=3_000)
        missing, cost = fleet.optimum()
        assert (seed, fleet.check(found), found["objective"]) == (seed, missing, cost)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_larger_plans_keep_every_rule_and_restart_as_they_were(gaps):
    for seed in range(15):
        problem = random_fleet(random.Random(seed), 40, seed % 3 * 5, vehicles=2 + seed, gaps=gaps)
        fleet, found = Fleet(problem), result(problem, nodes=1_000, threads=1 + seed % 2)
        again = result(problem, params={"initial": found["solution"]}, nodes=1)
        assert (fleet.check(again), again["objective"]) <= (fleet.check(found), found["objective"])


def test_a_seed_repeats_a_plan_and_a_target_ends_the_search():
    first, second = (solve(scattered(60), nodes=2_000) for _ in range(2))
    assert first["result"] == second["result"] and first["stats"]["history"][-1][1] == first["result"]["objective"]
    early = solve(scattered(60), params={"target": 1.05 * first["result"]["objective"]}, nodes=2_000)
    assert early["stats"]["stop_reason"] == "target" and not early["result"]["solution"]["unserved"]


def test_one_long_route_comes_near_the_best_tour():
    problem = scattered(250) | {"vehicles": [{}]}
    found = result(problem, nodes=30_000)
    assert Fleet(problem).check(found) == 0
    assert found["objective"] < 1.04 * result({"type": "tsp", "points": problem["points"]}, nodes=100_000)["objective"]


def test_many_points_need_no_matrix():
    problem = scattered(2_100)
    assert Fleet(problem).check(result(problem, nodes=500, memory_mb=2)) == 0


def test_a_tight_fleet_is_packed_before_it_is_shortened():
    """The demands fill six vehicles exactly, which inserting by distance alone does not find."""
    rng = random.Random(3)
    demands = [
        part for _ in range(6) for a, b in [(rng.randint(20, 39), rng.randint(20, 39))] for part in (a, b, 100 - a - b)
    ]
    problem = scattered(18) | {"vehicles": [{"count": 6, "capacity": 100}]}
    problem["stops"] = [stop | {"demand": demand} for stop, demand in zip(problem["stops"], demands, strict=True)]
    assert result(problem, nodes=1)["outcome"] == "unknown"
    assert Fleet(problem).check(result(problem, nodes=20_000)) == 0


def test_stops_that_pay_for_a_trip_only_together_are_served():
    stops = [{"id": n, "at": 3, "prize": 20} for n in range(8)]
    assert result(LINE | {"vehicles": [{"fixed_cost": 50}], "stops": stops}, nodes=200)["objective"] == 110


def test_decimal_times_meet_their_limits_as_written():
    problem = {
        "type": "vehicle_routing",
        "matrix": [[0, 0.1, 9], [0.2, 0, 0.2], [0, 9, 0]],
        "vehicles": [{"max_duration": 0.3}],
    }
    stops = [{"id": 1, "at": 1}, {"id": 2, "at": 2, "windows": [[0, 0.3]]}]
    assert result(problem | {"stops": stops}, nodes=100)["solution"]["routes"][0]["stops"][1]["start"] == 0.3


@pytest.mark.parametrize(
    ("vehicle", "stop", "outcome", "field"),
    [
        ({"count": 0}, {}, "infeasible", "`count`"),
        ({}, {"skills": ["cold"]}, "infeasible", "`skills`"),
        ({"capacity": 5}, {"demand": 6}, "infeasible", "`capacity`"),
        ({"capacity": 5}, {"demand": 5}, "infeasible", "`capacity` left"),
        ({}, {"windows": [[0, 29]]}, "infeasible", "`windows`"),
        ({"window": [0, 59]}, {}, "infeasible", "`window`"),
        ({"max_duration": 59}, {}, "infeasible", "`max_duration`"),
        ({}, {"windows": [[30, 35]]}, "unknown", "no time, given the stops' `windows`"),
        ({}, {"prize": 39}, "feasible", "`prize`"),
    ],
)
def test_a_stop_left_out_has_its_reason(vehicle, stop, outcome, field):
    stops = [{"id": "far", "at": 3} | stop, {"id": "near", "at": 1, "demand": 1, "service": 9, "windows": [[0, 20]]}]
    found = result(LINE | {"vehicles": [vehicle], "stops": stops}, nodes=500)
    assert found["outcome"] == outcome
    assert found["solution"]["unserved"][0]["id"] == "far" and field in found["solution"]["unserved"][0]["reason"]


@pytest.mark.parametrize(("through", "outcome"), [(1, "unknown"), (60, "infeasible")])
def test_lateness_is_a_proof_only_if_no_detour_is_quicker(through, outcome):
    matrix = [[0, through, 50], [through, 0, through], [50, through, 0]]
    stops = [{"id": 1, "at": 1}, {"id": 2, "at": 2, "windows": [[0, 1]]}]
    assert (
        result({"type": "vehicle_routing", "matrix": matrix, "vehicles": [{}], "stops": stops}, nodes=50)["outcome"]
        == outcome
    )


def test_a_warm_start_outlives_changes_to_the_problem():
    problem = scattered(80)
    before = result(problem | {"stops": problem["stops"][:70]}, nodes=10_000)["solution"]
    changed = problem | {"stops": problem["stops"][5:], "vehicles": [{"count": 80, "capacity": 48}]}
    warm = result(changed, params={"initial": before}, nodes=1)
    assert Fleet(changed).check(warm) == 0 and warm["objective"] < result(changed, nodes=1)["objective"]


def test_places_on_a_stored_map_cost_what_its_paths_do():
    rng, library = random.Random(2), MemoryLibrary()
    streets = nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8)).to_directed()
    edges = [[a, b, rng.randint(1, 9)] for a, b in streets.edges]
    nodes = [{"id": n, "x": n // 8, "y": n % 8} for n in streets]
    library.problems["town"] = {
        "type": "graph",
        "directed": True,
        "edges": [*edges, [64, 0, 1]],
        "nodes": [*nodes, {"id": 64, "x": -9, "y": 0}],
    }
    streets.add_weighted_edges_from(edges)
    streets.remove_edge(*edges[0][:2])
    graph, stops = {"ref": "town", "closed": [0]}, [0, 63, 12, 40, 7, 33, 21]
    matrix = [[nx.dijkstra_path_length(streets, a, b) for b in stops] for a in stops]
    best = result({"type": "tsp", "matrix": matrix})["objective"]
    places = [{"x": 0.1, "y": 0}, *stops[1:]]
    tour = result({"type": "tsp", "graph": graph, "stops": places}, library=library)
    assert (tour["outcome"], tour["objective"], tour["snapped"]) == ("optimal", best, [{"node": 0, "distance": 0.1}])
    assert result({"type": "tsp", "graph": graph, "stops": [0, 5, 64]}, library=library)["outcome"] == "infeasible"

    fleet = {"type": "vehicle_routing", "graph": graph, "vehicles": [{"start": places[0]}]}
    library.problems["round"] = fleet | {"stops": [{"id": n, "at": n} for n in [*stops[1:], 64]]}
    for _ in range(2):
        found = result({"ref": "round"}, library=library, nodes=500)
        assert (found["outcome"], found["objective"], found["snapped"]) == ("infeasible", best, tour["snapped"])
        assert "no way" in found["solution"]["unserved"][0]["reason"]
    assert refusal(fleet | {"stops": [{"id": 1, "at": 99}]}, library=library)[0] == "/problem/stops/0/at"
    del library.problems["town"]
    assert refusal({"ref": "round"}, library=library)[0] == "/problem/graph/ref"


@pytest.mark.parametrize(
    ("fields", "pointer", "words"),
    [
        ({"vehicles": []}, "/vehicles", "at least one"),
        ({"stops": [{"id": 1, "at": 4}]}, "/stops/0/at", "from 0 to 3"),
        ({"stops": [{"id": 1, "at": 1}] * 2}, "/stops/1/id", "Another stop"),
        ({"stops": [{"id": 1, "at": 1, "windows": [5, 9]}]}, "/stops/0/windows", "list of windows"),
        ({"stops": [{"id": 1, "at": 1, "windows": [[9, 5]]}]}, "/stops/0/windows/0", "before it opens"),
        ({"stops": [{"id": 1, "at": 1, "demand": [1, 2]}]}, "/stops/0/demand", "/vehicles/0/capacity has 1"),
        ({"stops": [{"id": 1, "at": 1, "window": [0, 1]}]}, "/stops/0/window", "Did you mean 'windows'"),
        ({"durations": [[0]]}, "/durations", "each of the 4"),
        ({"vrplib": ""}, "", "not both"),
    ],
)
def test_refusals(fields, pointer, words):
    found = refusal(LINE | {"vehicles": [{"capacity": 3}], "stops": []} | fields)
    assert found[0].startswith("/problem" + pointer) and words in found[1]


def test_no_work_is_an_empty_plan():
    found = result(LINE | {"vehicles": [{}], "stops": []})
    assert (found["outcome"], found["objective"], found["solution"]) == ("optimal", 0, {"routes": [], "unserved": []})


# Benchmark formats

VRPLIB = """NAME : tiny\r
TYPE : CVRP
DIMENSION : 3
EDGE_WEIGHT_TYPE : EUC_2D
CAPACITY : 10
NODE_COORD_SECTION
1 0 0
2\t1\t1
3 0 4
DEMAND_SECTION
1 0
2 6
3 6
DEPOT_SECTION
 1
 -1
EOF"""
SOLOMON = """C1

VEHICLE
NUMBER CAPACITY
 2 20

CUSTOMER
CUST NO. XCOORD. YCOORD. DEMAND READY TIME DUE DATE SERVICE TIME
 0 0 0 0 0 99 0
 1 1 1 6 50 60 2
 2 0 4 6 0 9 2
"""
LI_LIM = "2 10 1\n0 0 0 0 0 99 0 0 0\n1 1 1 -6 0 99 0 2 0\n2 0 4 6 0 99 0 0 1\n"
ROUND = 4 + math.sqrt(10) + math.sqrt(2)


@pytest.mark.parametrize(
    ("text", "objective", "routes"), [(VRPLIB, 10, [[2], [3]]), (SOLOMON, ROUND, [[2, 1]]), (LI_LIM, ROUND, [[2, 1]])]
)
def test_benchmark_files(text, objective, routes):
    found = result({"type": "vehicle_routing", "vrplib": text}, nodes=100)
    assert found["objective"] == pytest.approx(objective)
    assert sorted([stop["id"] for stop in route["stops"]] for route in found["solution"]["routes"]) == routes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (VRPLIB.replace("DEMAND_", "BACKHAUL_"), "Line 10: 'BACKHAUL_SECTION' is not supported"),
        (VRPLIB.replace("3 6\n", ""), "Line 10: DIMENSION is 3"),
        (VRPLIB.replace("3 6", "3 -6"), "The demand of node 3: Must be at least 0"),
        (VRPLIB.replace(" -1", "2 -1"), "one depot"),
        (SOLOMON.replace("0 9 2", "0 9"), "Line 11: Expected 7 numbers"),
        (LI_LIM.replace("0 0 1\n", "0 0 2\n"), "Line 3: Node 1 must be"),
        ("hello", "no VRPLIB file"),
    ],
)
def test_faulty_files(text, words):
    pointer, detail = refusal({"type": "vehicle_routing", "vrplib": text})
    assert pointer == "/problem/vrplib" and words in detail
