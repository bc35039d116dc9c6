"""Input as people have it: every accepted form of a problem has the answer that brute force gives."""

import itertools
import json
import math
import random
import sys
from fractions import Fraction

import pytest

from engine.errors import Invalid
from schemas import json_text, local
from tests.optimisation import problems
from tests.optimisation.problems import LOCAL, objective, optimum
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")


def exactly(problem, algorithm="auto", **params):
    """Solve by way of JSON text, with integers of any size."""
    request = {"problem": problem, "algorithm": algorithm, "params": params, "budget": {"nodes": 20_000}, "seed": 1}
    return json.loads(json_text.dumps(local.solve(json_text.loads(json.dumps(request).encode()))))


def mapped(matrix, change):
    return [[change(cell) for cell in row] for row in matrix]


def filled(matrix, number):
    return mapped(matrix, lambda cell: number if cell is None else cell)


def tsplib(matrix, kind="TSP", fixed=()):
    head = f"TYPE: {kind}\nDIMENSION: {len(matrix)}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    return head + fixed_section(fixed) + "EDGE_WEIGHT_SECTION\n" + "\n".join(" ".join(map(str, row)) for row in matrix)


def fixed_section(fixed):
    return "FIXED_EDGES_SECTION\n" + "".join(f"{a + 1} {b + 1}\n" for a, b in fixed) + "-1\n"


def legs_of(tour):
    return set(itertools.pairwise([*tour, tour[0]]))


def sparse_tour(rng, size, share):
    problem = problems.tour(rng, size, rng.choice(["symmetric", "asymmetric"]), rng.choice(["closed", "open", "fixed"]))
    matrix = problem["matrix"]
    both_ways = matrix == [list(column) for column in zip(*matrix, strict=True)]
    for a, b in itertools.combinations(range(size), 2):
        if rng.random() < share:
            matrix[a][b] = None
        if matrix[a][b] is None if both_ways else rng.random() < share:
            matrix[b][a] = None
    return problem


# Tours


def test_a_tour_has_one_answer_in_every_form():
    rng = random.Random(1)
    for _ in range(20):
        points = [[rng.randrange(99), rng.randrange(99)] for _ in range(rng.randint(1, 7))]
        matrix = [[math.dist(a, b) for b in points] for a in points]
        rounded = mapped(matrix, lambda length: int(length + 0.5))
        diagonal = rng.choice([None, -1, "-", 1e300, 2**70, [], True])
        marked = [[diagonal if a == b else cell for b, cell in enumerate(row)] for a, row in enumerate(rounded)]
        head = f"DIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        coordinates = head + "".join(f"{city} {x} {y}\n" for city, (x, y) in enumerate(points, 1))
        for table, forms in [
            (matrix, [{"points": points}, {"points": mapped(points, float)}, {"matrix": matrix}]),
            (rounded, [{"matrix": marked}, {"tsplib": tsplib(rounded)}, {"tsplib": coordinates}]),
        ]:
            best = optimum({"type": "tsp", "matrix": table, "start": 0})
            for form in forms:
                job = exactly({"type": "tsp", **form})
                assert (job["result"]["objective"], job["warnings"]) == (pytest.approx(best), [])


def test_missing_legs_are_never_used_and_no_proof_is_false():
    rng, outcomes = random.Random(2), set()
    for _ in range(150):
        problem = sparse_tour(rng, rng.randint(1, 7), rng.choice([0.2, 0.5]))
        real = problem | {"matrix": filled(problem["matrix"], math.inf)}
        best, proven = optimum(real), result(problem)
        searched = result(problem, rng.choice(LOCAL), nodes=20_000)
        outcomes.add((proven["outcome"], searched["outcome"]))
        if best == math.inf:
            assert (proven["outcome"], proven["solution"], searched["solution"]) == ("infeasible", None, None)
        else:
            assert proven["objective"] == objective(real, proven["solution"]) == best
            assert searched["objective"] == objective(real, searched["solution"]) < math.inf
    assert outcomes == {("optimal", "feasible"), ("infeasible", "infeasible"), ("infeasible", "unknown")}


@pytest.mark.parametrize("algorithm", ["auto", "iterated_local_search"])
@pytest.mark.parametrize("both_ways", [True, False])
def test_a_tour_is_found_among_few_legs(algorithm, both_ways):
    rng = random.Random(3)
    matrix = [[None] * 200 for _ in range(200)]
    for a, b in sorted(legs_of(rng.sample(range(200), 200))) + [rng.sample(range(200), 2) for _ in range(600)]:
        matrix[a][b] = rng.randint(1, 99)
        matrix[b][a] = matrix[a][b] if both_ways else matrix[b][a]
    problem = {"type": "tsp", "matrix": matrix}
    found = result(problem, algorithm, nodes=300_000)
    assert found["objective"] == objective(problem, found["solution"])


def test_a_city_that_is_cut_off_is_named():
    job = solve({"type": "tsp", "matrix": [[1] * 39 + [None]] * 40})
    assert job["result"]["outcome"] == "infeasible" and "to city 39" in job["warnings"][0]


@pytest.mark.parametrize("huge", [9999, 10**6, 2**31 - 1, 123_456_789, 10**18, sys.maxsize, 10**30, 1e30])
def test_a_huge_number_is_a_missing_leg_or_a_warning(huge):
    rng, warned = random.Random(4), 0
    for _ in range(30):
        problem = sparse_tour(rng, rng.randint(4, 6), 0.4)
        sent = problem | {"matrix": filled(problem["matrix"], huge)}
        best = optimum(sent)
        as_file = {name: value for name, value in sent.items() if name != "matrix"} | {"tsplib": tsplib(sent["matrix"])}
        for job in exactly(sent), exactly(as_file):
            assert job["result"]["objective"] == job["result"]["bound"] == best
            assert ["write null" in warning for warning in job["warnings"]] == [True] * (best >= huge)
        assert exactly(sent, "tabu", target=best * 1.001)["stats"]["stop_reason"] == "target"
        warned += best >= huge
    assert 0 < warned < 30


def test_a_far_depot_is_no_missing_leg():
    points = [[0, 0], *([5_000 + x, y] for x in range(0, 30, 10) for y in (0, 10))]
    assert (
        solve({"type": "tsp", "matrix": [[round(math.dist(a, b)) for b in points] for a in points]})["warnings"] == []
    )


@pytest.mark.parametrize("kind", ["TSP", "ATSP"])
def test_fixed_edges_are_used(kind):
    rng = random.Random(5)
    for _ in range(40):
        size = rng.randint(2, 7)
        matrix = problems.square(rng, size, symmetric=kind == "TSP" or rng.random() < 0.3)
        fixed = set(rng.sample(sorted(legs_of(rng.sample(range(size), size))), rng.randint(1, size)))
        plain = {"type": "tsp", "matrix": matrix, "start": rng.randrange(size)}
        problem = {"type": "tsp", "tsplib": tsplib(matrix, kind, sorted(fixed)), "start": plain["start"]}

        def allowed(tour, fixed=fixed):
            return fixed <= legs_of(tour) | (legs_of(tour[::-1]) if kind == "TSP" else set())

        tours = [tour for tour in itertools.permutations(range(size)) if tour[0] == plain["start"] and allowed(tour)]
        for algorithm in "held_karp", rng.choice(LOCAL):
            found = result(problem, algorithm, nodes=20_000)
            assert allowed(found["solution"])
            assert found["objective"] == min(objective(plain, tour) for tour in tours)


@pytest.mark.parametrize("algorithm", LOCAL)
def test_every_search_keeps_fixed_edges_between_far_cities(algorithm):
    rng = random.Random(6)
    fixed = rng.sample(sorted(legs_of(rng.sample(range(500), 500))), 150)
    cities = "".join(f"{city + 1} {rng.randrange(999)} {rng.randrange(999)}\n" for city in range(500))
    text = f"DIMENSION: 500\nEDGE_WEIGHT_TYPE: EUC_2D\n{fixed_section(fixed)}NODE_COORD_SECTION\n{cities}"
    tour = result({"type": "tsp", "tsplib": text}, algorithm, nodes=500 if algorithm == LOCAL[0] else 200_000)[
        "solution"
    ]
    assert sorted(tour) == list(range(500)) and set(fixed) <= legs_of(tour) | legs_of(tour[::-1])


ONES = [[1] * 4] * 4


@pytest.mark.parametrize(
    ("problem", "initial", "hint"),
    [
        ({"type": "tsp", "matrix": [[0, None, 1], [1, 0, 1], [1, 1, 0]]}, [0, 1, 2], "no leg from 0 to 1"),
        ({"type": "tsp", "tsplib": tsplib(ONES, fixed=[(0, 2)])}, [0, 1, 2, 3], "is fixed"),
        ({"type": "quadratic_assignment", "flows": [[0, 1], [0, 0]], "distances": [[0, None], [1, 0]]}, [0, 1], "null"),
        ({"type": "knapsack", "values": [1, 1], "weights": [0.1 + 0.2, 0.7], "capacity": 1}, [0, 1], "1.00000000"),
    ],
)
def test_a_warm_start_must_keep_the_rules(problem, initial, hint):
    assert hint in refusal(problem, params={"initial": initial})[1]


@pytest.mark.parametrize(
    ("fixed", "closed", "hint"),
    [
        ([(0, 1), (0, 2), (0, 3)], True, "City 1 has 3"),
        ([(0, 1), (1, 2), (2, 0)], True, "loop"),
        ([(0, 4)], True, "not 5"),
        ([(1, 1)], True, "itself"),
        ([(0, 1)], False, "closed"),
    ],
)
def test_fixed_edges_that_cannot_be_used_are_refused(fixed, closed, hint):
    assert hint in refusal({"type": "tsp", "tsplib": tsplib(ONES, fixed=fixed), "closed": closed})[1]


@pytest.mark.parametrize("rest", ["EDGE_WEIGHT_SECTION\n7", "EOF\nFIXED_EDGES_SECTION\n1 2\n-1"])
def test_a_section_that_is_not_read_is_named(rest):
    text = f"DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 1\n{rest}"
    assert "_SECTION on line" in solve({"type": "tsp", "tsplib": text})["warnings"][0]


# Knapsacks


def best_value(values, weights, capacity):
    """Add up the numbers as they are written in JSON."""
    items = [(Fraction(str(value)), Fraction(str(weight))) for value, weight in zip(values, weights, strict=True)]
    subsets = itertools.chain.from_iterable(itertools.combinations(items, size) for size in range(len(items) + 1))
    return max(sum(v for v, _ in subset) for subset in subsets if sum(w for _, w in subset) <= Fraction(str(capacity)))


def test_a_knapsack_has_one_answer_in_every_unit():
    rng = random.Random(7)
    units = [float, lambda n: n * (10**18 + 1), lambda n: n * 7**40]
    units += [lambda n, power=power: float(f"{n}e{power}") for power in (-1, -9, -13, -60, 25)]
    for _ in range(25):
        problem = problems.knapsack(rng, rng.randrange(10))
        for value_unit, weight_unit in zip(rng.sample(units, len(units)), units, strict=True):
            sent = problem | {"values": [*map(value_unit, problem["values"])]}
            sent |= {"weights": [*map(weight_unit, problem["weights"])], "capacity": weight_unit(problem["capacity"])}
            found, best = exactly(sent)["result"], optimum(problem)
            assert (found["outcome"], found["objective"]) == ("optimal", value_unit(best))
            assert objective(problem, found["solution"]) == best


@pytest.mark.parametrize("algorithm", ["auto", "tabu"])
def test_short_decimals_fit_as_written_beside_long_ones(algorithm):
    rng, proofs = random.Random(8), 0
    for _ in range(60):
        weights = [rng.choice([0.1, 0.2, 0.7, 0.1 + 0.2, 1 / 3, 2 / 3, 1e-20, rng.random()]) for _ in range(6)]
        values, capacity = [rng.randint(1, 9) for _ in weights], rng.choice([0.3, 0.6, 1])
        problem = {"type": "knapsack", "values": values, "weights": weights, "capacity": capacity}
        found, best = result(problem, algorithm, nodes=3_000), best_value(values, weights, capacity)
        assert sum(Fraction(str(weights[item])) for item in found["solution"]) <= Fraction(str(capacity))
        assert found["objective"] <= best <= (found["bound"] or best)
        proofs += found["objective"] == best
    assert proofs > 50


def test_a_capacity_may_be_any_integer():
    problem = {"type": "knapsack", "values": [5, 4, 9], "weights": [3, 1, sys.maxsize + 5000], "capacity": sys.maxsize}
    assert result(problem)["solution"] == [0, 1]


# Assignments and sites


def test_no_flow_takes_a_missing_way():
    rng, unknown = random.Random(9), 0
    for _ in range(60):
        problem = problems.assignment(rng, rng.randint(1, 5))
        problem["flows"] = mapped(problem["flows"], lambda flow: abs(flow) * (rng.random() < 0.5))
        problem["distances"] = mapped(problem["distances"], lambda length: None if rng.random() < 0.25 else length)
        real = problem | {"distances": filled(problem["distances"], 10**12)}
        found = result(problem, rng.choice(LOCAL), nodes=20_000)
        if (best := optimum(real)) < 10**9:
            assert found["objective"] == objective(real, found["solution"]) == best
        else:
            assert (found["outcome"], found["solution"]) == ("unknown", None)
            unknown += 1
    assert 0 < unknown < 50


def test_assignments_and_sites_have_one_answer_in_every_form():
    rng = random.Random(10)
    for _ in range(10):
        rooms = problems.assignment(rng, 5)
        for change, scale in (int, 1), (float, 1), (lambda flow: flow * (10**10 + 1), 10**10 + 1):
            found = exactly(rooms | {"flows": mapped(rooms["flows"], change)})["result"]
            assert found["objective"] == optimum(rooms) * scale
        sites = problems.sites(rng, 6, 2) | {"weights": [1] * 6}
        for weights in None, [1] * 6, [1.0] * 6:
            assert result(sites | {"weights": weights}, nodes=2_000)["objective"] == pytest.approx(optimum(sites))


# Integers beyond 2^53


@pytest.mark.parametrize("large", [2**53 + 1, 10**18 + 1, 2**64 + 1, 10**30 + 1])
def test_integers_that_would_be_rounded_are_refused(large):
    near = [[0, large, large + 1], [large + 2, 0, large], [large, large + 3, 0]]
    coordinates = f"DIMENSION: 2\nEDGE_WEIGHT_TYPE: MAN_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 {large}"
    for problem, place in [
        ({"type": "knapsack", "values": [5, 4], "weights": [large, 1], "capacity": large}, ("weights", 0)),
        ({"type": "knapsack", "values": [1, large], "weights": [1, 1], "capacity": 2}, ("values", 1)),
        ({"type": "tsp", "matrix": near}, ("matrix",)),
        ({"type": "tsp", "tsplib": tsplib(near)}, ("tsplib",)),
        ({"type": "tsp", "tsplib": coordinates}, ("tsplib",)),
        ({"type": "tsp", "points": [[0, 0], [0, large]]}, ("points", 1, 1)),
        ({"type": "quadratic_assignment", "flows": [[large]], "distances": [[1]]}, ("flows", 0, 0)),
        ({"type": "facility_location", "points": [[0, 0]], "weights": [large], "facilities": 1}, ("weights", 0)),
    ]:
        with pytest.raises(Invalid, match=r"2\^53") as caught:
            exactly(problem)
        assert caught.value.findings[0][0] == ("problem", *place)


@pytest.mark.parametrize(
    "problem",
    [
        {"type": "knapsack", "values": [2**52 + 1, 2**52, 2], "weights": [1, 1, 1], "capacity": 3},
        {"type": "knapsack", "values": [1, 1, 1], "weights": [2**52 + 1, 2**52, 2], "capacity": 2**53 + 2},
        {"type": "tsp", "matrix": [[0, 2**52 + 1], [2**52, 0]]},
        {"type": "quadratic_assignment", "flows": [[2**27 + 1]], "distances": [[2**27 + 1]]},
    ],
)
def test_so_are_integers_whose_sums_would_be(problem):
    assert "2^53" in refusal(problem)[1]
