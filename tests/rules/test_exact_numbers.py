"""Decimals and very large integers in described problems. Python's `Fraction` is the independent judge."""

import itertools
import math
import random
import re
from fractions import Fraction

import pytest

from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")

COMPLETE = ["backtracking", "generate_and_test", "portfolio", "cp_sat", "hybrid"]
PRICES = [1.1, 2.2, 0.07, 3.3]
VARIABLES = {"x": {"min": -2, "max": 3}, "y": {"min": 0, "max": 3}}
POINTS = [{"x": x, "y": y} for x, y in itertools.product(range(-2, 4), range(4))]
LEAVES = ["0.1 * x", "x / 10", "0.7 * y", "P[y]", "1.1", "0.3", "(0.1 + 0.2)", "x", "y / 3"]
FORMS = [
    *["({} + {})", "({} - {})", "({} * {})"] * 2,
    *["abs({})", "(-{})", "min({}, {})", "({} if x > y else {})", "({}) ** 2", "({} / 0.3)", "({} % 0.3)"],
    *["({} // 0.1)", "floor(10 * {})", "ceil(10 * {})", "round(5 * {})", "int(10 * {})"],
    *["sum(p * {} for p in P if p > 0.1 * y)", "max(p - {} for p in P if p != 1.1 * y)"],
]
QUOTIENTS = ["({} / ({}))", "(1 / x + {})", "({}) ** -1"]


def expression(rng, depth, forms):
    if not depth:
        return rng.choice(LEAVES)
    form = rng.choice(forms)
    return form.format(*(expression(rng, rng.randrange(depth), forms) for _ in range(form.count("{}"))))


def exactly(text, point):
    names = {"F": Fraction, "P": [Fraction(str(price)) for price in PRICES], "floor": math.floor, "ceil": math.ceil}
    text = re.sub(r"\d+(\.\d+)?", r"F('\g<0>')", text).replace("P[y]", "P[int(y)]")
    try:
        return Fraction(eval(text, names | {name: Fraction(value) for name, value in point.items()}))
    except ZeroDivisionError:
        return None


def equation(seed, forms):
    """Return an equation that some point meets exactly, and all the points that do."""
    rng = random.Random(seed)
    while True:
        text = expression(rng, 2, forms)
        if (value := exactly(text, rng.choice(POINTS))) is not None:
            points = [point for point in POINTS if exactly(text, point) == value]
            return text, f"{text} == {value.numerator} / {value.denominator}", points


def constraints(*texts, **fields):
    return {"type": "constraints", "constants": {"P": PRICES}, "variables": VARIABLES, "constraints": texts, **fields}


@pytest.mark.parametrize("seed", range(60))
def test_constraints_agree_with_fractions(seed):
    text, holds, expected = equation(seed, FORMS + QUOTIENTS)
    for algorithm in COMPLETE[seed % 2 :: 2]:
        job = solve(constraints(holds), algorithm, {"solutions": 99})
        assert sorted(job["result"]["solutions"], key=POINTS.index) == expected, (algorithm, holds)
        assert not job["warnings"]
    best = max(value for point in POINTS if (value := exactly(text, point)) is not None)
    assert result(constraints(maximize=text), "backtracking")["objective"] == float(best), text


@pytest.mark.parametrize("seed", range(20))
def test_conditions_and_goals_agree_with_fractions(seed):
    _, holds, expected = equation(seed, FORMS)
    rank = "4 * x + y"
    problem = {"type": "optimize", "constants": {"P": PRICES}, "variables": VARIABLES, "subject_to": [holds]}
    assert result(problem | {"maximize": rank}, "generate_and_test", nodes=500)["solution"] == expected[-1], holds

    step = {"name": "step", "when": f"{rank} < 15", "do": "x, y = x + (y == 3), (y + 1) % 4"}
    rules = {"constants": {"P": PRICES}, "state": POINTS[0], "actions": [step], "goal": holds}
    assert result({"type": "puzzle", "rules": rules})["path"][-1] == expected[0], holds


@pytest.mark.parametrize(
    ("constants", "text"),
    [
        ({}, "1.1 * n[0] + 2.2 * n[1] + 3 * n[2] == 3.3"),
        ({}, "11 * n[0] + 22 * n[1] + 30 * n[2] == 33"),
        ({}, "(11 * n[0] + 22 * n[1] + 30 * n[2]) / 10 in (1.1 + 2.2, 9)"),
        ({}, ["sum((1.1, 2.2, 3)[i] * n[i]", "    for i in range(3)) == 33e-1"]),
        ({"P": [1.1, 2.2, 3.0], "T": 3.3}, "T <= sum(P[i] * n[i] for i in range(3)) <= T"),
        ({"P": [[0, 1.1], [0, 2.2], [0, 3]]}, "sum(P[i][n[i]] for i in range(3)) - 3.3 == 0"),
        ({"P": [1 / 3, 2 / 3, 2.0]}, "sum(P[i] for i in range(3) if n[i]) == 1"),
    ],
)
def test_each_way_of_writing_a_problem_gives_the_same_answer(constants, text):
    problem = {"constants": constants, "variables": {"n": {"min": 0, "max": 1, "size": 3}}}
    for algorithm in [*COMPLETE, "min_conflicts"]:
        assert result(problem | {"type": "constraints", "constraints": [text]}, algorithm)["solution"]["n"] == [1, 1, 0]
    found = result(problem | {"type": "optimize", "minimize": 0, "subject_to": [text]}, nodes=500)
    assert found["solution"]["n"] == [1, 1, 0]
    actions = [{"name": "take", "params": {"i": "range(3)"}, "do": "n[i] = 1"}]
    rules = {"constants": constants, "state": {"n": [0, 0, 0]}, "actions": actions, "goal": text}
    assert result({"type": "puzzle", "rules": rules})["path"][-1]["n"] == [1, 1, 0]


def test_decimals_stay_exact_through_functions_and_locals():
    functions = [
        "def part(p, k): return p * k",
        "def total():",
        "  t = 0",
        "  for p in P: t += part(p, x)",
        "  return t",
    ]
    problem = {"type": "optimize", "constants": {"P": [0.1, 0.2]}, "variables": {"x": VARIABLES["x"]}}
    problem |= {"functions": functions, "maximize": "x", "subject_to": ["total() <= 0.6"]}
    assert result(problem, nodes=500)["solution"] == {"x": 2}


@pytest.mark.parametrize("algorithm", COMPLETE)
def test_an_objective_with_decimals_is_exact_and_meets_its_target(algorithm):
    found = result(constraints("x == 1", "y > 0", minimize="1.1 * x + 2.2 * y"), algorithm)
    assert (found["outcome"], found["objective"], found["bound"]) == ("optimal", 3.3, 3.3)
    job = solve(constraints(minimize="0.1 * y + 0.2"), algorithm, {"target": 0.3, "initial": {"x": 0, "y": 1}})
    assert job["stats"]["stop_reason"] == "target"


def test_floating_point_is_never_used_in_silence():
    wide = {"type": "constraints", "variables": {"x": {"min": 0, "max": 10**12}}}
    job = solve(wide | {"constraints": ["0.123456789012 * x > 1", "x < 10"]})
    assert job["result"]["solution"] == {"x": 9} and "Constraint 0 is worked out in floating" in job["warnings"][0]
    job = solve(constraints("y == 2", "sqrt(y) ** 2 == 2"))
    assert job["result"]["outcome"] == "infeasible" and "Constraint 1 is worked out in floating" in job["warnings"][0]


def puzzle(*costs, steps=3):
    actions = [{"name": f"a{index}", "do": "n += 1", "cost": cost} for index, cost in enumerate(costs)]
    return {"type": "puzzle", "rules": {"state": {"n": 0}, "actions": actions, "goal": f"n == {steps}"}}


def test_costs_add_up_exactly_or_prove_nothing():
    found = result(puzzle(0.1, "0.2 + n / 10"))
    assert (found["outcome"], found["cost"]) == ("optimal", 0.3)
    job = solve(puzzle("2**52 + 1", "2**52 + 1 - n"))
    assert job["result"]["outcome"] == "feasible" and any("rounded" in warning for warning in job["warnings"])
    assert refusal(puzzle(1, 2**53 + 1))[0] == "/problem/rules/actions/1/cost"


LARGE = [10**18 + 3, 10**18 + 1, 10**18 + 4, 10**18 + 2]


@pytest.mark.parametrize("aim", ["minimize", "maximize"])
@pytest.mark.parametrize("text", ["W[y]", "W[y] + x", "sum(W[i] * (y != i) for i in range(4)) - x", "10**18 + x * y"])
def test_objectives_beyond_a_floats_integers_are_exact(aim, text):
    best = (min if aim == "minimize" else max)(eval(text, {"W": LARGE} | point) for point in POINTS)
    problem = {"constants": {"W": LARGE}, "variables": VARIABLES, aim: text}
    for algorithm in ["auto", "generate_and_test", "portfolio"]:
        found = result(problem | {"type": "constraints"}, algorithm)
        assert (found["outcome"], found["objective"]) == ("optimal", best), algorithm
    found = result(problem | {"type": "optimize"}, nodes=2_000)
    assert found["objective"] == eval(text, {"W": LARGE} | found["solution"]) == best


def test_a_large_integer_is_not_rounded_to_meet_a_float():
    problem = {"constants": {"W": LARGE}, "variables": VARIABLES, "minimize": "y"}
    assert result(problem | {"type": "constraints", "constraints": ["W[y] - 4 >= 1e18"]})["solution"]["y"] == 2
    assert result(problem | {"type": "optimize", "subject_to": ["W[y] - 4 >= 1e18"]}, nodes=500)["solution"]["y"] == 2
    assert refusal(constraints("x", constants={"W": [0.5, 2**53 + 1]}))[0] == "/problem/constants/W/1"
    assert "would be rounded" in refusal(constraints("x < (0.5, 2**53 + 1)[y]"))[1]


def test_passing_64_bits_is_never_silent():
    assert refusal(constraints("x < 10**19")) == (
        "/problem/constraints/0",
        "Line 1, column 5: 10 ** 19 is too large: integers have 64 bits.",
    )
    job = solve(constraints(maximize="y * 2**62"))
    assert job["result"]["objective"] == 2**62 and "may pass 64 bits" in job["warnings"][0]


def test_a_constant_may_be_a_decimal_worked_out_from_others():
    model = {
        "constants": {"NET": 1.1, "GROSS": "NET + 2.2", "SHARES": "[GROSS / n for n in range(1, 4)]"},
        "variables": {"x": {"min": 0, "max": 99}},
    }
    condition = "x * SHARES[2] == 10 * GROSS"
    assert result(model | {"type": "constraints", "constraints": [condition]})["solution"] == {"x": 30}
    assert result(model | {"type": "optimize", "minimize": "x", "subject_to": [condition]})["solution"] == {"x": 30}
    steps = {"state": {"x": 0}, "actions": [{"name": "up", "do": "x += 1", "cost": "SHARES[2]"}], "goal": "x == 3"}
    assert result({"type": "puzzle", "rules": steps | {"constants": model["constants"]}})["cost"] == 3.3
