"""Formulas recovered from their values, beside Operon at equal time.

A formula counts as recovered if it also predicts values well outside the range that it was fitted on.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.report import Row, solve

SECONDS, ROWS = 2, 200
FITTED, BEYOND = (1, 2.5), (2.5, 4)
TOLERANCES = {0: 1e-6, 0.01: 1e-2}  # From the noise, as a share of the outputs' deviation, to the allowed 1 - R².
FUNCTIONS = {name: getattr(np, name) for name in ("sin", "cos", "exp", "log", "sqrt")}
# From Nguyen's suite and the Feynman lectures.
FORMULAS = [
    "x**4 + x**3 + x**2 + x",
    "sin(x * x) * cos(x) - 1",
    "log(x + 1) + log(x * x + 1)",
    "2 * sin(x) * cos(y)",
    "6.67 * x * y / (z * z)",
    "x / sqrt(1 - y * y / (9 * z * z))",
    "sin(x) + sin(y * y)",
    "exp(-((x / y) ** 2) / 2) / (2.5066 * y)",
    "(x + y) / (1 + x * y / (z * z))",
    "1 / (1 / x + z / y)",
    "x * y / (exp(x / z) - 1)",
    "sqrt(x * x + y * y - 2 * x * y * cos(z))",
]


def values(formula: str, points: Any) -> Any:
    with np.errstate(all="ignore"):
        return eval(formula, FUNCTIONS | dict(zip("xyz", points, strict=True)))


def ours(points: Any, outputs: Any, fresh: Any) -> Any:
    inputs = dict(zip("xyz", points.tolist(), strict=True))
    problem = {"type": "symbolic_regression", "inputs": inputs, "outputs": outputs.tolist()}
    return values(solve(problem, time_ms=1000 * SECONDS)["result"]["solution"], fresh)


def operon(points: Any, outputs: Any, fresh: Any) -> Any:
    """NSGA-II on error and length with least squares, in the manner of its entry in SRBench."""
    from pyoperon.sklearn import SymbolicRegressor

    regressor = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,pow,square,sqrt,exp,log,sin,cos,constant,variable",
        objectives=["r2", "length"],
        optimizer_iterations=5,
        population_size=500,
        max_length=30,
        generations=10**6,
        max_evaluations=10**9,
        max_time=SECONDS,
        epsilon=1e-9,
        model_selection_criterion="bayesian_information_criterion",
        random_state=1,
    )
    with warnings.catch_warnings(action="ignore"):
        return regressor.fit(np.asfortranarray(points.T), outputs).predict(np.asfortranarray(fresh.T))


def recovered(method: Any, noise: float) -> Iterator[bool]:
    for index, formula in enumerate(FORMULAS):
        rng = np.random.default_rng(index)
        points, fresh = rng.uniform(*FITTED, (3, ROWS)), rng.uniform(*BEYOND, (3, ROWS))
        outputs, truth = values(formula, points), values(formula, fresh)
        predicted = method(points, outputs + rng.normal(0, noise * outputs.std(), ROWS), fresh)
        yield bool(np.mean((predicted - truth) ** 2) <= TOLERANCES[noise] * truth.var())


def run(data: Path | None) -> Iterator[Row]:
    for noise in TOLERANCES:
        mine, theirs = sum(recovered(ours, noise)), sum(recovered(operon, noise))
        measure = (
            f"{len(FORMULAS)} formulas from {ROWS} rows in {SECONDS} s, {f'{noise:.0%} noise' if noise else 'no noise'}"
        )
        yield Row(
            measure, f"{mine} recovered", f"Operon {theirs}", mine / theirs if theirs else None, "more", mine > theirs
        )
