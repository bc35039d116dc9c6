import itertools
import random

import pytest

from tests.optimisation import problems
from tests.optimisation.problems import objective, optimum
from tests.support import refusal, result, solve


def knapsack(values, weights, capacity):
    return {"type": "knapsack", "values": values, "weights": weights, "capacity": capacity}


def test_proofs_match_the_textbook_table():
    rng = random.Random(1)
    for seed in range(300):
        problem = problems.knapsack(rng, rng.randrange(30))
        found = result(problem, seed=seed)
        assert found["outcome"] == "optimal"
        assert found["objective"] == found["bound"] == objective(problem, found["solution"]) == optimum(problem)


def test_fractions_match_brute_force():
    rng = random.Random(2)
    for _ in range(40):
        weights = [rng.random() for _ in range(9)]
        problem = knapsack([weight + rng.random() / 9 for weight in weights], weights, 4 * rng.random())
        subsets = itertools.chain.from_iterable(itertools.combinations(range(9), size) for size in range(10))
        fitting = [items for items in subsets if sum(weights[item] for item in items) <= problem["capacity"]]
        found = result(problem)
        assert found["outcome"] == "optimal"
        assert objective(problem, found["solution"]) == pytest.approx(max(objective(problem, each) for each in fitting))


def test_decimals_add_up_as_written():
    problem = knapsack([0.1, 0.2, 0.25], [0.1, 0.2, 0.3], 0.3)
    assert result(problem) == {"outcome": "optimal", "solution": [0, 1], "objective": 0.3, "bound": 0.3}
    assert solve(problem, "tabu", {"target": 0.3})["stats"]["stop_reason"] == "target"


def test_even_weights_and_an_odd_capacity_are_proven_at_once():
    weights = [2 * random.Random(item).randrange(1, 10**4) for item in range(2_000)]
    found = result(knapsack(weights, weights, 1_000_001), nodes=10**6)
    assert (found["outcome"], found["objective"]) == ("optimal", 1_000_000)


@pytest.mark.parametrize("limit", [{"nodes": 1}, {"nodes": 3_000}, {"memory_mb": 1}])
def test_a_search_cut_short_gives_a_true_bound(limit):
    rng = random.Random(3)
    weights = [rng.randint(1, 10**5) for _ in range(200)]
    problem = knapsack(weights, [weight + 10**4 for weight in weights], sum(weights) // 2)
    job, best = solve(problem, **limit), result(problem, time_ms=60_000)
    found = job["result"]
    assert (found["outcome"], best["outcome"]) == ("feasible", "optimal")
    assert job["stats"]["stop_reason"] in next(iter(limit))
    assert objective(problem, found["solution"]) == found["objective"] <= best["objective"] <= found["bound"]


def test_weights_too_small_to_divide_by_are_refused():
    """Their ratios all overflowed, so the items stayed unsorted and the first alone was called optimal."""
    weights = [3e-250, 2e-250, 2e-250]
    problem = {"type": "knapsack", "values": [1e99, 9e99, 8e99], "weights": weights, "capacity": 4.1e-250}
    assert refusal(problem)[0] == "/problem/weights/0"
