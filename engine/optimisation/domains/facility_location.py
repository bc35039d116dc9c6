"""Facility location: sites in the plane that minimise the weighted squared distance from each point to its nearest."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.errors import within
from engine.optimisation.problem import OptimisationProblem, read_list, read_number

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, memcpy, memset, pow
    from engine.optimisation.crossover import blend
    from engine.optimisation.landscape import Landscape, Move, Traits, trait
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy, memset, pow
    from cython.cimports.engine.optimisation.crossover import blend
    from cython.cimports.engine.optimisation.landscape import Landscape, Move, Traits, trait
    from cython.cimports.engine.rng import Random

LARGEST_COORDINATE = 1e100

# Move a facility to the centre of mass of the points that it serves.
CENTRE = cython.declare(cython.const[cython.int], 0)
LAST_JUMP = cython.declare(cython.const[cython.int], 2)  # Up to this kind, move it onto some point.
MOVES_PER_FACILITY = cython.declare(cython.const[cython.int], 8)  # The rest are nudges, of any size.
DISTANCES_PER_CLOCK_READ = cython.declare(cython.const[cython.int], 200_000)
GRACE_SHARES = cython.declare(cython.const[cython.int], 8)
MOST_LLOYD_STEPS = cython.declare(cython.const[cython.int], 100)
LLOYD_STEPS_ON_TRIAL = cython.declare(cython.const[cython.int], 2)
STEPS_FORESEEN = cython.declare(cython.const[cython.int], 10)

# Which facility serves a point, and the squared distance to it.
Service: Any = cython.struct(facility=cython.int, square=cython.double)


class FacilityProblem(OptimisationProblem):
    kind = "facility_location"
    continuous = True

    def __init__(self, points: NDArray[np.float64], weights: NDArray[np.float64], facilities: int) -> None:
        self.points = np.column_stack([points, weights])
        self.facilities = facilities
        self.bounds = np.tile([points.min(axis=0), points.max(axis=0)], facilities)
        self.nbytes = self.points.nbytes + self.bounds.nbytes

    def landscape(self, budget: Budget, rng: Random) -> Landscape:
        return Sites(self, budget, rng)

    def encode(self, solution: Any) -> bytes:
        coordinates = []
        for place, site in enumerate(read_list(solution, self.facilities, "sites")):
            with within(place):
                for axis, value in enumerate(read_list(site, 2, "coordinates")):
                    coordinates.append(read_number(value, -LARGEST_COORDINATE, LARGEST_COORDINATE, axis))
        return np.array(coordinates).tobytes()

    def decode(self, saved: bytes) -> Any:
        return np.frombuffer(saved).reshape(-1, 2).tolist()


@cython.final
@cython.cclass
class Sites(Landscape):
    """A move puts facility `a` at (`x`, `y`). If time runs out before every point is served, it is not `feasible`."""

    points: cython.double[:, ::1]  # Rows of x, y and weight.
    bounds: cython.double[:, ::1]
    count: cython.int
    facilities: cython.int
    block: Block
    sites: cython.p_double
    masses: cython.p_double  # For each facility, the sums of w·x, w·y and w over the points that it serves.
    served: cython.pointer[Service]
    marked_served: cython.pointer[Service]
    marked_cost: cython.double
    on_trial: cython.bint  # The next descent is of use only if it ends below `marked_cost`.
    distances_measured: cython.longlong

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
        self.block.require(5 * self.facilities * cython.sizeof(cython.double) + 2 * self.count * cython.sizeof(Service))
        self.sites = cython.cast(cython.p_double, self.block.data)
        self.masses = self.sites + size
        self.served = cython.cast(cython.pointer[Service], self.masses + 3 * self.facilities)
        self.marked_served = self.served + self.count

    # Serving the points

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def square(self, point: cython.int, x: cython.double, y: cython.double) -> cython.double:
        dx, dy = self.points[point, 0] - x, self.points[point, 1] - y
        return dx * dx + dy * dy

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def nearest(self, point: cython.int, closed: cython.int) -> Service:
        """Find a point's nearest facility, other than the one that is `closed`."""
        best: Service = Service(0, INFINITY)
        for facility in range(self.facilities):
            square = self.square(point, self.sites[2 * facility], self.sites[2 * facility + 1])
            if square < best.square and facility != closed:
                best = Service(facility, square)
        self.distances_measured += self.facilities
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def in_time(self) -> cython.bint:
        if self.distances_measured < DISTANCES_PER_CLOCK_READ:
            return True
        if not self.budget.alive():
            return False
        self.distances_measured = 0
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def serve_all(self) -> cython.void:
        for point in range(self.count):
            self.served[point] = self.nearest(point, -1)
            if not self.in_time():
                self.cost, self.feasible = INFINITY, False
                return
        self.feasible = True
        self.add_up()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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
                self.served[point] = Service(moved, square)
            elif self.served[point].facility == moved:
                self.served[point] = self.nearest(point, -1)
                grace -= 1
                if grace < 0 and not self.in_time():
                    self.feasible = False
                    return

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_neglected_point(self) -> cython.int:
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
            self.served[point] = Service(0, self.square(point, self.sites[0], self.sites[1]))
        self.feasible = True
        for facility in range(1, self.facilities):
            if not self.in_time():
                break
            point = self.draw_neglected_point()
            self.relocate(facility, self.points[point, 0], self.points[point, 1])
        self.add_up()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        """Blend about half of the sites, each with the other's nearest: facilities have no order to match them by."""
        theirs = cython.cast(cython.p_double, other)
        for facility in range(self.facilities):
            if self.rng.below(2) or not self.in_time():
                continue
            match, closest = 0, INFINITY
            for candidate in range(self.facilities):
                dx = theirs[2 * candidate] - self.sites[2 * facility]
                dy = theirs[2 * candidate + 1] - self.sites[2 * facility + 1]
                if dx * dx + dy * dy < closest:
                    match, closest = candidate, dx * dx + dy * dy
            self.distances_measured += self.facilities
            for i in range(2 * facility, 2 * facility + 2):
                self.sites[i] = blend(self.sites[i], theirs[2 * match + i % 2], self.lower[i], self.upper[i], self.rng)
        self.serve_all()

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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def traits(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Traits]) -> cython.void:
        """A facility may not turn straight back, along either axis."""
        east: cython.int = move.x > self.sites[2 * move.a]
        north: cython.int = move.y > self.sites[2 * move.a + 1]
        out.gained[0], out.gained[1] = trait(2 * move.a, east), trait(2 * move.a + 1, north)
        out.lost[0] = trait(2 * move.a, 1 - east)
        out.lost[1] = out.lost[2] = trait(2 * move.a + 1, 1 - north)

    # Hooks

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self, everywhere: cython.bint) -> cython.bint:
        """Move each facility to the centre of its points until none moves. Lloyd (1982).

        After a kick, a few steps tell whether it is worth going on: Fränti (2018), "Efficiency of Random Swap".
        """
        for step in range(MOST_LLOYD_STEPS):
            before = self.cost
            if not (self.feasible and self.budget.spend()) or not self.centre_all():
                break
            hopeless: cython.bint = self.cost - STEPS_FORESEEN * (before - self.cost) > self.marked_cost
            if not self.cost < before or (self.on_trial and step >= LLOYD_STEPS_ON_TRIAL and hopeless):
                break
        self.on_trial = False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def centre_all(self) -> cython.bint:
        """Take one of Lloyd's steps, or as much of it as there is time for. Return whether any facility moved."""
        moved: cython.bint = False
        for facility in range(self.facilities):
            site, mass = self.sites + 2 * facility, self.masses + 3 * facility
            if mass[2] > 0 and (mass[0] / mass[2] != site[0] or mass[1] / mass[2] != site[1]):
                if not (self.feasible and self.in_time()):
                    break
                self.relocate(facility, mass[0] / mass[2], mass[1] / mass[2])
                moved = True
        self.add_up()
        return moved

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def kick(self) -> cython.void:
        if self.feasible:
            point = self.draw_neglected_point()
            self.relocate(self.rng.below(self.facilities), self.points[point, 0], self.points[point, 1])
            self.add_up()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(self) -> cython.void:
        self.save(self.marked.data)
        memcpy(self.marked_served, self.served, self.count * cython.sizeof(Service))
        self.marked_cost, self.on_trial = self.cost, True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def revert(self) -> cython.void:
        memcpy(self.sites, self.marked.data, self.solution_bytes)
        memcpy(self.served, self.marked_served, self.count * cython.sizeof(Service))
        self.feasible = self.marked_cost < INFINITY
        self.add_up()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def gradient(self, out: cython.p_double) -> cython.void:
        for i in range(self.size):
            mass = self.masses + 3 * (i // 2)
            out[i] = 2 * (mass[2] * self.sites[i] - mass[i % 2])
