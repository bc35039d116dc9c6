"""The nearest point that meets some linear equalities and stays within its bounds.

With a multiplier for each equality, that point is `clip(y + Aᵀλ)`. The multipliers are found by a semismooth Newton
method on the dual, whose systems are solved by conjugate gradients, so that sparse and redundant rows cost little.
Hager and Zhang (2016), "Projection onto a Polyhedron that Exploits Sparsity".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, fabs
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs

PRECISION = cython.declare(cython.const[cython.double], 1e-14)  # As a share of a row's terms.
REGULARISATION = cython.declare(cython.const[cython.double], 1e-10)  # A row may have no cell that is free to move.
MOST_NEWTON_STEPS = cython.declare(cython.const[cython.int], 100)
MOST_LINE_STEPS = cython.declare(cython.const[cython.int], 80)
NEAR_BOUND = cython.declare(cython.const[cython.double], 1e-6)


@cython.final
@cython.cclass
class EqualityProjection:
    """Only real cells move. If they cannot meet the equalities, they end somewhere within their bounds."""

    def __init__(self, model: Any, budget: Budget) -> None:
        rows = model.equalities.rows
        lengths = np.sqrt(rows.sums(rows.coefficients**2))
        self.budget = budget
        self.size, self.count = model.size, rows.count
        self.starts, self.columns = rows.starts, rows.columns
        self.coefficients, self.targets = rows.coefficients / lengths[rows.rows], rows.lower / lengths
        self.fixed, self.bounds = model.integer.view(np.uint8), model.bounds
        self.block = Block(budget)
        self.block.require(5 * (self.size + self.count) * cython.sizeof(cython.double))
        self.lower = cython.cast(cython.p_double, self.block.data)
        self.upper = self.lower + self.size
        self.shifted = self.upper + self.size  # y + Aᵀλ.
        self.clipped = self.shifted + self.size
        self.change = self.clipped + self.size
        self.residual = self.change + self.size  # From here on, a number for each row.
        self.step = self.residual + self.count
        self.remainder = self.step + self.count
        self.direction = self.remainder + self.count
        self.product = self.direction + self.count

    def project(self, cells: cython.p_double) -> cython.void:
        cell: cython.int
        for cell in range(self.size):
            self.shifted[cell] = cells[cell]
            self.lower[cell] = cells[cell] if self.fixed[cell] else self.bounds[0, cell]
            self.upper[cell] = cells[cell] if self.fixed[cell] else self.bounds[1, cell]
        self.solve(1, PRECISION)
        for cell in range(self.size):
            cells[cell] = self.clipped[cell]

    def reduce_gradient(
        self, cells: cython.pointer[cython.const[cython.double]], gradient: cython.p_double
    ) -> cython.void:
        """Turn a gradient into that of the Lagrangian: take out what the equalities do not allow to be followed."""
        steepest: cython.double = 0
        cell: cython.int
        for cell in range(self.size):
            near = NEAR_BOUND * (1 + fabs(cells[cell]))
            self.shifted[cell] = -gradient[cell]
            self.lower[cell] = 0 if cells[cell] - self.bounds[0, cell] <= near else -INFINITY
            self.upper[cell] = 0 if self.bounds[1, cell] - cells[cell] <= near else INFINITY
            steepest = max(steepest, fabs(gradient[cell]))
        self.solve(0, PRECISION * steepest)
        for cell in range(self.size):
            gradient[cell] = -self.shifted[cell]

    def solve(self, share: cython.double, floor: cython.double) -> cython.void:
        """Bring each row to `share` times its target. A residual below `floor` is small enough."""
        cell: cython.int
        for cell in range(self.size):
            self.clipped[cell] = min(max(self.shifted[cell], self.lower[cell]), self.upper[cell])
        for _ in range(MOST_NEWTON_STEPS):
            if self.measure_residual(share, floor):
                return
            self.find_newton_step()
            self.spread(self.step)
            length = self.line_search()
            if not 0 < length < INFINITY or self.budget.ended():
                return
            for cell in range(self.size):
                self.shifted[cell] += length * self.change[cell]
                self.clipped[cell] = min(max(self.shifted[cell], self.lower[cell]), self.upper[cell])

    def measure_residual(self, share: cython.double, floor: cython.double) -> cython.bint:
        """Return whether it is down to rounding."""
        small: cython.bint = True
        row: cython.int
        at: cython.int
        for row in range(self.count):
            rest = share * self.targets[row]
            size = fabs(rest)
            for at in range(self.starts[row], self.starts[row + 1]):
                term = self.coefficients[at] * self.clipped[self.columns[at]]
                rest -= term
                size += fabs(term)
            self.residual[row] = rest
            small = small and not fabs(rest) > PRECISION * size + floor
        return small

    def find_newton_step(self) -> cython.void:
        """Solve (F Fᵀ + εI) step = residual by conjugate gradients, F being the columns of the cells not clipped."""
        square: cython.double = 0
        row: cython.int
        cell: cython.int
        at: cython.int
        for row in range(self.count):
            self.step[row] = 0
            self.remainder[row] = self.direction[row] = self.residual[row]
            square += self.residual[row] * self.residual[row]
        enough = 1e-16 * square
        for turn in range(2 * self.count + 10):
            if not square > enough or (turn % 16 == 15 and not self.budget.alive()):
                return
            self.spread(self.direction)
            for cell in range(self.size):
                if self.shifted[cell] != self.clipped[cell] or self.lower[cell] == self.upper[cell]:
                    self.change[cell] = 0
            curvature: cython.double = 0
            for row in range(self.count):
                total = REGULARISATION * self.direction[row]
                for at in range(self.starts[row], self.starts[row + 1]):
                    total += self.coefficients[at] * self.change[self.columns[at]]
                self.product[row] = total
                curvature += total * self.direction[row]
            length, last = square / curvature, square
            square = 0
            for row in range(self.count):
                self.step[row] += length * self.direction[row]
                self.remainder[row] -= length * self.product[row]
                square += self.remainder[row] * self.remainder[row]
            for row in range(self.count):
                self.direction[row] = self.remainder[row] + square / last * self.direction[row]

    def spread(self, multipliers: cython.pointer[cython.const[cython.double]]) -> cython.void:
        """Set `change` to Aᵀ times the multipliers."""
        index: cython.int
        at: cython.int
        for index in range(self.size):
            self.change[index] = 0
        for index in range(self.count):
            for at in range(self.starts[index], self.starts[index + 1]):
                self.change[self.columns[at]] += self.coefficients[at] * multipliers[index]

    def line_search(self) -> cython.double:
        """Return how far along the step the dual stops rising, or infinity if it never does: there is no such point."""
        first_slope: cython.double = 0
        index: cython.int
        for index in range(self.count):
            first_slope += self.step[index] * self.residual[index]
        low: cython.double = 0
        high: cython.double = INFINITY
        length: cython.double = 1
        for _ in range(MOST_LINE_STEPS if first_slope > 0 else 0):
            slope, curvature = first_slope, 0.0
            for index in range(self.size):
                moved = self.shifted[index] + length * self.change[index]
                value = min(max(moved, self.lower[index]), self.upper[index])
                slope -= self.change[index] * (value - self.clipped[index])
                curvature += self.change[index] * self.change[index] if value == moved else 0
            if fabs(slope) <= 1e-3 * first_slope:
                return length
            if slope > 0:
                low = length
            else:
                high = length
            length += slope / curvature if curvature > 0 else INFINITY
            if not low < length < high:
                length = 16 * low if high == INFINITY else (low + high) / 2 if low > 0 else high / 16
            if length > 1e6:
                return INFINITY
        return low
