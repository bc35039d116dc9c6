"""Evaluates a formula a column at a time, and fits its constants by least squares.

The outer scale and offset have a closed form: Keijzer (2003), "Improving Symbolic Regression with Interval Arithmetic
and Linear Scaling". The others take steps of Levenberg and Marquardt's method: Kommenda, Burlacu, Kronberger and
Affenzeller (2020), "Parameter Identification for Symbolic Regression Using Nonlinear Least Squares".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, sqrt
    from engine.optimisation.domains.formulas.columns import (
        ADD,
        CONSTANT,
        COS,
        DIVIDE,
        EXP,
        INPUT,
        LOG,
        MULTIPLY,
        POWER,
        SIN,
        SQRT,
        SQUARE,
        SUBTRACT,
        TANH,
        arity,
        inner_product,
        operate,
        rescale,
    )

    Formula: Any
    MOST_NODES: cython.int
    MOST_CONSTANTS: cython.int
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, sqrt
    from cython.cimports.engine.optimisation.domains.formulas.columns import (
        ADD,
        CONSTANT,
        COS,
        DIVIDE,
        EXP,
        INPUT,
        LOG,
        MULTIPLY,
        POWER,
        SIN,
        SQRT,
        SQUARE,
        SUBTRACT,
        TANH,
        arity,
        inner_product,
        operate,
        rescale,
    )

FIRST_DAMPING = cython.declare(cython.const[cython.double], 1e-4)
DAMPINGS_TRIED = cython.declare(cython.const[cython.int], 3)
FLAT = cython.declare(cython.const[cython.double], 1e-16)  # A tree that varies less than this is only rounding error.
ROWS_BETWEEN_CHECKS = cython.declare(cython.const[cython.int], 1_000)


@cython.final
@cython.cclass
class Fitter:
    """Holds some rows of the data, and a column of results and one of derivatives for each node of a formula."""

    if TYPE_CHECKING:  # Declared in fitting.pxd.
        columns: Any
        normal: Any
        factor: Any
        slope: Any
        step: Any

    def __init__(self, problem: Any, rows: int, longest: int, budget: Budget) -> None:
        self.budget, self.rows, self.stride = budget, rows, (rows + 3) // 4 * 4
        self.scales, self.shifts = problem.may_scale, problem.may_shift
        self.mean = problem.outputs[:rows].mean() if self.shifts else 0
        data: cython.double[:, ::1] = np.ones((len(problem.inputs) + 2, self.stride))
        np.asarray(data)[: data.shape[0] - 1, :rows] = np.vstack([problem.inputs[:, :rows], problem.outputs[:rows]])
        given: cython.size_t = data.shape[0] * self.stride
        self.block = Block(budget)
        self.block.require((given + (2 + 2 * longest) * self.stride) * cython.sizeof(cython.double))
        self.inputs = cython.cast(cython.p_double, self.block.data)
        memcpy(self.inputs, cython.address(data[0, 0]), given * cython.sizeof(cython.double))
        self.ones = self.inputs + given - self.stride
        self.outputs = self.ones - self.stride
        rescale(self.outputs, self.outputs, 1, -self.mean, self.rows)
        self.residuals = self.ones + self.stride
        self.centred = self.residuals + self.stride
        self.results = self.centred + self.stride
        self.adjoints = self.results + cython.cast(cython.size_t, longest) * self.stride

    def evaluate(self, formula: cython.pointer[Formula]) -> cython.void:
        """Set the best scale and offset, and the mean squared error with them: infinite if any row has no value."""
        rows = self.rows
        node: cython.int
        for node in range(formula.length):
            gene = formula.genes[node]
            out = self.columns[node] = self.results + node * self.stride
            if gene.op == INPUT:
                self.columns[node] = self.inputs + gene.column * self.stride
            elif gene.op == CONSTANT:
                rescale(out, self.ones, gene.value, 0, rows)
            else:
                first: cython.int = node - 1 - (formula.genes[node - 1].size if arity(gene.op) == 2 else 0)
                operate(gene.op, out, self.columns[first], self.columns[node - 1], rows)
        tree = self.columns[formula.length - 1]
        mean = inner_product(tree, self.ones, rows) / rows if self.shifts else 0.0
        rescale(self.centred, tree, 1, -mean, rows)
        formula.scale, formula.error = 1, INFINITY
        if self.scales:
            spread = inner_product(self.centred, self.centred, rows)
            if not FLAT * rows * mean * mean < spread < INFINITY:
                return
            formula.scale = inner_product(self.centred, self.outputs, rows) / spread
        formula.offset = self.mean - formula.scale * mean
        rescale(self.residuals, self.centred, -formula.scale, 0, rows)
        operate(ADD, self.residuals, self.residuals, self.outputs, rows)
        error = inner_product(self.residuals, self.residuals, rows) / rows
        formula.error = error if error < INFINITY else INFINITY

    def fit(
        self, formula: cython.pointer[Formula], steps: cython.int, least_gain: cython.double, cutoff: cython.double
    ) -> cython.void:
        """Evaluate, and step while the error falls by the share `least_gain`, at a pace that could reach `cutoff`."""
        constants = cython.declare(cython.int[64])
        values = cython.declare(cython.double[64])
        count: cython.int = 0
        index: cython.int
        for index in range(formula.length):
            if formula.genes[index].op == CONSTANT and count < MOST_CONSTANTS:
                constants[count] = index
                count += 1
        self.evaluate(formula)
        damping: cython.double = FIRST_DAMPING
        for _ in range(steps if count and 0 < formula.error < INFINITY else 0):
            if self.rows > ROWS_BETWEEN_CHECKS and not self.budget.alive():
                return
            error, scale, offset = formula.error, formula.scale, formula.offset
            parameters = self.linearise(formula, constants, count)
            for index in range(count):
                values[index] = formula.genes[constants[index]].value
            for _ in range(DAMPINGS_TRIED):
                if self.solve(parameters, damping):
                    for index in range(count):
                        formula.genes[constants[index]].value = values[index] + self.step[index]
                    self.evaluate(formula)
                    if formula.error < error:
                        break
                damping = max(30 * damping, FIRST_DAMPING / 100)
            if not formula.error < error:
                formula.error, formula.scale, formula.offset = error, scale, offset
                for index in range(count):
                    formula.genes[constants[index]].value = values[index]
                return
            damping /= 100
            ratio = formula.error / error
            if ratio > 1 - least_gain or formula.error * ratio * ratio * ratio * ratio > cutoff:
                return

    def differentiate(self, formula: cython.pointer[Formula]) -> cython.void:
        """Reverse mode: find the formula's derivative by each subtree that has a constant in it."""
        constants_before = cython.declare(cython.int[65])
        constants_before[0] = 0
        node: cython.int
        for node in range(formula.length):
            constants_before[node + 1] = constants_before[node] + (formula.genes[node].op == CONSTANT)
        rescale(self.adjoints + (formula.length - 1) * self.stride, self.ones, formula.scale, 0, self.rows)
        for node in range(formula.length - 1, 0, -1):
            op: cython.int = formula.genes[node].op
            last: cython.int = node - 1
            first: cython.int = last - formula.genes[last].size
            if arity(op) and constants_before[last + 1] > constants_before[first + 1]:
                self.pass_down(op, node, last, first if arity(op) == 2 else last, False)
            if arity(op) == 2 and constants_before[first + 1] > constants_before[node + 1 - formula.genes[node].size]:
                self.pass_down(op, node, first, last, True)

    def pass_down(
        self, op: cython.int, node: cython.int, operand: cython.int, other: cython.int, is_first: cython.bint
    ) -> cython.void:
        """The chain rule: multiply the derivative by a node with that node's own by one of its operands."""
        rows, above, out = self.rows, self.adjoints + node * self.stride, self.adjoints + operand * self.stride
        result, x, y = self.columns[node], self.columns[operand], self.columns[other]
        if op in (ADD, SUBTRACT):
            rescale(out, above, 1 if op == ADD or is_first else -1, 0, rows)
            return
        if op in (MULTIPLY, EXP, LOG) or (op == DIVIDE and is_first):
            operate(MULTIPLY if op in (MULTIPLY, EXP) else DIVIDE, out, above, result if op == EXP else y, rows)
            return
        if op == SQUARE:
            rescale(out, x, 2, 0, rows)
        elif op in (SIN, COS):
            operate(COS if op == SIN else SIN, out, x, x, rows)
        elif op == TANH:
            operate(SQUARE, out, result, result, rows)
            rescale(out, out, -1, 1, rows)
        elif op == POWER and not is_first:
            operate(LOG, out, y, y, rows)
            operate(MULTIPLY, out, out, result, rows)
        else:  # A multiple of result / x.
            operate(DIVIDE, out, result, x, rows)
        if op == POWER and is_first:
            operate(MULTIPLY, out, out, y, rows)
        elif op in (DIVIDE, COS, SQRT):
            rescale(out, out, 0.5 if op == SQRT else -1, 0, rows)
        operate(MULTIPLY, out, out, above, rows)

    def linearise(
        self, formula: cython.pointer[Formula], constants: cython.pointer[cython.const[cython.int]], count: cython.int
    ) -> cython.int:
        """Set up the normal equations of the constants, then the scale and the offset. Return how many those are."""
        self.differentiate(formula)
        jacobian = cython.declare(cython.p_double[64])
        i: cython.int
        j: cython.int
        for i in range(count):
            jacobian[i] = self.adjoints + constants[i] * self.stride
        jacobian[count] = self.centred
        count += self.scales
        jacobian[count] = self.ones
        count += self.shifts
        for i in range(count):
            self.slope[i] = inner_product(jacobian[i], self.residuals, self.rows)
            for j in range(i + 1):
                self.normal[i][j] = inner_product(jacobian[i], jacobian[j], self.rows)
        return count

    def solve(self, count: cython.int, damping: cython.double) -> cython.bint:
        """Find the damped step by Cholesky's method, or return false if there is none."""
        i: cython.int
        j: cython.int
        k: cython.int
        for i in range(count):
            for j in range(i + 1):
                rest = self.normal[i][j] * (1 + damping + 1e-13) + 1e-300 if i == j else self.normal[i][j]
                for k in range(j):
                    rest -= self.factor[i][k] * self.factor[j][k]
                if i == j and not 0 < rest < INFINITY:
                    return False
                self.factor[i][j] = sqrt(rest) if i == j else rest / self.factor[j][j]
            rest = self.slope[i]
            for k in range(i):
                rest -= self.factor[i][k] * self.step[k]
            self.step[i] = rest / self.factor[i][i]
        for i in range(count - 1, -1, -1):
            self.step[i] /= self.factor[i][i]
            for k in range(i):
                self.step[k] -= self.factor[i][k] * self.step[i]
        return True
