import itertools
import math
import random

import pytest

from schemas.library import MemoryLibrary
from tests.optimisation import problems
from tests.optimisation.problems import objective, optimum
from tests.support import result, solve

pytestmark = pytest.mark.usefixtures("patience")

SHAPES = list(itertools.product(["points", "symmetric", "asymmetric"], ["closed", "open", "fixed"]))
TOUR_METHODS = ["iterated_local_search", "genetic", "ant_colony"]


@pytest.mark.parametrize(("source", "ends"), SHAPES)
def test_small_tours_are_proven(source, ends):
    rng = random.Random(source + ends)
    for size in 1, 2, 3, 5, 8:
        problem = problems.tour(rng, size, source, ends)
        job = solve(problem)
        found = job["result"]
        assert (job["algorithm"], found["outcome"], found["bound"]) == ("held_karp", "optimal", found["objective"])
        assert (
            found["objective"]
            == pytest.approx(objective(problem, found["solution"]))
            == pytest.approx(optimum(problem))
        )


@pytest.mark.parametrize("algorithm", TOUR_METHODS)
@pytest.mark.parametrize(("source", "ends"), SHAPES)
def test_local_searches_match_held_karp(algorithm, source, ends):
    rng = random.Random(source + ends)
    for size in 8, 9, 12, 15:
        problem = problems.tour(rng, size, source, ends)
        found = result(problem, algorithm, nodes=40_000)
        assert objective(problem, found["solution"]) == pytest.approx(result(problem, "held_karp")["objective"])


@pytest.mark.parametrize("limit", [{"nodes": 100}, {"memory_mb": 1}])
def test_held_karp_cut_short_claims_no_proof(limit):
    problem = problems.tour(random.Random(1), 18, "points", "closed")
    found = result(problem, "held_karp", **limit)
    assert (found["outcome"], found["bound"]) == ("feasible", None)
    assert solve(problem, **limit, time_ms=20)["algorithm"] != "held_karp"


@pytest.mark.parametrize("algorithm", TOUR_METHODS)
def test_a_shuffled_lattice_is_toured_in_unit_steps(algorithm):
    points = [[x, y] for x in range(20) for y in range(20)]
    random.Random(1).shuffle(points)
    assert result({"type": "tsp", "points": points}, algorithm, {"target": 400}, nodes=10**7)["objective"] == 400


def test_a_matrix_of_far_clusters_is_toured_as_well_as_its_points():
    rng = random.Random(2)
    points = [[100 * x + dx, 100 * y + dy] for x, y in problems.points(rng, 8) for dx, dy in problems.points(rng, 25)]
    matrix = [[math.dist(a, b) for b in points] for a in points]
    by_points = result({"type": "tsp", "points": points}, nodes=300_000)["objective"]
    assert result({"type": "tsp", "matrix": matrix}, nodes=300_000)["objective"] == pytest.approx(by_points, rel=0.002)


def test_a_large_tour_needs_no_matrix():
    problem = problems.tour(random.Random(3), 40_000, "points", "fixed")
    job = solve(problem, nodes=1_000_000, memory_mb=4)
    assert job["stats"]["stop_reason"] == "nodes"
    assert job["result"]["objective"] == pytest.approx(objective(problem, job["result"]["solution"]))
    assert job["result"]["objective"] < 1.1 * 0.7124 * math.sqrt(40_000)  # The optimum's expected length.


@pytest.mark.parametrize("algorithm", [*TOUR_METHODS, "simulated_annealing"])
def test_cities_that_coincide_or_lie_on_a_line(algorithm):
    assert result({"type": "tsp", "points": [[3, 3]] * 50}, algorithm, nodes=5_000)["objective"] == 0
    line = {"type": "tsp", "points": [[x % 10, 0] for x in range(200)]}
    assert result(line, algorithm, {"target": 18}, nodes=10**7)["objective"] == 18


@pytest.mark.parametrize("algorithm", [*TOUR_METHODS, "simulated_annealing", "tabu"])
def test_huge_distances_that_forbid_legs_do_not_swamp_the_small(algorithm):
    rng = random.Random(4)
    matrix = [[1e30 if rng.random() < 0.4 else rng.randint(1, 99) for _ in range(12)] for _ in range(12)]
    problem = {"type": "tsp", "matrix": matrix}
    assert result(problem, algorithm, nodes=300_000)["objective"] == result(problem, "held_karp")["objective"] < 1e30


@pytest.mark.parametrize("source", ["points", "matrix"])
@pytest.mark.parametrize("ends", [{}, {"closed": False}, {"closed": False, "end": 1}, {"closed": False, "end": 120}])
def test_many_stops_at_few_addresses_cost_what_the_addresses_do(source, ends):
    """Stops at one address once filled one another's candidate lists. City 120 shares the start's address."""
    addresses = problems.points(random.Random(8), 60)

    def tour_of(points):
        data = points if source == "points" else [[math.dist(a, b) for b in points] for a in points]
        return {"type": "tsp", source: data} | ends

    problem = tour_of(addresses * 12) | {"start": 60}
    found = result(problem, nodes=30_000)
    assert found["objective"] == pytest.approx(objective(problem, found["solution"]))
    plain = tour_of(addresses) if ends.get("end") != 120 else {"type": "tsp", "points": addresses}
    assert found["objective"] == pytest.approx(result(plain, nodes=30_000)["objective"], rel=0.002)
    assert result(problem, "generate_and_test", {"initial": found["solution"]}, nodes=1) == found


def test_an_address_that_is_a_shortcut_is_visited_again():
    hubs = range(15)
    matrix = [
        [0 if a == b or a in hubs and b in hubs else 1 if a in hubs or b in hubs else 50 for b in range(30)]
        for a in range(30)
    ]
    assert result({"type": "tsp", "matrix": matrix}, nodes=100_000)["objective"] == 30


def test_haversine_is_in_metres_on_the_sphere():
    octant = {"type": "tsp", "points": [[0, 0], [90, 0], [17, 90]], "metric": "haversine"}
    assert result(octant)["objective"] == pytest.approx(1.5 * math.pi * 6_371_008.8)
    equator = [[longitude, 0] for longitude in range(-180, 180, 3)]
    random.Random(5).shuffle(equator)
    assert result(octant | {"points": equator}, nodes=20_000)["objective"] == pytest.approx(math.tau * 6_371_008.8)


def test_a_closed_warm_start_may_begin_anywhere():
    problem = problems.tour(random.Random(6), 30, "asymmetric", "closed")
    good = result(problem, nodes=50_000)
    turned = good["solution"][7:] + good["solution"][:7]
    assert result(problem, "generate_and_test", {"initial": turned}, nodes=1) == good


def test_a_stored_problem_takes_any_start():
    library = MemoryLibrary()
    library.problems["line"] = {"type": "tsp", "points": [[0, 0], [1, 0], [3, 0]], "closed": False}
    assert result({"ref": "line", "start": 2}, library=library)["solution"] == [2, 1, 0]
    assert result({"ref": "line", "end": 1}, library=library)["solution"] == [0, 2, 1]


def test_tolls_that_every_tour_pays_do_not_mislead():
    rng = random.Random(7)
    matrix, tolls = problems.square(rng, 80), [rng.randrange(10_000) for _ in range(80)]
    tolled = [[distance + toll for distance, toll in zip(row, tolls, strict=True)] for row in matrix]
    plain = result({"type": "tsp", "matrix": matrix}, nodes=200_000)["objective"]
    assert result({"type": "tsp", "matrix": tolled}, nodes=200_000)["objective"] - sum(tolls) <= 1.02 * plain
