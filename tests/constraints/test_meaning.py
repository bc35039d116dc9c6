"""Random models, each solved by every complete method and by Python's own `eval` over every assignment."""

import itertools
import math
import random

import pytest

from engine.errors import Invalid
from tests.support import result

pytestmark = pytest.mark.usefixtures("patience")

CONSTANTS = {"T": [5, -2, 2, 0], "M": [[1, 0, 3], [2, 2, -1]], "R": [0.5, 1.25, -2.0]}
SETTINGS = [
    ("backtracking", {}),
    ("backtracking", {"propagation": "none", "ordering": "given"}),
    ("backtracking", {"propagation": "forward_checking", "ordering": "fewest_values"}),
    ("generate_and_test", {}),
    ("portfolio", {}),
    ("cp_sat", {}),
    ("hybrid", {}),
]


class Strict(list):
    """An array of the rules language: a negative index is a fault."""

    def __getitem__(self, index):
        if index < 0:
            raise IndexError
        item = super().__getitem__(index)
        return Strict(item) if isinstance(item, list) else item


def all_different(*given):
    items = list(given[0]) if len(given) == 1 else given
    return len(set(items)) == len(items)


def cumulative(starts, durations, uses, capacity):
    tasks = list(zip(starts, durations, uses, strict=True))
    if min([capacity, *durations, *uses]) < 0:
        return False
    return all(sum(use for s, d, use in tasks if s <= time < s + d) <= capacity for time, _, _ in tasks)


def circuit(successors):
    orders = ((0, *rest, 0) for rest in itertools.permutations(range(1, len(successors))))
    return any(all(successors[a] == b for a, b in itertools.pairwise(order)) for order in orders)


NAMES = {name: Strict(value) for name, value in CONSTANTS.items()}
NAMES |= {"all_different": all_different, "sqrt": math.sqrt, "floor": math.floor, "ceil": math.ceil}
NAMES |= {"cumulative": cumulative, "circuit": circuit}
NAMES["no_overlap"] = lambda starts, durations: cumulative(starts, durations, [1] * len(starts), 1)
NUMBERS = [
    *["({n} + {n})", "({n} - {n})", "({n} + {n} - {n})", "(3 * {n})", "({n} * {n})", "(-{n})", "abs({n})"] * 2,
    *[
        "({n} // {n})",
        "({n} % {n})",
        "({n} // 3)",
        "({n} % -3)",
        "({n} ** 2)",
        "({n} & {n})",
        "({n} ^ {n})",
        "({n} >> 1)",
    ],
    *["min({n}, {n})", "max({n}, {n}, {n})", "({n} if {t} else {n})", "({n} or {n})", "({n} and {n})", "{t}"],
    *["T[{n}]", "M[{n}][{n}]", "M[1][{n}]", "a[{n}]", "sum(a)", "sum(v * {n} for v in a if {t})", "sum(M[{n}])"],
    *[
        "max(v for v in a if v != {n})",
        "min((v for v in a if {t}), default={n})",
        "round({r})",
        "floor({r})",
        "int({r})",
    ],
]
REALS = ["({n} / {n})", "({n} * 0.5)", "R[{n}]", "sqrt({n})", "({r} + {n})", "({r} * {r})", "abs({r})", "({r} % 1.5)"]
TRUTHS = [
    *["({n} < {n})", "({n} <= {n})", "({n} == {n})", "({n} != {n})", "({n} >= {n})"] * 2,
    *["({n} < {n} <= {n})", "({t} and {t})", "({t} or {t})", "(not {t})", "({n} in (1, {n}))", "({r} <= {r})"],
    *["all_different({n}, {n}, {n})", "all_different(a)", "all_different(a[i] + i for i in range(2))", "({r} > {n})"],
    *["all_different(v for v in a if v != {n})", "any(v > {n} for v in a)", "all({t} for v in a if v != {n})"],
    *["(x != y + 1)", "(abs(x - a[0]) != 2)", "all_different(x, y, a[1] - 1)"],
]


def expression(rng, kind, depth):
    if depth <= 0 or (kind == "n" and rng.random() < 0.25):
        leaf = rng.choice(["x", "y", "a[0]", "a[1]", "x", "y", str(rng.randint(0, 4))])
        return {"n": leaf, "r": f"({leaf} / 4)", "t": f"({leaf} > {rng.randint(-1, 2)})"}[kind]
    first, *rest = rng.choice({"n": NUMBERS, "r": REALS, "t": TRUTHS}[kind]).split("{")
    return first + "".join(expression(rng, part[0], depth - 1) + part[2:] for part in rest)


def random_model(rng):
    low = rng.randint(-5, 1)
    variables = {
        "x": {"min": low, "max": low + rng.randint(0, 7)},
        "y": {"values": rng.sample([-3, -1, 0, 1, 2, 5, 70], 4)},
        "a": {"min": rng.randint(-1, 0), "max": rng.randint(1, 3), "size": 2},
    }
    constraints = [expression(rng, "t", rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
    return {"type": "constraints", "constants": CONSTANTS, "variables": variables, "constraints": constraints}


def assignments(model):
    def allowed(name):
        variable = model["variables"][name]
        return variable.get("values") or range(variable["min"], variable["max"] + 1)

    for x, y, a, b in itertools.product(allowed("x"), allowed("y"), allowed("a"), allowed("a")):
        yield {"x": x, "y": y, "a": [a, b]}


def value(code, solution):
    try:
        return eval(code, NAMES | solution | {"a": Strict(solution["a"])})
    except (ArithmeticError, IndexError, ValueError):
        return None


def brute_force(model, indexes=None):
    texts = model["constraints"] if indexes is None else [model["constraints"][index] for index in indexes]
    codes = [compile(text, "", "eval") for text in texts]
    return [solution for solution in assignments(model) if all(value(code, solution) for code in codes)]


def results(model, params):
    for algorithm, settings in SETTINGS:
        try:
            yield algorithm, result(model, algorithm, params | settings)
        except Invalid as error:
            assert algorithm in ("cp_sat", "hybrid") and "needs" in str(error), model


def key(solution):
    return solution["x"], solution["y"], *solution["a"]


@pytest.mark.parametrize("seed", range(40))
def test_every_solution_and_no_other(seed):
    model = random_model(random.Random(seed))
    expected = brute_force(model)
    for algorithm, found in results(model, {"solutions": 1000}):
        assert sorted(map(key, found["solutions"])) == sorted(map(key, expected)), (algorithm, model)
        assert found["complete"] and found["outcome"] == ("feasible" if expected else "infeasible")
        if not expected:
            conflict = found["conflict"]
            assert not brute_force(model, conflict), (algorithm, model)
            assert all(brute_force(model, set(conflict) - {index}) for index in conflict), (algorithm, model)


@pytest.mark.parametrize("seed", range(40))
def test_the_best_solutions(seed):
    rng = random.Random(-seed)
    aim, text = rng.choice(["minimize", "maximize"]), expression(rng, rng.choice("nnr"), rng.randint(1, 3))
    model = random_model(rng) | {aim: text}
    del model["constraints"][1:]
    code = compile(text, "", "eval")
    scores = [score + 0 for solution in brute_force(model) if (score := value(code, solution)) is not None]
    scores.sort(reverse=aim == "maximize")
    wanted = rng.choice([None, 3])
    for algorithm, found in results(model, {"solutions": wanted}):
        assert found["outcome"] == ("optimal" if scores else "infeasible"), (algorithm, model)
        if scores:
            assert found["objective"] == value(code, found["solution"]) == pytest.approx(scores[0]), (algorithm, model)
        if wanted:
            assert found["objectives"] == pytest.approx(scores[:wanted]), (algorithm, model)
            assert found["complete"] == (len(scores) <= wanted), (algorithm, model)


GLOBALS = [
    "no_overlap([x, y, a[0], a[1] + 1], [{c}, {c}, {c}, {c}])",
    "no_overlap([v + x for v in a if v != y], [2 for v in a if v != y])",
    "no_overlap([x, {n}, a[1]], [{c}, {n}, 1])",
    "cumulative([x, y, a[0], a[1]], [{c}, {c}, {c}, {c}], [{c}, {c}, 1, 2], {c} + 1)",
    "cumulative([x, 1, a[0]], [3, {n}, 2], [{n}, 1, {c}], {n})",
    "circuit([x % 4, y, a[0], a[1]])",
    "circuit([a[0] + 1, {n}, x])",
    "circuit([x])",
]


@pytest.mark.parametrize("seed", range(64))
def test_global_constraints_alone_and_inside_conditions(seed):
    rng = random.Random(seed)
    text = GLOBALS[seed % len(GLOBALS)]
    while "{" in text:
        text = text.replace("{c}", str(rng.randint(0, 3)), 1).replace("{n}", expression(rng, "n", rng.randint(0, 1)), 1)
    model = random_model(rng) | {"constraints": [rng.choice(["{}", "{}", "not {}", "{} == (x > 0)"]).format(text)]}
    model["variables"]["x"] = {"min": rng.randint(-1, 0), "max": 3}
    code = compile(model["constraints"][0], "", "eval")
    expected = sorted(key(solution) for solution in assignments(model) if value(code, solution))
    for algorithm, found in results(model, {"solutions": 1000}):
        assert sorted(map(key, found["solutions"])) == expected, (algorithm, model)


@pytest.mark.parametrize("seed", range(20))
def test_soft_constraints_cost_their_weight_for_each_case_that_fails(seed):
    rng = random.Random(seed)
    model, weights = random_model(rng), [rng.choice([1, 3, 0.1]) for _ in range(2)]
    cases = [f"{expression(rng, 't', 1)} == (v > 0)" for _ in weights]
    sign, sense = rng.choice([(1, "minimize"), (-1, "maximize")])

    def counts(solution):
        truths = [[value(case, solution | {"v": v}) for v in solution["a"]] for case in cases]
        return None if None in truths[0] + truths[1] else [each.count(False) for each in truths]

    def cost(solution):
        return sign * solution["x"] + sum(w * n for w, n in zip(weights, counts(solution), strict=True))

    costs = [cost(solution) for solution in assignments(model) if counts(solution)]
    soft = [{"that": f"all({case} for v in a)", "weight": w} for case, w in zip(cases, weights, strict=True)]
    soft[0]["name"] = "first"
    for algorithm, found in results(model | {"constraints": soft, sense: "x"}, {}):
        assert sign * found["objective"] == pytest.approx(min(costs)) == cost(found["solution"]), (algorithm, soft)
        expected = zip(["first", 1], counts(found["solution"]), weights, strict=True)
        assert found["broken"] == [{"name": name, "count": n, "cost": n * w} for name, n, w in expected if n]
        assert len(found["broken_cases"]) == sum(counts(found["solution"]))


@pytest.mark.parametrize("seed", range(150))
def test_reasoning_on_bounds_loses_no_solution(seed):
    """Three more variables, decided last, put each condition beyond being tried value by value."""
    model = random_model(random.Random(1000 + seed))
    expected = brute_force(model)
    model["variables"]["z"] = {"min": 0, "max": 1, "size": 3}
    model["constraints"] = [*(f"4 * {text} + sum(z) >= 4" for text in model["constraints"]), "sum(z) == 1"]
    found = result(model, "backtracking", {"solutions": 5000, "ordering": "given"})
    assert sorted(map(key, found["solutions"])) == sorted(map(key, expected * 3)), model


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x * 2**62 > 0", [1]),
        ("x * 2**62 < 0", [-2, -1]),
        ("2**62 + x + 2**62 < 0", []),
        ("(2**62 + x) + (2**62 - 2) > 0", [-3, -2, -1, 0, 1]),
        ("x << 62 != 5", [-2, -1, 0, 1]),
        ("2 ** x >= 1", [0, 1, 2, 3]),
        ("2**60 + x == 2**60 + 1", [1]),
        ("(2**60 + x) % 7 == 3", [2]),
        ("0 * (1 // x) == 0", [-3, -2, -1, 1, 2, 3]),
        ("x == 0 or 6 // x == -3", [-2, 0]),
        ("log(x) < 1", [1, 2]),
        ("exp(400 * x) > 0.5", [0, 1]),
        ("0.1 * x <= 0.3", [-3, -2, -1, 0, 1, 2, 3]),
    ],
)
@pytest.mark.parametrize("algorithm", ["backtracking", "generate_and_test", "cp_sat"])
def test_overflow_and_other_faults_are_no_solution(algorithm, text, expected):
    model = {"type": "constraints", "variables": {"x": {"min": -3, "max": 3}}, "constraints": [text]}
    assert sorted(solution["x"] for solution in result(model, algorithm, {"solutions": 9})["solutions"]) == expected


@pytest.mark.parametrize("large", [2**20, 2**31, 10**14])
def test_a_table_of_large_values_keeps_all_its_rows(large):
    """CP-SAT once lost rows with values beyond 32 bits, and its list was called complete."""
    variables = {"x": {"values": [0]}, "y": {"values": [3, large, large + 1, large + 2]}}
    variables["a"] = {"min": 0, "max": 1, "size": 2}
    model = {"type": "constraints", "variables": variables, "constraints": ["any(v > a[0] & y for v in a)"]}
    found = result(model, "cp_sat", {"solutions": 99})
    assert sorted(map(key, found["solutions"])) == sorted(map(key, brute_force(model)))
