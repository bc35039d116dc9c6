"""Objectives described in the rules language. Python's own `eval` is the independent judge."""

import functools
import itertools
import math
import operator

import pytest

from engine.errors import Fault
from schemas.refusals import errors_of
from tests.optimisation.problems import LOCAL
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")

SMOOTH = ["gradient_descent", "newton"]


def real(lowest, highest, **more):
    return {"kind": "real", "min": lowest, "max": highest, **more}


def described(variables, **fields):
    return {"type": "optimize", "variables": variables, **fields}


def evaluate(text, solution):
    """From Python 3.12, `sum` makes up for rounding. The rules language adds from the left."""
    return eval(text, vars(math) | {"sum": lambda terms: functools.reduce(operator.add, terms, 0)} | solution)


@pytest.mark.parametrize("algorithm", ["auto", *LOCAL])
def test_mixed_variables_match_brute_force(algorithm):
    variables = {
        "n": {"min": -9, "max": 9},
        "on": {"kind": "boolean", "size": 2},
        "order": {"kind": "permutation", "size": 3},
        "fixed": {"min": 4, "max": 4},
    }
    goal = "n * (order[0] - on[0]) + 3 * on[1] * order[2] - fixed"
    conditions = ["n % 4 != 1", "sum(on) == 1 or order[1] > 1", "not -2 < n - order[0] * 4 < 2"]
    spaces = range(-9, 10), itertools.product([0, 1], repeat=2), itertools.permutations(range(3)), [4]
    solutions = [dict(zip(variables, values, strict=True)) for values in itertools.product(*spaces)]
    best = max(evaluate(goal, each) for each in solutions if all(evaluate(text, each) for text in conditions))

    found = result(described(variables, maximize=goal, subject_to=conditions), algorithm, nodes=20_000)
    assert found["objective"] == evaluate(goal, found["solution"]) == best
    assert all(evaluate(text, found["solution"]) for text in conditions)


@pytest.mark.parametrize("algorithm", LOCAL[1:])
def test_queens(algorithm):
    clashes = "sum(abs(q[i] - q[j]) == j - i for i in range(10) for j in range(i + 1, 10))"
    problem = described({"q": {"kind": "permutation", "size": 10}}, minimize=clashes)
    solution = result(problem, algorithm, {"target": 0}, nodes=10**7)["solution"]
    assert sorted(solution["q"]) == list(range(10)) and evaluate(clashes, solution) == 0


@pytest.mark.parametrize(
    "condition",
    [
        "all(x[i] == 700 + i for i in range(6))",
        "not any(x[i] < 990 for i in range(6))",
        "x[0] in (17, 18) and 5 < x[1] < x[2] < 9 and (x[3] == 1 or x[3] == 999)",
        "(x[0] == 5 if x[1] > 500 else x[0] == 900) and not (x[2] > 0 or x[3] != 44)",
    ],
)
def test_violations_lead_to_needles_that_luck_would_not_find(condition):
    problem = described({"x": {"min": 0, "max": 999, "size": 6}}, minimize=0, subject_to=[condition])
    assert evaluate(condition, result(problem, "hill_climbing", {"target": 0}, nodes=50_000)["solution"])


@pytest.mark.parametrize("algorithm", ["auto", *SMOOTH, *LOCAL[1:]])
@pytest.mark.parametrize(
    ("goal", "condition", "best"),
    [
        ("x[0] + x[1] + x[2]", "sum(v * v for v in x) <= 1", -math.sqrt(3)),
        ("x[0] ** 2 + 2 * x[1] ** 2 + 3 * x[2] ** 2", "x[0] + x[1] + x[2] == 1", 6 / 11),
        ("sum(v * log(v) for v in x)", "all(v > 0 for v in x)", -3 / math.e),
    ],
)
def test_real_conditions_hold_exactly(algorithm, goal, condition, best):
    problem = described({"x": real(-2, 2, size=3)}, minimize=goal, subject_to=[condition])
    found = result(problem, algorithm, nodes=50_000)
    assert evaluate(condition, found["solution"]) and found["objective"] == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("algorithm", LOCAL)
def test_impossible_conditions_give_no_solution(algorithm):
    problem = described({"x": {"min": 0, "max": 9}}, minimize="x", subject_to=["x > 9"])
    found = result(problem, algorithm, {"initial": {"x": 3}}, nodes=2_000)
    assert found == {"outcome": "unknown", "solution": None, "objective": None, "bound": None}


@pytest.mark.parametrize(
    "goal",
    [
        "x * y - x / y + 3",
        "x ** y + 2 ** x + y ** 3",
        "sqrt(x * y) + exp(-x) * log(y)",
        "sin(x * y) + cos(x) * tanh(y)",
        "abs(x - 2 * y) + max(x, y) * min(x, 2) + (5 * x) % y + x // 0.3",
        "(x if x > y else y * y) + sum(x ** k / k for k in range(1, 2000)) + x",
        "twice(x * y) + twice(3)",
    ],
)
def test_the_first_step_follows_the_true_gradient(goal):
    start, functions = (
        {"x": 0.7, "y": 1.3},
        "def twice(v):\n    total = 0.0\n    for k in range(2): total += v\n    return total",
    )
    problem = described({"x": real(0.6, 0.8), "y": real(1.2, 1.4)}, minimize=goal, functions=functions)
    moved = result(problem, "gradient_descent", {"initial": start}, depth=1)["solution"]

    def slope(name):
        ends = [evaluate(goal, start | {name: start[name] + h, "twice": lambda v: 2 * v}) for h in (1e-6, -1e-6)]
        return (ends[0] - ends[1]) / 2e-6

    heading = math.atan2(start["y"] - moved["y"], start["x"] - moved["x"])
    assert heading == pytest.approx(math.atan2(slope("y"), slope("x")), abs=1e-6)


def test_newton_solves_a_quadratic_in_one_step():
    problem = described({"x": real(-9, 9), "y": real(-9, 9)}, minimize="(x - 1) ** 2 + 1000 * (x + y - 3) ** 2")
    found = result(problem, "newton", {"initial": {"x": -5, "y": 7}}, depth=1)
    assert found["solution"] == pytest.approx({"x": 1, "y": 2}, abs=1e-3)


@pytest.mark.parametrize(("algorithm", "params"), [*((name, {}) for name in SMOOTH), (SMOOTH[0], {"empirical": True})])
def test_valleys_bounds_and_restarts(algorithm, params):
    valley = "sum(100 * (x[i + 1] - x[i] ** 2) ** 2 + (1 - x[i]) ** 2 for i in range(5))"
    found = result(described({"x": real(-5, 5, size=6)}, minimize=valley), algorithm, params, nodes=100_000)
    assert found["solution"]["x"] == pytest.approx([1] * 6, abs=1e-3)

    cornered = described({"x": real(0, 9), "y": real(0, 1), "z": real(2, 2)}, maximize="sqrt(y) * z - (x - y) ** 2")
    found = result(cornered, algorithm, params | {"initial": {"x": 0, "y": 0, "z": 2}}, nodes=2_000)
    assert found["solution"] == pytest.approx({"x": 1, "y": 1, "z": 2}, abs=1e-5)

    ripples = described({"x": real(-5, 5, size=2)}, minimize="sum(v * v + 10 - 10 * cos(2 * pi * v) for v in x)")
    assert result(ripples, algorithm, params, nodes=100_000)["objective"] == pytest.approx(0, abs=1e-8)


def test_auto_follows_gradients_only_where_they_guide():
    def chosen(goal, size=2):
        return solve(described({"x": real(0, 1, size=size)}, minimize=goal), nodes=1)["algorithm"]

    assert chosen("sum(x[i] ** 2 for i in range(2) if i > 0)") == "newton"
    assert chosen("sum(v * v for v in x)", size=500) == "gradient_descent"
    assert chosen("floor(9 * x[0])") == chosen("x[0] > x[1]") == "simulated_annealing"


def test_a_gradient_too_large_to_compile_is_known_before_the_job_starts(monkeypatch):
    """Such a job was once accepted, and then failed."""
    monkeypatch.setattr("engine.rules.llvm.unit.MOST_INSTRUCTIONS", 10_000)
    problem = described({"x": real(1, 2)}, minimize=" + ".join(["x ** 1", *["-" * 80 + "x"] * 39]))
    job = solve(problem, params={"initial": {"x": 1}}, nodes=1)
    assert (job["algorithm"], job["result"]["objective"]) == ("simulated_annealing", 40)
    pointer, detail = refusal(problem, "newton")
    assert pointer == "/algorithm" and "too much to compile" in detail


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"minimize": "(4, 3, 2, 1, 0)[x]"}, "minimize"),
        ({"minimize": "-x", "subject_to": ["x < 9", "(1, 1, 1, 1, 1)[x]"]}, "subject_to/1"),
    ],
)
def test_a_fault_names_its_field_and_solution(fields, pointer, threads):
    with pytest.raises(Fault) as caught:
        solve(described({"x": {"min": 0, "max": 5}}, **fields), threads=threads)
    assert errors_of(caught.value)[0]["pointer"] == f"/problem/{pointer}"
    assert caught.value.reproduction == {"solution": {"x": 5}}


@pytest.mark.parametrize("algorithm", ["auto", *SMOOTH, *LOCAL[1:]])
@pytest.mark.parametrize(
    ("variable", "goal", "start", "best"),
    [
        (real(0, 1), "-7 * log(x) - 3 * log(1 - x)", 0, -7 * math.log(0.7) - 3 * math.log(0.3)),
        (real(-1e5, 1e5), "exp(x) + exp(2 - x)", 1e5, 2 * math.e),
        (real(-9, 9), "sqrt(x - 8) + x / 8", 0, 1),
        (real(-2, 2, size=24), "sum(v - log(v) for v in x)", None, 24),
    ],
)
def test_a_point_without_a_value_is_no_solution(algorithm, variable, goal, start, best):
    params = {} if start is None else {"initial": {"x": start}}
    job = solve(described({"x": variable}, minimize=goal), algorithm, params, nodes=40_000)
    assert job["result"]["objective"] == evaluate(goal, job["result"]["solution"]) == pytest.approx(best, rel=2e-2)
    (warning,) = job["warnings"]
    assert "`minimize` has no value" in warning and (start is None or f'{{"x": {float(start)}}}' in warning)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("algorithm", ["auto", *LOCAL])
def test_a_job_fails_only_if_no_point_has_a_value(algorithm, threads):
    variables = {"x": {"min": 0, "max": 5}}
    job = solve(described(variables, minimize="9 // (x - 3)"), algorithm, nodes=2_000, threads=threads)
    assert job["result"]["solution"] == {"x": 2} and '{"x": 3}' in job["warnings"][0]
    with pytest.raises(Fault, match="domain of log. No point"):
        solve(described(variables, minimize="log(-x)"), algorithm, nodes=500, threads=threads)


def test_an_earlier_condition_shields_a_fault():
    problem = described({"x": {"min": 0, "max": 5}}, minimize="9 // (x - 3)", subject_to=["x != 3", "1 / (x - 3) < 9"])
    assert result(problem, nodes=2_000)["solution"] == {"x": 2}


@pytest.mark.parametrize("algorithm", ["simulated_annealing", "genetic", "newton"])
def test_a_slow_objective_is_cut_short_without_a_wrong_answer(algorithm):
    goal = "sum(sin(x + i) for i in range(900000))"
    job = solve(described({"x": real(0, 1)}, minimize=goal), algorithm, time_ms=1)
    assert (job["stats"]["stop_reason"], job["result"]["outcome"]) == ("time", "unknown")


def test_a_long_sum_may_be_sought_among_many_options():
    """It was once compiled again for each of them."""
    condition = f"{' + '.join(['x'] * 200)} in {tuple(range(1400, 1600))}"
    problem = described({"x": {"min": 0, "max": 99}}, minimize="x", subject_to=[condition])
    assert result(problem, nodes=2000)["solution"] == {"x": 7}
