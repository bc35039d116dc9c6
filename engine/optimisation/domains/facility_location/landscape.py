"""Facility location as a landscape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, memset, pow
    from engine.optimisation.landscape import Landscape
    from engine.rng import Random

    Move: Any
    Allocation: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, memset, pow
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.rng import Random

# Move a facility to the centre of mass of the points that it serves.
CENTRE = cython.declare(cython.const[cython.int], 0)
LAST_JUMP = cython.declare(cython.const[cython.int], 2)  # Up to this kind, move it onto some point.
MOVES_PER_FACILITY = cython.declare(cython.const[cython.int], 8)  # The rest are random steps, of any size.
DISTANCES_PER_CLOCK_READ = cython.declare(cython.const[cython.int], 200_000)
GRACE_SHARES = cython.declare(cython.const[cython.int], 8)


@cython.final
@cython.cclass
class FacilityLandscape(Landscape):
    """A move puts facility `a` at (`x`, `y`). If time runs out before every point is served, it is not `feasible`."""

    def __init__(self, problem: Any, budget: Budget, rng: Random) -> None:
        self.points, self.bounds = problem.points, problem.bounds
        self.count, self.facilities = len(problem.points), problem.facilities
        size = 2 * self.facilities
        moves = self.facilities * MOVES_PER_FACILITY
        super().__init__(
            budget, rng, size=size, neighbourhood=moves, solution_bytes=size * cython.sizeof(cython.double)
        )
        self.lower, self.upper = cython.address(self.bounds[0, 0]), cython.address(self.bounds[1, 0])
        self.block = Block(budget)
        self.block.require(5 * self.facilities * cython.sizeof(cython.double) + self.count * cython.sizeof(Allocation))
        self.sites = cython.cast(cython.p_double, self.block.data)
        self.masses = self.sites + size
        self.served = cython.cast(cython.pointer[Allocation], self.masses + 3 * self.facilities)
        self.distances_measured = 0

    # Serving the points

    def square(self, point: cython.int, x: cython.double, y: cython.double) -> cython.double:
        dx, dy = self.points[point, 0] - x, self.points[point, 1] - y
        return dx * dx + dy * dy

    def nearest(self, point: cython.int, closed: cython.int) -> Allocation:
        """Find a point's nearest facility, other than the one that is `closed`."""
        best: Allocation = Allocation(0, INFINITY)
        for facility in range(self.facilities):
            square = self.square(point, self.sites[2 * facility], self.sites[2 * facility + 1])
            if square < best.square and facility != closed:
                best = Allocation(facility, square)
        self.distances_measured += self.facilities
        return best

    def in_time(self) -> cython.bint:
        if self.distances_measured < DISTANCES_PER_CLOCK_READ:
            return True
        if not self.budget.alive():
            return False
        self.distances_measured = 0
        return True

    def serve_all(self) -> cython.void:
        for point in range(self.count):
            self.served[point] = self.nearest(point, -1)
            if not self.in_time():
                self.cost, self.feasible = INFINITY, False
                return
        self.feasible = True
        self.add_up()

    def relocate(self, moved: cython.int, x: cython.double, y: cython.double) -> cython.void:
        """Move one facility. Only the points that it served, and is now further from, need look at the others.

        Giving up halfway loses the solution, so that happens only if it served far more than its share.
        """
        grace = GRACE_SHARES * (1 + self.count // self.facilities)
        self.sites[2 * moved], self.sites[2 * moved + 1] = x, y
        self.distances_measured += self.count
        for point in range(self.count):
            square = self.square(point, x, y)
            if square <= self.served[point].square:
                self.served[point] = Allocation(moved, square)
            elif self.served[point].facility == moved:
                self.served[point] = self.nearest(point, -1)
                grace -= 1
                if grace < 0 and not self.in_time():
                    self.feasible = False
                    return

    def add_up(self) -> cython.void:
        memset(self.masses, 0, 3 * self.facilities * cython.sizeof(cython.double))
        total: cython.double = 0
        for point in range(self.count):
            mass, weight = self.masses + 3 * self.served[point].facility, self.points[point, 2]
            mass[0] += weight * self.points[point, 0]
            mass[1] += weight * self.points[point, 1]
            mass[2] += weight
            total += weight * self.served[point].square
        self.cost = total if self.feasible else INFINITY

    def draw_by_cost(self) -> cython.int:
        """Draw a point in proportion to what it costs."""
        total: cython.double = 0
        for point in range(self.count):
            total += self.points[point, 2] * self.served[point].square
        total *= self.rng.uniform()
        for point in range(self.count):
            total -= self.points[point, 2] * self.served[point].square
            if total < 0:
                return point
        return self.rng.below(self.count)

    # A solution

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def save(self, solution: cython.p_void) -> cython.void:
        memcpy(solution, self.sites, self.solution_bytes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        memcpy(self.sites, solution, self.solution_bytes)
        self.serve_all()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def randomise(self) -> cython.void:
        for i in range(self.size):
            self.sites[i] = self.lower[i] + self.rng.uniform() * (self.upper[i] - self.lower[i])
        self.serve_all()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def construct(self) -> cython.void:
        """Open the facilities one by one, at points that are badly served: k-means++, Arthur and Vassilvitskii (2007).

        Those not yet open stand with the first, so there is a solution whenever time runs out.
        """
        first = self.rng.below(self.count)
        for i in range(self.size):
            self.sites[i] = self.points[first, i % 2]
        for point in range(self.count):
            self.served[point] = Allocation(0, self.square(point, self.sites[0], self.sites[1]))
        self.feasible = True
        for facility in range(1, self.facilities):
            if not self.in_time():
                break
            point = self.draw_by_cost()
            self.relocate(facility, self.points[point, 0], self.points[point, 1])
        self.add_up()

    # Its neighbours

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        move.a, move.kind = index // MOVES_PER_FACILITY, index % MOVES_PER_FACILITY
        site, mass = self.sites + 2 * move.a, self.masses + 3 * move.a
        if move.kind == CENTRE and mass[2] > 0:
            move.x, move.y = mass[0] / mass[2], mass[1] / mass[2]
        elif move.kind <= LAST_JUMP:
            point = self.rng.below(self.count)
            move.x, move.y = self.points[point, 0], self.points[point, 1]
        else:
            reach = pow(1e-3, self.rng.uniform()) * max(self.upper[0] - self.lower[0], self.upper[1] - self.lower[1])
            move.x = min(max(site[0] + reach * (self.rng.uniform() - 0.5), self.lower[0]), self.upper[0])
            move.y = min(max(site[1] + reach * (self.rng.uniform() - 0.5), self.lower[1]), self.upper[1])
        if not (self.feasible and self.in_time()) or (move.x == site[0] and move.y == site[1]):
            return False

        self.distances_measured += self.count
        delta: cython.double = 0
        for point in range(self.count):
            square, now = self.square(point, move.x, move.y), self.served[point]
            if square > now.square:
                if now.facility != move.a:
                    continue
                square = min(square, self.nearest(point, move.a).square)
                if not self.in_time():
                    return False
            delta += self.points[point, 2] * (square - now.square)
        move.delta = delta
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        self.relocate(move.a, move.x, move.y)
        self.add_up()
