"""Assignments, linear models and linear equalities, against SciPy."""

import math
import random

import numpy as np
import pytest
import scipy.optimize

from engine.errors import Fault
from schemas import local
from schemas.library import MemoryLibrary
from tests.optimisation.problems import LOCAL
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")


def model(variables, *conditions, **fields):
    return {"type": "optimize", "variables": variables, "subject_to": list(conditions), **fields}


def reals(**fields):
    return {"kind": "real", **fields}


@pytest.mark.parametrize("seed", range(60))
def test_assignments(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 14, 2) if seed % 2 else [rng.integers(1, 30)] * 2
    costs = rng.integers(-3, 9, shape) / rng.choice([1, 7])
    forbidden, maximize = rng.random(shape) < rng.choice([0, 0.3, 0.8]), seed % 3 == 0
    job = solve({"type": "assignment", "costs": np.where(forbidden, None, costs).tolist(), "maximize": maximize})
    costs[forbidden] = -np.inf if maximize else np.inf
    try:
        best = costs[scipy.optimize.linear_sum_assignment(costs, maximize)].sum()
    except ValueError:
        assert job["result"]["outcome"] == "infeasible" and job["warnings"]
        return
    pairs = [(row, column) for row, column in enumerate(job["result"]["solution"]) if column is not None]
    assert job["result"]["outcome"] == "optimal" and len({column for _, column in pairs}) == min(shape)
    assert job["result"]["objective"] == pytest.approx(best) == sum(costs[pair] for pair in pairs)


def test_a_huge_cost_does_not_round_off_the_small_ones():
    rng = np.random.default_rng(1)
    costs = rng.random((30, 30))
    costs[(rng.random((30, 30)) < 0.8) & ~np.eye(30, dtype=bool)] = 1e30
    best = costs[scipy.optimize.linear_sum_assignment(costs)].sum()
    assert result({"type": "assignment", "costs": costs.tolist()})["objective"] == pytest.approx(best, rel=1e-12)


def test_an_assignment_says_which_rows_compete_and_proves_nothing_when_cut_short():
    costs = [[1, None, None], [1, 2, 3], [5, None, None]]
    assert solve({"type": "assignment", "costs": costs})["warnings"] == [
        "These rows: 0, 2 can be paired only with these fewer columns: 0."
    ]
    assert result({"type": "assignment", "costs": [[1] * 9] * 9}, nodes=2)["outcome"] == "unknown"


@pytest.mark.parametrize("seed", range(40))
def test_random_programs(seed):
    rng = np.random.default_rng(seed)
    matrix, costs = rng.integers(-30, 50, (4, 6)) / 10, rng.integers(-9, 9, 6)
    limits, highest = rng.integers(-20, 90, 4) / 4, rng.choice([4, 7, math.inf], 3)
    whole = seed % 2
    problem = model(
        {
            "x": reals(min=[0, -2, 1], max=[None if side == math.inf else side for side in highest.tolist()]),
            "n": {"kind": "integer" if whole else "real", "min": -1, "max": "[2, 5, 9]", "size": 3},
        },
        "all(use(r) <= B[r] for r in range(2))",
        "not use(2) < B[2] and -use(3) / 2 == -B[3] / 2",
        constants={"A": matrix.tolist(), "B": limits.tolist(), "C": costs.tolist()},
        functions=[
            "def use(r):",
            "    total = 0.0",
            "    for j in range(6): total += A[r][j] * (x[j] if j < 3 else n[j - 3])",
            "    return total",
        ],
        maximize="5 - sum(c * v for c, v in zip(C, x)) - sum(C[3 + j] * n[j] for j in range(3))",
    )
    problem["variables"]["x"]["size"] = 3
    rows = scipy.optimize.LinearConstraint(matrix, [-np.inf, -np.inf, *limits[2:]], [*limits[:2], np.inf, limits[3]])
    bounds = [0, -2, 1, -1, -1, -1], [*highest, 2, 5, 9]
    best = scipy.optimize.milp(costs, constraints=rows, integrality=[0] * 3 + [whole] * 3, bounds=bounds)
    if best.status in (3, 4):
        with pytest.raises(Fault, match="unbounded"):
            solve(problem)
        return
    job = solve(problem)
    found = job["result"]
    assert (job["algorithm"], found["outcome"]) == ("linear_programming", "optimal" if best.success else "infeasible")
    if best.success:
        assert found["objective"] == found["bound"] == pytest.approx(5 - best.fun, abs=1e-4)
        activity = matrix @ [*found["solution"]["x"], *found["solution"]["n"]]
        assert (activity >= rows.lb - 1e-6).all() and (activity <= rows.ub + 1e-6).all()


@pytest.mark.parametrize(
    ("condition", "most"),
    [("0.1 * n <= 0.3", 3), ("0.1 * n < 0.3", 2), ("n / 3 < 2", 5), ("2 * n == 7", None), ("n <= 4.9999999", 4)],
)
def test_conditions_on_integers_hold_exactly(condition, most):
    assert result(model({"n": {"min": 0, "max": 99}}, condition, maximize="n"))["objective"] == most


def test_a_large_multiplier_does_not_let_a_closed_site_serve():
    variables = {"x": reals(min=0), "used": {"kind": "boolean"}}
    found = result(model(variables, "x <= 1e8 * used", "x >= 1", minimize="x + 1000 * used"))
    assert (found["outcome"], found["objective"]) == ("optimal", 1001)


def test_an_unbounded_objective_names_its_variables():
    problem = model(
        {"x": reals(min=0, size=[2, 2])}, "x[0][1] <= x[1][0]", "x[0][0] + x[1][1] <= 1", maximize="x[0][1]"
    )
    with pytest.raises(Fault, match=r"unbounded: .* along x\[0\]\[1\], x\[1\]\[0\]\."):
        solve(problem)
    assert "seems unbounded" in solve(model({"x": reals()}, maximize="x * x"), nodes=5_000)["warnings"][0]


def knapsacks():
    rng = np.random.default_rng(1)
    weights = rng.integers(1, 1000, (10, 80))
    constants = {"W": weights.tolist(), "V": (weights.sum(axis=0) // 10 + rng.integers(1, 500, 80)).tolist()}
    fits = "all(sum(w * b for w, b in zip(row, x)) <= sum(row) // 2 for row in W)"
    goal = "sum(v * b for v, b in zip(V, x))"
    return model({"x": {"kind": "boolean", "size": 80}}, fits, maximize=goal, constants=constants)


def test_branch_and_cut_keeps_to_budgets_targets_and_stops():
    job = solve(knapsacks(), nodes=1)
    found = job["result"]
    assert (job["stats"]["stop_reason"], found["outcome"]) == ("nodes", "feasible")
    assert found["objective"] < found["bound"] < 1.02 * found["objective"]
    early = solve(knapsacks(), params={"initial": found["solution"], "target": 1})
    assert (early["stats"]["stop_reason"], early["result"]["objective"]) == ("target", found["objective"])

    stop = bytearray(1)
    request = {"problem": knapsacks(), "budget": {"time_ms": 60_000}}
    job = local.solve(request, stop_flag=stop, publish=lambda job: stop.__setitem__(0, 1))
    assert (job["stats"]["stop_reason"], job["result"]["outcome"]) == ("stopped", "feasible")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"minimize": "x + x * n"}, "`minimize`: Line 1, column 5"),
        ({"minimize": "x", "subject_to": ["x >= 0", "n < x"]}, "Write <= instead"),
        ({"minimize": "x if n else 0"}, "choice"),
        ({"minimize": "sum(x for i in range(900) for j in range(900))"}, "too large to unroll"),
    ],
)
def test_a_model_that_is_not_linear_is_told_where(fields, words, monkeypatch):
    monkeypatch.setattr("engine.optimisation.linear.extraction.MOST_STEPS", 5_000)
    problem = model({"x": reals(min=0, max=1), "n": {"min": 0, "max": 1}}) | fields
    pointer, detail = refusal(problem, "linear_programming")
    assert pointer == "/algorithm" and words in detail
    job = solve(problem, nodes=1)
    assert job["algorithm"] == "simulated_annealing" and bool(job["warnings"]) == ("unroll" in words)


@pytest.mark.parametrize("algorithm", ["auto", "newton", *LOCAL])
def test_every_search_keeps_to_the_equalities_of_a_transport_problem(algorithm):
    rng = random.Random(1)
    supply, demand, costs = [7, 5, 8], [2, 6, 9, 3], [[rng.randint(1, 30) for _ in range(4)] for _ in range(3)]
    problem = model(
        {"x": reals(min=0, size=[3, 4])},
        "all(sum(row) == s for row, s in zip(x, S))",
        "all(sum(row[j] for row in x) == D[j] for j in range(4))",
        constants={"S": supply, "D": demand, "C": costs},
        minimize="sum(C[i][j] * x[i][j] + x[i][j] ** 2 for i in range(3) for j in range(4))",
    )
    matrix = np.vstack([np.kron(np.eye(3), np.ones(4)), np.tile(np.eye(4), 3)])
    rows = scipy.optimize.LinearConstraint(matrix[1:], (supply + demand)[1:], (supply + demand)[1:])
    best = scipy.optimize.minimize(
        lambda x: np.ravel(costs) @ x + x @ x, np.ones(12), constraints=rows, bounds=[(0, None)] * 12
    )
    found = result(problem, algorithm, nodes=8_000)
    x = np.ravel(found["solution"]["x"])
    assert x.min() >= 0 and matrix @ x == pytest.approx(supply + demand, abs=1e-9)
    allowed = {"auto": 1e-7, "newton": 1e-4, "generate_and_test": 0.1}.get(algorithm, 1e-2)
    assert found["objective"] == pytest.approx(best.fun, rel=allowed)


def test_a_chain_of_balances():
    """The payments that are least in square fall by the rate of interest."""
    loan = model(
        {"owed": reals(size=61), "paid": reals(min=0, size=60)},
        "owed[0] == 100000 and owed[60] == 0",
        "all(owed[m + 1] == 1.01 * owed[m] - paid[m] for m in range(60))",
        minimize="sum(p * p for p in paid)",
    )
    discounts = 1.01 ** -np.arange(1, 61)
    paid = result(loan, nodes=3_000)["solution"]["paid"]
    assert paid == pytest.approx(100_000 * discounts / (discounts @ discounts), rel=1e-3)


def test_integers_decide_what_the_reals_must_add_up_to():
    variables = {"x": reals(min=0, max=2, size=3), "n": {"min": 0, "max": 20}}
    problem = model(variables, "sum(x) == n", "x[0] == x[1]", minimize="(n - 9) ** 2 + x[2] ** 2")
    found = result(problem, nodes=20_000)["solution"]
    assert found["n"] == 6 and found["x"] == pytest.approx([2, 2, 2])


def test_names_and_replaced_constants():
    problem = model(
        {"size": {"of": "SIZE", "size": [1, 2]}},
        "sum(size[0]) <= MOST",
        names={"SIZE": ["small", "medium", "large"]},
        constants={"HALF": 1, "MOST": "2 * HALF + 1"},
        maximize="2 * size[0][0] + size[0][1]",
    )
    library = MemoryLibrary()
    library.problems["sizes"] = problem
    stored = {"ref": "sizes"}
    assert result(stored, library=library)["solution"] == {"size": [["large", "medium"]]}
    start = {"initial": {"size": [["small", 1]]}}
    changed = result(stored | {"constants": {"HALF": 0}}, params=start, library=library)
    assert changed["solution"] == {"size": [["medium", "small"]]}
    pointer, detail = refusal(stored | {"constants": {"HALFF": 0}}, library=library)
    assert pointer == "/problem/constants/HALFF" and "'HALF'" in detail


@pytest.mark.parametrize(
    ("problem", "pointer", "words"),
    [
        ({"type": "assignment", "costs": [[1, 2], [3]]}, "/problem/costs/1", "list of 2"),
        ({"type": "assignment", "costs": [[]]}, "/problem/costs", "at least one"),
        ({"type": "assignment", "costs": [[1, 10**18], [3, 4]]}, "/problem/costs/0/1", "null for a pair"),
        (model({"x": {"min": [0, 1], "max": 5, "size": 3}}, minimize=0), "/problem/variables/x/min", "list of 3"),
        (model({"x": {"min": 2, "max": [5, 1], "size": 2}}, minimize=0), "/problem/variables/x/max/1", "at least min"),
        (model({"x": {"min": 0}}, minimize=0), "/problem/variables/x/max", "needs a min and a max"),
        (model({"x": reals(size=[200, 200])}, minimize=0), "/problem/variables/x", "16,384"),
        (model({"x": {"kind": "permutation", "size": [2, 2]}}, minimize=0), "/problem/variables/x/size", "one dim"),
    ],
)
def test_bad_input_is_refused_with_its_place(problem, pointer, words):
    place, detail = refusal(problem)
    assert place == pointer and words in detail
