"""Data to fit, and the front of size against error that a search of it makes."""

import math
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.budget import Budget
from engine.optimisation.domains.formulas import expression
from engine.optimisation.domains.formulas.evolution import FITTING_ROWS, Evolution
from engine.optimisation.domains.formulas.expression import OPERATIONS, Expr, Operation, of
from engine.problem import Problem
from engine.result import Outcome, Result
from engine.rng import Random

ROUNDING = 1e-24  # A mean squared error below this share of the outputs' variance is taken for none.
SAMPLE_ROWS = 1_000  # On which it is decided how short the constants can be.
WRAP_UP_MS, WRAP_UP_MS_PER_ROW, WRAP_UP_SHARE = 80, 0.002, 0.25


class RegressionProblem(Problem):
    """The rows are shuffled once, so that the first few are a fair sample."""

    kind = "symbolic_regression"

    def __init__(
        self, inputs: Mapping[str, NDArray[np.float64]], outputs: NDArray[np.float64], functions: Collection[str]
    ) -> None:
        order = np.random.default_rng(0).permutation(len(outputs))
        self.names, self.functions = list(inputs), set(functions)
        self.inputs, self.outputs = np.array([column[order] for column in inputs.values()]), outputs[order]
        self.may_scale, self.may_shift = "*" in functions, "+" in functions or "-" in functions
        squares = ["square"] if "*" in functions or "**" in functions else []
        self.operations = sorted(map(OPERATIONS.index, {*functions, *squares}))
        self.exact_error = float(ROUNDING * outputs.var() + 1e-30 * outputs.mean() ** 2 + 1e-300)
        self.nbytes = self.inputs.nbytes + self.outputs.nbytes

    def error_of(self, expr: Expr, rows: int | None = None) -> float:
        columns = dict(zip(self.names, self.inputs[:, :rows], strict=True))
        return expression.mean_squared_error(expr, columns, self.outputs[:rows])

    def allows(self, expr: Expr) -> bool:
        return all(node.name in self.functions for node in expression.nodes(expr) if isinstance(node, Operation))

    def unanswered(self) -> Result:
        return Result(Outcome.UNKNOWN, {"solution": None, "objective": None, "front": []})


@dataclass
class Fit:
    """A formula as the search found it, and once it has been asked for, as it is shown."""

    expr: Expr
    error: float
    shown: dict[str, Any] | None = None


class FormulaFront:
    """The best formula of each length that any thread has found."""

    def __init__(self, problem: RegressionProblem, budget: Budget, target: float | None) -> None:
        self.problem, self.budget, self.target = problem, budget, target
        self.fits: dict[int, Fit] = {}
        self.lock = threading.Lock()
        self._keep(0, Fit(float(problem.outputs.mean()), float(problem.outputs.var())))

    def offer(self, genes: Sequence[tuple[int, int, float]], scale: float, offset: float, error: float) -> None:
        problem = self.problem
        expr = expression.from_genes(genes, problem.names, problem.functions)
        if problem.may_scale:
            expr = of("*", scale, expr)
        if problem.may_shift:
            expr = of("+", expr, offset) if "+" in problem.functions else of("-", expr, -offset)
        self._keep(len(genes), Fit(expr, problem.error_of(expr) if len(problem.outputs) > FITTING_ROWS else error))

    def _keep(self, length: int, fit: Fit) -> None:
        with self.lock:
            if fit.error < (self.fits[length].error if length in self.fits else math.inf):
                self.fits[length] = fit
        if self.target is not None and fit.error <= self.target and self._shown(fit)["objective"] <= self.target:
            self.budget.end_because("target")

    def _shown(self, fit: Fit) -> dict[str, Any]:
        """Tidy a formula, at the price of far less error than chance makes. Its error is then worked out afresh."""
        if fit.shown is None:
            problem, expr = self.problem, fit.expr
            slack = 1 + 0.1 / len(problem.outputs)
            limit = slack * problem.error_of(expr, SAMPLE_ROWS) + problem.exact_error

            def is_good_enough(candidate: Expr) -> bool:
                return problem.error_of(candidate, SAMPLE_ROWS) <= limit and problem.allows(candidate)

            def simpler(expr: Expr) -> Expr:
                return candidate if is_good_enough(candidate := expression.simplified(expr)) else expr

            expr = simpler(expression.with_short_constants(simpler(expr), is_good_enough))
            error = problem.error_of(expr)
            if error > 1.01 * slack * fit.error + 2 * problem.exact_error:  # The sample was misleading.
                expr, error = fit.expr, problem.error_of(fit.expr)
            fit.shown = {"solution": expression.spell(expr), "objective": error, "size": expression.size(expr)}
        return fit.shown

    def result(self) -> Result:
        """The front ends where more nodes gain no more than chance would, by Schwarz's information criterion."""
        with self.lock:
            fits = sorted(self.fits.items())
        rows, exact = len(self.problem.outputs), self.problem.exact_error
        errors = np.minimum.accumulate([fit.error for _, fit in fits])
        shown = [self._shown(fit) for (_, fit), least in zip(fits, errors, strict=True) if fit.error == least]
        front: list[dict[str, Any]] = []
        for entry in sorted(shown, key=lambda entry: (entry["size"], entry["objective"])):
            if entry["objective"] < (front[-1]["objective"] if front else math.inf):
                front.append(entry)
        scores = [rows * math.log(max(each["objective"], 2 * exact)) + each["size"] * math.log(rows) for each in front]
        last = scores.index(min(scores))
        if self.target is not None:
            last = next((at for at, each in enumerate(front) if at >= last and each["objective"] <= self.target), last)
        answer = {
            "solution": front[last]["solution"],
            "objective": front[last]["objective"],
            "front": front[: last + 1],
        }
        return Result(Outcome.FEASIBLE, answer)


def genetic_programming(
    problem: RegressionProblem, budget: Budget, rng: Random, max_size: int, target: float | None
) -> Result:
    front = FormulaFront(problem, budget, target)
    wrap_up_ms = min(WRAP_UP_MS + WRAP_UP_MS_PER_ROW * len(problem.outputs), WRAP_UP_SHARE * budget.max_ms)
    generators = [rng.split() for _ in range(budget.threads)]

    def work(share: Budget, thread: int) -> None:
        try:
            Evolution(problem, front, max_size, budget.max_ms - wrap_up_ms, share, generators[thread]).run()
        except MemoryError:
            if thread == 0:  # The others only help.
                share.end_because("memory")

    budget.watch(front.result)
    if np.ptp(problem.outputs) > 0:
        budget.in_threads(work)
    return front.result()
