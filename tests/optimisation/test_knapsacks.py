import itertools
import random

import numpy as np
import pytest

from engine.budget import Budget
from engine.limits import Limits
from engine.optimisation.domains.knapsack.counting_bound import counting_bound
from tests.optimisation import problems
from tests.optimisation.problems import objective, optimum
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")


def knapsack(values, weights, capacity):
    return {"type": "knapsack", "values": values, "weights": weights, "capacity": capacity}


def test_proofs_match_the_textbook_table():
    rng = random.Random(1)
    for seed in range(300):
        problem = problems.knapsack(rng, rng.randrange(30))
        found = result(problem, seed=seed)
        assert found["outcome"] == "optimal"
        assert found["objective"] == found["bound"] == objective(problem, found["solution"]) == optimum(problem)


def correlated(rng, size, widest, bonus):
    """Each value is its weight plus `bonus`: Pisinger's strongly correlated items or, below 0, their inverse."""
    weights = [rng.randint(1, widest) - min(0, bonus) for _ in range(size)]
    return knapsack([weight + bonus for weight in weights], weights, rng.randint(max(weights), sum(weights)))


def test_counting_the_items_gives_a_true_and_often_exact_bound():
    rng, exact = random.Random(4), 0
    for _ in range(200):
        problem = correlated(rng, rng.randint(2, 14), 30, rng.choice([-9, -3, 0, 3, 9]))
        problem["values"][0] += rng.randrange(3)
        values, weights = (np.array(problem[name], float) for name in ("values", "weights"))
        bound = counting_bound(values, weights, problem["capacity"], rng.randrange(len(values)), Budget(Limits(60_000)))
        assert bound >= optimum(problem)
        exact += int(bound) == optimum(problem)
    assert exact > 40


@pytest.mark.parametrize("bonus", [-100, 100])
@pytest.mark.parametrize("seed", range(3))
def test_correlated_items_are_proven_without_trying_every_weight(seed, bonus):
    """The value of k items is their weight plus k bonuses, so the best k that fit cannot be worth more than this."""
    problem = correlated(random.Random(seed), 5_000, 1_000, bonus)
    capacity, rising = problem["capacity"], sorted(problem["weights"])
    totals = zip(itertools.accumulate(rising), itertools.accumulate(reversed(rising)), strict=True)
    most = max(min(heavy, capacity) + k * bonus for k, (light, heavy) in enumerate(totals, 1) if light <= capacity)
    found = result(problem, nodes=10**7)
    assert (found["outcome"], found["objective"]) == ("optimal", most)
    assert objective(problem, found["solution"]) == most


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


@pytest.mark.parametrize(
    ("limit", "reason"), [({"nodes": 1}, "nodes"), ({"nodes": 3_000}, "nodes"), ({"memory_mb": 1}, "memory")]
)
def test_a_search_cut_short_gives_a_true_bound(limit, reason):
    rng = random.Random(3)
    weights = [rng.randint(1, 10**5) for _ in range(200)]
    problem = knapsack(weights, [weight + 10**4 for weight in weights], sum(weights) // 2)
    job, best = solve(problem, **limit), result(problem)
    found = job["result"]
    assert (found["outcome"], best["outcome"]) == ("feasible", "optimal")
    assert job["stats"]["stop_reason"] == reason
    assert objective(problem, found["solution"]) == found["objective"] <= best["objective"] <= found["bound"]


def test_weights_too_small_to_divide_by_are_refused():
    """Their ratios all overflowed, so the items stayed unsorted and the first alone was called optimal."""
    weights = [3e-250, 2e-250, 2e-250]
    problem = {"type": "knapsack", "values": [1e99, 9e99, 8e99], "weights": weights, "capacity": 4.1e-250}
    assert refusal(problem)[0] == "/problem/weights/0"
