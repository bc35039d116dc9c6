"""Gradient descent and Newton's method inside bounds. They differ only in the direction that they step in."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY, fabs, isfinite, memcpy, sqrt
    from engine.optimisation.landscape import Landscape
    from engine.optimisation.operators import Gradient, Perturbation
    from engine.optimisation.search import LandscapeSearch
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs, isfinite, memcpy, sqrt
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.optimisation.operators import Gradient, Perturbation
    from cython.cimports.engine.optimisation.search import LandscapeSearch

SUFFICIENT_DECREASE = cython.declare(cython.const[cython.double], 1e-4)  # Armijo's constant.
MOST_HALVINGS = cython.declare(cython.const[cython.int], 50)
PATIENCE = cython.declare(cython.const[cython.int], 30)  # Steps without real progress.
REAL_PROGRESS = cython.declare(cython.const[cython.double], 1e-10)  # As a share of the cost.
GRADIENT_PROBE = cython.declare(cython.const[cython.double], 1e-6)  # As a share of a variable's size.
HESSIAN_PROBE = cython.declare(cython.const[cython.double], 1e-7)
RECENT = cython.declare(cython.const[cython.int], 8)
LARGEST = cython.declare(cython.const[cython.double], 1e100)  # For a variable without a bound.
MOST_DAMPINGS = cython.declare(cython.const[cython.int], 40)


@local_search
def gradient_descent(search: LandscapeSearch, empirical: bool) -> None:
    GradientDescent(search, empirical).run()


@local_search
def newton(search: LandscapeSearch) -> None:
    Newton(search).run()


@cython.cclass
class ProjectedDescent:
    """Steps from `point` along a `direction` that a subclass chooses, projected onto the bounds."""

    search: LandscapeSearch
    landscape: Landscape
    gradient: Gradient
    perturbation: Perturbation
    size: cython.int
    empirical: cython.bint
    has_equalities: cython.bint  # Then the landscape moves each point that it loads onto them, and into the bounds.
    blocks: list[Block]
    point: cython.p_double
    slope: cython.p_double  # The gradient at `point`.
    direction: cython.p_double
    trial: cython.p_double
    cost: cython.double
    memory: cython.int  # A step must beat the worst of this many recent costs.

    def __init__(self, search: LandscapeSearch, empirical: bool, memory: int) -> None:
        self.search = search
        self.landscape = search.landscape
        self.gradient = search.problem.gradient(search.landscape)
        self.perturbation = search.problem.perturbation(search.landscape)
        self.size = search.landscape.size
        self.empirical = empirical
        self.has_equalities = search.problem.has_equalities
        self.memory = memory
        self.blocks = []
        self.point, self.slope = self.vector(self.size), self.vector(self.size)
        self.direction, self.trial = self.vector(self.size), self.vector(self.size)

    @cython.cfunc
    def vector(self, length: cython.size_t) -> cython.p_double:
        block: Block = Block(self.search.budget)
        self.blocks.append(block)
        return cython.cast(cython.p_double, block.require(length * cython.sizeof(cython.double)))

    def run(self) -> None:
        """Descend from fresh starts and, by turns, from a kick off the best minimum, where better ones often lie."""
        with cython.nogil:
            while True:
                self.descend_in_stages()
                afresh: cython.bint = self.search.restarts % 2
                if not (self.search.restart() if afresh else self.search.restart_near_best(self.perturbation, 1)):
                    break

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_direction(self, first: cython.bint) -> cython.bint:
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend_in_stages(self) -> cython.void:
        again: cython.bint = True
        while again and not self.search.budget.ended():
            self.search.penalties.begin_smooth_stage()
            self.descend()
            again = self.search.penalties.end_smooth_stage()
            self.search.update_incumbent()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self) -> cython.void:
        """Take the landscape from where it is to a local minimum."""
        recent = cython.declare(cython.double[8])
        self.landscape.save(self.point)
        self.cost = lowest = self.landscape.cost
        for slot in range(RECENT):
            recent[slot] = self.cost
        steps: cython.longlong = 0
        stale: cython.int = 0
        while stale < PATIENCE and self.search.next_iteration() and self.measure_slope(self.point, self.slope):
            reference = self.cost
            for slot in range(self.memory):
                reference = max(reference, recent[slot])
            if not (self.choose_direction(steps == 0) and self.line_search(reference)):
                break
            recent[steps % self.memory] = self.cost
            steps += 1
            stale = 0 if self.cost < lowest - REAL_PROGRESS * fabs(lowest) else stale + 1
            lowest = min(lowest, self.cost)
        if self.search.budget.alive():
            self.landscape.load(self.point)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def line_search(self, reference: cython.double) -> cython.bint:
        """Halve the step until the cost falls enough below `reference` (Armijo's rule), and go there."""
        length: cython.double = 1
        for _ in range(MOST_HALVINGS):
            predicted: cython.double = 0
            moved: cython.bint = False
            if not self.step_to(length, self.direction):
                return False
            for i in range(self.size):
                predicted += self.slope[i] * (self.trial[i] - self.point[i])
                moved |= self.trial[i] != self.point[i]
            if not (moved and isfinite(predicted) and (self.has_equalities or self.evaluate(self.trial))):
                return False
            if self.landscape.cost < reference + SUFFICIENT_DECREASE * min(predicted, 0):
                memcpy(self.point, self.trial, self.size * cython.sizeof(cython.double))
                self.cost = self.landscape.cost
                return True
            length /= 2
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step_to(self, length: cython.double, direction: cython.p_double) -> cython.bint:
        """Set `trial` to the projection of a step from `point`. Return false if the budget ran out."""
        for i in range(self.size):
            value = self.point[i] + length * direction[i]
            self.trial[i] = value if self.has_equalities else self.clip(i, value)
            if self.has_equalities and not isfinite(value):
                return False
        if self.has_equalities:
            if not self.evaluate(self.trial):
                return False
            self.landscape.save(self.trial)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure_slope(self, point: cython.p_double, slope: cython.p_double) -> cython.bint:
        """Write the gradient at `point`, where the landscape is. Return false if the budget ran out."""
        if not self.empirical:
            self.gradient.compute(slope)
            return self.search.budget.spend()
        for i in range(self.size):
            centre = point[i]
            probe = self.probe(i, centre, GRADIENT_PROBE)
            point[i] = above = self.clip(i, centre + probe)
            alive = self.evaluate(point)
            rise = self.landscape.cost
            point[i] = below = self.clip(i, centre - probe)
            alive = alive and self.evaluate(point)
            point[i] = centre
            if not alive:
                return False
            slope[i] = (rise - self.landscape.cost) / (above - below) if above > below else 0
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self, point: cython.p_double) -> cython.bint:
        if not self.search.budget.spend():
            return False
        self.landscape.load(point)
        if self.landscape.cost < self.search.incumbent.cost:
            self.search.update_incumbent()
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def clip(self, i: cython.int, value: cython.double) -> cython.double:
        return min(max(value, self.gradient.lower[i], -LARGEST), self.gradient.upper[i], LARGEST)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def span(self, i: cython.int) -> cython.double:
        """Return the width of a variable's range. One that lacks a bound goes by the size of its value instead."""
        span = self.gradient.upper[i] - self.gradient.lower[i]
        return span if span < INFINITY else 10 * (1 + fabs(self.point[i]))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def probe(self, i: cython.int, value: cython.double, share: cython.double) -> cython.double:
        """Return a step that is small beside the variable and its range, yet not lost in rounding."""
        return max(share * min(self.span(i), 1 + fabs(value)), 1e-12 * fabs(value))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_at_active_bound(self, i: cython.int) -> cython.bint:
        """Say whether a variable is at a bound, and the slope points beyond it."""
        return (self.point[i] <= self.gradient.lower[i] and self.slope[i] >= 0) or (
            self.point[i] >= self.gradient.upper[i] and self.slope[i] <= 0
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def first_rate(self) -> cython.double:
        """Return the multiple of the slope that moves some free variable by a tenth of its range; 0 on the flat."""
        rate: cython.double = INFINITY
        for i in range(self.size):
            if self.slope[i] != 0 and not self.is_at_active_bound(i):
                rate = min(rate, 0.1 * self.span(i) / fabs(self.slope[i]))
        return rate if rate < INFINITY else 0


@cython.final
@cython.cclass
class GradientDescent(ProjectedDescent):
    """Birgin, Martínez and Raydan (2000): the rate is Barzilai and Borwein's, from the curvature along the last step.

    That rate crosses a narrow valley fast only if the cost may rise for a few steps, hence the longer `memory`.
    """

    last_point: cython.p_double
    last_slope: cython.p_double

    def __init__(self, search: LandscapeSearch, empirical: bool) -> None:
        super().__init__(search, empirical, memory=RECENT)
        self.last_point, self.last_slope = self.vector(self.size), self.vector(self.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_direction(self, first: cython.bint) -> cython.bint:
        distance: cython.double = 0
        curvature: cython.double = 0
        for i in range(self.size):
            step = self.point[i] - self.last_point[i]
            distance += step * step
            curvature += step * (self.slope[i] - self.last_slope[i])
            self.last_point[i], self.last_slope[i] = self.point[i], self.slope[i]
        rate = distance / curvature if curvature > 0 and not first else self.first_rate()
        if not self.step_to(-rate, self.slope):
            return False
        for i in range(self.size):
            self.direction[i] = self.trial[i] - self.point[i]
        return True


@cython.final
@cython.cclass
class Newton(ProjectedDescent):
    """Bertsekas (1982): solves H d = -g for the variables whose bounds are not active. H is the change in the gradient.

    Where H is not positive definite a multiple of the identity is added, which turns the step towards the gradient's.
    """

    hessian: cython.p_double  # Its upper triangle. The Cholesky factor takes the lower one, and `pivots`.
    pivots: cython.p_double
    nearby_slope: cython.p_double

    def __init__(self, search: LandscapeSearch) -> None:
        super().__init__(search, empirical=False, memory=1)
        self.hessian = self.vector(cython.cast(cython.size_t, self.size) * self.size)
        self.pivots, self.nearby_slope = self.vector(self.size), self.vector(self.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, i: cython.int) -> cython.p_double:
        return self.hessian + cython.cast(cython.size_t, i) * self.size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose_direction(self, first: cython.bint) -> cython.bint:
        rate = self.first_rate()
        if rate == 0 or not self.measure_hessian():
            return False
        damping: cython.double = 0
        for _ in range(MOST_DAMPINGS):
            if self.factorise(damping):
                self.solve()
                return True
            damping = 4 * damping if damping else 0.1 / rate
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def measure_hessian(self) -> cython.bint:
        memcpy(self.trial, self.point, self.size * cython.sizeof(cython.double))
        for i in range(self.size):
            row = self.row(i)
            probe = self.probe(i, self.point[i], HESSIAN_PROBE)
            self.trial[i] = self.clip(i, self.point[i] + probe)
            if self.trial[i] - self.point[i] < probe / 2:
                self.trial[i] = self.clip(i, self.point[i] - probe)
            probe = self.trial[i] - self.point[i]
            free: cython.bint = probe != 0 and not self.is_at_active_bound(i)
            if free and not (self.evaluate(self.trial) and self.measure_slope(self.trial, self.nearby_slope)):
                return False
            self.trial[i] = self.point[i]
            for j in range(i, self.size):
                row[j] = (
                    (self.nearby_slope[j] - self.slope[j]) / probe if free and not self.is_at_active_bound(j) else 0
                )
            if not free:
                row[i] = 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def factorise(self, damping: cython.double) -> cython.bint:
        """Find Cholesky's L with L Lᵀ = H + damping · I, or return false if that is not positive definite."""
        for i in range(self.size):
            if i % 8 == 7 and not self.search.budget.alive():
                return False
            row = self.row(i)
            for j in range(i + 1):
                other = self.row(j)
                rest = other[i]
                for k in range(j):
                    rest -= row[k] * other[k]
                if j < i:
                    row[j] = rest / self.pivots[j]
                elif rest + damping > 0:
                    self.pivots[i] = sqrt(rest + damping)
                else:
                    return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def solve(self) -> cython.void:
        for i in range(self.size):
            rest: cython.double = 0 if self.is_at_active_bound(i) else -self.slope[i]
            for j in range(i):
                rest -= self.row(i)[j] * self.direction[j]
            self.direction[i] = rest / self.pivots[i]
        for i in range(self.size - 1, -1, -1):
            self.direction[i] /= self.pivots[i]
            for j in range(i):
                self.direction[j] -= self.row(i)[j] * self.direction[i]
