"""Symbolic regression. Python's own `eval` judges each formula, and SciPy its constants."""

import ast
import math
import random

import numpy as np
import pytest
import scipy.optimize

from engine.optimisation.domains.formulas import expression
from engine.optimisation.domains.formulas.expression import of
from service.cli.readers import read_source
from service.cli.readers.source import FileOptions
from service.cli.readers.text import Unreadable
from tests.clients.test_command_line import deepen
from tests.support import refusal, result, solve

pytestmark = pytest.mark.usefixtures("patience")


def values(formula, inputs):
    rows = (dict(zip(inputs, row, strict=True)) for row in zip(*inputs.values(), strict=True))
    return np.array([eval(formula, vars(math) | row) for row in rows])


def data(formula, rows=61, low=0.5, high=3, noise=0, **fields):
    rng = np.random.default_rng(1)
    inputs = {name: rng.uniform(low, high, rows).tolist() for name in "xy"}
    outputs = values(formula, inputs) + rng.normal(0, noise, rows)
    return {"type": "symbolic_regression", "inputs": inputs, "outputs": outputs.tolist(), **fields}


def error(formula, problem):
    return np.mean((values(formula, problem["inputs"]) - problem["outputs"]) ** 2)


@pytest.mark.parametrize(
    ("formula", "functions"),
    [
        ("2.5 * x * y - 7", None),
        ("sin(1.3 * x)", ["*", "sin"]),
        ("cos(x + 0.7)", ["+", "cos"]),
        ("exp(0.4 * x) + y", ["+", "*", "exp"]),
        ("log(x + 2.25)", ["+", "log"]),
        ("sqrt(7.5 - x)", ["-", "sqrt"]),
        ("x ** 1.37", ["**"]),
        ("1.8 ** x", ["**"]),
        ("tanh(x / 1.7)", ["/", "tanh"]),
        ("abs(x - 1.1)", ["-", "abs"]),
        ("y / (x + 0.3)", ["+", "/"]),
    ],
)
def test_every_function_is_evaluated_and_has_its_constant_fitted(formula, functions):
    job = solve(data(formula, functions=functions), params={"target": 1e-22}, nodes=200_000)
    found = job["result"]["solution"]
    assert job["stats"]["stop_reason"] == "target" and len(found) <= len(formula) + 20
    assert error(found, data(formula, low=3, high=6)) < 1e-18
    used = {node.func.id for node in ast.walk(ast.parse(found)) if isinstance(node, ast.Call)}
    assert functions is None or used | set(found.split()) & {"+", "-", "*", "/", "**"} <= set(functions)


def test_an_exact_fit_ends_the_search_with_the_formula_as_one_would_write_it():
    job = solve(data("6.67 * x / (y * y)"), nodes=10**6)
    assert job["stats"]["stop_reason"] == "completed"
    assert job["result"]["solution"] in ("6.67 * x / (y * y)", "6.67 * x / y ** 2")


@pytest.mark.parametrize(("rows", "threads"), [(61, 1), (700, 2)])
def test_each_formula_of_the_front_has_the_error_that_it_reports(rows, threads):
    problem = data("3 * exp(-0.8 * x) + y", rows, low=-1, noise=0.05)
    found = result(problem, nodes=30_000, threads=threads)
    sizes, errors = ([fit[field] for fit in found["front"]] for field in ("size", "objective"))
    assert sizes == sorted(set(sizes)) and errors == sorted(set(errors), reverse=True)
    assert errors == pytest.approx([error(fit["solution"], problem) for fit in found["front"]], rel=1e-9)
    assert (found["solution"], found["objective"]) == (found["front"][-1]["solution"], errors[-1])

    x, y = map(np.array, problem["inputs"].values())
    fitted = scipy.optimize.least_squares(lambda p: p[0] * np.exp(p[1] * x) + y - problem["outputs"], [3, -0.8])
    assert found["objective"] <= 1.02 * np.mean(fitted.fun**2) and sizes[-1] <= 14  # The noise is not fitted.
    assert threads > 1 or found == result(problem, nodes=30_000)


def test_a_formula_is_an_expression_of_the_rules_language():
    problem = data("x / (1 + y * y) - sin(y)", noise=0.1)
    for fit in result(problem, nodes=5_000)["front"]:
        point = {name: column[0] for name, column in problem["inputs"].items()}
        variables = {name: {"kind": "real", "min": value, "max": value} for name, value in point.items()}
        model = {"type": "optimize", "variables": variables, "minimize": fit["solution"]}
        found = result(model, "generate_and_test", nodes=2)
        assert found["objective"] == pytest.approx(eval(fit["solution"], vars(math) | point))


def test_a_formula_has_a_value_even_on_the_rows_that_the_search_did_not_sample():
    problem = data("log(x)", rows=12_000)
    problem["inputs"]["x"][-1] = problem["inputs"]["y"][-1] = 0
    for fit in result(problem, nodes=2_000)["front"]:
        assert fit["objective"] == pytest.approx(error(fit["solution"], problem))


def test_outputs_that_never_change_are_a_constant():
    assert result(data("4.5"))["front"] == [{"solution": "4.5", "objective": 0, "size": 1}]


@pytest.mark.parametrize("seed", range(60))
def test_simplifying_and_spelling_keep_the_value(seed):
    rng = random.Random(seed)

    def draw(depth):
        if depth == 0 or rng.random() < 0.2:
            return rng.choice(["x", "x", "y", 1.0, -2.0, 0.5])
        name = rng.choice([*"+-*/+-*/", "sin", "**"])
        operands = {"sin": [draw(depth - 1)], "**": [draw(depth - 1), rng.choice([2.0, 1.0, -1.0])]}
        return of(name, *operands.get(name, [draw(depth - 1), draw(depth - 1)]))

    expr, inputs = draw(4), {"x": np.array([0.37, 1.9]), "y": np.array([-1.3, 0.81])}
    if (expected := expression.mean_squared_error(expr, inputs, np.ones(2))) < 1e12:
        for form in expr, expression.simplified(expr):
            assert np.mean((values(expression.spell(form), inputs) - 1) ** 2) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("fields", "pointer", "words"),
    [
        ({"inputs": {"x": [1, 2]}}, "/problem/inputs/x", "3 rows"),
        ({"inputs": {"x": [1, "2", 3]}}, "/problem/inputs/x/1", "number"),
        ({"inputs": {"top speed": [1, 2, 3]}}, "/problem/inputs/top speed", "cannot be a name"),
        ({"inputs": {}}, "/problem/inputs", "from 1 to 100"),
        ({"outputs": [1, None, 3]}, "/problem/outputs/1", "number"),
        ({"functions": ["+", "sine"]}, "/problem/functions/1", "'sin'"),
    ],
)
def test_bad_input_is_refused_with_its_place(fields, pointer, words):
    place, detail = refusal({"type": "symbolic_regression", "inputs": {"x": [1, 2, 3]}, "outputs": [2, 4, 6]} | fields)
    assert place == pointer and words in detail


def sheet(text, fit="cost", encoding="utf-8", **options):
    return read_source("data.csv", text.encode(encoding), FileOptions(fit=fit, **options), lambda _: None)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("\ufeffarea,cost\r\n1.5,1200\r\n2,3400.5\r\n\r\n", {}),
        ("Survey;\n\narea (m²);Cost\nm²;€\n1,5;1.200\n2;3.400,5\nTotal;4.600,5\n", {"encoding": "cp1252"}),
        ('id,site,area,cost\n7,Bern,1.5 m,"$1,200"\n9,Chur,2 m,"$3,400.50"\nSource: survey,,,\n', {}),
        ("\tarea\tcost\n0\t1.5\t1200\n1\t2\t3400.5\n", {"encoding": "utf-16"}),
        ("area,year,cost\n1.5,2001,1200\n2,n/a,3400.5\n", {"columns": ["area"], "fit": "3"}),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text, options):
    problem = sheet(text, **options).request["problem"]
    assert (problem["inputs"], problem["outputs"]) == ({"area": [1.5, 2]}, [1200, 3400.5])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("area,cost\n1,2\nn/a,4\n3,6\n", "Column 'area'. Line 3: the value 'n/a' is not a number."),
        ("area,cost\n1,2\n2,\n3,6\n", "Column 'cost'. Line 3: the cell is empty."),
        ("area,cost\n1,2\n2,4,5\n3,6\n", "Line 3 has more cells"),
        ("area,costs\n1,2\n2,4\n", "Did you mean 'costs'?"),
        ("site,cost\nBern,2\nChur,4\n", "no other column of numbers"),
    ],
)
def test_a_sheet_that_cannot_be_read_names_the_cell(text, words):
    with pytest.raises(Unreadable) as caught:
        sheet(text)
    assert words in caught.value.message


def test_the_command_line_fits_a_column(tmp_path):
    rows = "".join(f"{time},ball {time},{4.9 * time * time}\n" for time in range(1, 9))
    (tmp_path / "fall.csv").write_text("Time (s),Note,Height\n" + rows)
    run = deepen("solve", tmp_path / "fall.csv", "--local", "--fit", "height", "--nodes", 3_000, "--seed", 1)
    assert run.exit_code == 0 and ("4.9 * Time ** 2" in run.stdout or "4.9 * Time * Time" in run.stdout)
    assert "'Note'" in run.stderr
