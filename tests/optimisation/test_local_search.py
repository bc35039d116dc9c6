"""What every local search promises, on every type of problem."""

import itertools
import random

import pytest

from schemas import local
from tests.optimisation import problems
from tests.optimisation.problems import LOCAL, objective, optimum
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")


def small_problems():
    rng = random.Random(1)
    shapes = itertools.product([1, 2, 3, 4, 6], ["points", "symmetric", "asymmetric"], ["closed", "open", "fixed"])
    yield from (problems.tour(rng, *shape) for shape in shapes)
    yield from (problems.knapsack(rng, size) for size in (0, 1, 2, 8, 9))
    yield from (problems.assignment(rng, size) for size in (1, 2, 3))
    yield from (problems.assignment(rng, 6, symmetric) for symmetric in itertools.product([True, False], repeat=2))


def larger_problems():
    rng = random.Random(2)
    return {
        "points": problems.tour(rng, 60, "points", "closed"),
        "open": problems.tour(rng, 60, "points", "open"),
        "asymmetric": problems.tour(rng, 40, "asymmetric", "fixed"),
        "knapsack": problems.knapsack(rng, 60),
        "assignment": problems.assignment(rng, 14),
        "sites": problems.sites(rng, 40, 5),
    }


SMALL = [(problem, optimum(problem)) for problem in small_problems()]
LARGER = larger_problems()
every_method = pytest.mark.parametrize("algorithm", LOCAL)
every_type = pytest.mark.parametrize("problem", LARGER.values(), ids=LARGER)


def cost(problem, value):
    return -value if problem["type"] == "knapsack" else value


@every_method
def test_small_problems_match_brute_force(algorithm):
    for problem, best in SMALL:
        found = result(problem, algorithm, nodes=40_000)
        assert found["objective"] == pytest.approx(objective(problem, found["solution"])) == pytest.approx(best)
        assert (found["outcome"], found["bound"]) == ("feasible", None)


@pytest.mark.parametrize("algorithm", ["auto", *LOCAL[1:], "gradient_descent", "newton"])
def test_sites_match_the_best_grouping(algorithm):
    problem = problems.sites(random.Random(3), 7, 3)
    found = result(problem, algorithm, nodes=30_000)
    assert found["objective"] == pytest.approx(objective(problem, found["solution"])) == pytest.approx(optimum(problem))


@every_method
@every_type
def test_a_seed_repeats_and_the_history_ends_at_the_objective(algorithm, problem):
    for limit, reason in ({"nodes": 1}, "nodes"), ({"nodes": 20_000}, "nodes"), ({"depth": 25}, "depth"):
        job = solve(problem, algorithm, **limit)
        found, stats = job["result"], job["stats"]
        assert found == result(problem, algorithm, **limit)
        assert (stats["stop_reason"], stats[reason]) == (reason, limit[reason])
        assert found["objective"] == pytest.approx(objective(problem, found["solution"]))
        times, objectives = zip(*stats["history"], strict=True)
        costs = [cost(problem, value) for value in objectives]
        assert list(times) == sorted(times) and costs == sorted(costs, reverse=True)
        assert objectives[-1] == found["objective"]


@every_method
@every_type
def test_warm_starts_and_targets(algorithm, problem):
    good = result(problem, nodes=50_000)
    warm = result(problem, algorithm, {"initial": good["solution"]}, seed=5, nodes=300)
    assert cost(problem, warm["objective"]) <= cost(problem, good["objective"])

    target = result(problem, algorithm, nodes=5_000)["objective"]
    job = solve(problem, algorithm, {"target": target}, nodes=10**8)
    assert job["stats"]["stop_reason"] == "target"
    assert cost(problem, job["result"]["objective"]) <= cost(problem, target)


@pytest.mark.parametrize(
    ("algorithm", "params"),
    [
        *((algorithm, {}) for algorithm in LOCAL[1:]),
        ("local_beam", {"stochastic": True, "width": 3}),
        ("genetic", {"population": 6, "mutation_rate": 1}),
        ("tabu", {"tenure": 9}),
        ("simulated_annealing", {"initial_temperature": 0.1, "final_temperature": 0.001}),
    ],
)
def test_methods_come_near_the_best_tour(algorithm, params):
    problem = LARGER["points"]
    assert (
        result(problem, algorithm, params, nodes=500_000)["objective"]
        < 1.04 * result(problem, nodes=50_000)["objective"]
    )


def test_plain_hill_climbing_ends_where_no_swap_helps():
    problem = LARGER["assignment"]
    job = solve(problem, "hill_climbing", {"restarts": 0})
    assert (job["stats"]["stop_reason"], job["stats"]["restarts"]) == ("completed", 0)
    for a, b in itertools.combinations(range(14), 2):
        swapped = list(job["result"]["solution"])
        swapped[a], swapped[b] = swapped[b], swapped[a]
        assert objective(problem, swapped) >= job["result"]["objective"]
    assert solve(problem, "hill_climbing", {"restarts": 3})["stats"]["restarts"] == 3


def test_sideways_moves_cross_a_plateau():
    problem = {"type": "optimize", "variables": {"x": {"kind": "boolean", "size": 5}}, "maximize": "x[0] and x[1]"}
    params = {"restarts": 0, "initial": {"x": [0] * 5}}
    assert result(problem, "hill_climbing", params | {"sideways": 0})["objective"] == 0
    assert result(problem, "hill_climbing", params)["objective"] == 1


def test_a_long_history_is_thinned():
    variables = {"x": {"kind": "real", "min": -1, "max": 1, "size": 40}}
    problem = {"type": "optimize", "variables": variables, "minimize": "sum(v * v for v in x)"}
    job = solve(problem, "hill_climbing", nodes=100_000)
    assert job["stats"]["depth"] > 1_000 and 100 <= len(job["stats"]["history"]) <= 200
    assert job["stats"]["history"][0][1] > 1 and job["stats"]["history"][-1][1] == job["result"]["objective"]


@every_method
def test_threads_share_the_budget_and_the_best(algorithm):
    problem = LARGER["points"]
    job = solve(problem, algorithm, nodes=50_000, threads=2)
    assert 49_000 <= job["stats"]["nodes"] <= 50_000
    assert job["result"]["objective"] == pytest.approx(objective(problem, job["result"]["solution"]))


@every_method
def test_the_best_so_far_is_published_and_a_stop_is_heeded(algorithm):
    problem, flag, seen = LARGER["points"], bytearray(1), []

    def publish(job):
        seen.append(job["result"])
        flag[0] = 1

    request = {"problem": problem, "algorithm": algorithm, "budget": {"time_ms": 60_000}}
    job = local.solve(request, stop_flag=flag, publish=publish)
    assert job["stats"]["stop_reason"] == "stopped"
    assert job["result"]["objective"] <= seen[0]["objective"] == pytest.approx(objective(problem, seen[0]["solution"]))


@pytest.mark.parametrize(
    ("algorithm", "params"), [("genetic", {"population": 10**5}), ("local_beam", {"width": 10**4})]
)
def test_a_population_that_does_not_fit_ends_with_the_first_solution(algorithm, params):
    job = solve(LARGER["points"], algorithm, params, memory_mb=1)
    assert (job["stats"]["stop_reason"], job["result"]["outcome"]) == ("memory", "feasible")


def test_auto_follows_the_parameters_sent():
    assert solve(LARGER["points"], params={"tenure": 5}, nodes=10)["algorithm"] == "tabu"
    assert refusal(LARGER["points"], params={"tenur": 5})[0] == "/params/tenur"
