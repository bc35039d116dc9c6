"""The operators of facility location."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY, memcpy
    from engine.optimisation.crossover import blend
    from engine.optimisation.domains.facility_location.landscape import Allocation, FacilityLandscape
    from engine.optimisation.landscape import Move
    from engine.optimisation.operators import (
        Attributes,
        Crossover,
        Descent,
        Gradient,
        Perturbation,
        TabuAttributes,
        attribute,
    )
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, memcpy
    from cython.cimports.engine.optimisation.crossover import blend
    from cython.cimports.engine.optimisation.domains.facility_location.landscape import Allocation, FacilityLandscape
    from cython.cimports.engine.optimisation.landscape import Move
    from cython.cimports.engine.optimisation.operators import (
        Attributes,
        Crossover,
        Descent,
        Gradient,
        Perturbation,
        TabuAttributes,
        attribute,
    )

MOST_LLOYD_STEPS = cython.declare(cython.const[cython.int], 100)
FEWEST_LLOYD_STEPS = cython.declare(cython.const[cython.int], 2)
STEPS_EXTRAPOLATED = cython.declare(cython.const[cython.int], 10)


@cython.final
@cython.cclass
class LloydDescent(Descent):
    layout: FacilityLandscape

    def __init__(self, layout: FacilityLandscape) -> None:
        self.layout = layout

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self, everywhere: cython.bint, cutoff: cython.double) -> cython.void:
        """Move each facility to the centre of its points until none moves. Lloyd (1982).

        After a kick, a few steps tell whether it is worth going on: Fränti (2018), "Efficiency of Random Swap".
        """
        for step in range(MOST_LLOYD_STEPS):
            before = self.layout.cost
            if not (self.layout.feasible and self.layout.budget.spend()) or not self.centre_all():
                break
            hopeless: cython.bint = self.layout.cost - STEPS_EXTRAPOLATED * (before - self.layout.cost) > cutoff
            if not self.layout.cost < before or (step >= FEWEST_LLOYD_STEPS and hopeless):
                break

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def centre_all(self) -> cython.bint:
        """Take one of Lloyd's steps, or as much of it as there is time for. Return whether any facility moved."""
        moved: cython.bint = False
        for facility in range(self.layout.facilities):
            site, mass = self.layout.sites + 2 * facility, self.layout.masses + 3 * facility
            if mass[2] > 0 and (mass[0] / mass[2] != site[0] or mass[1] / mass[2] != site[1]):
                if not (self.layout.feasible and self.layout.in_time()):
                    break
                self.layout.relocate(facility, mass[0] / mass[2], mass[1] / mass[2])
                moved = True
        self.layout.add_up()
        return moved


@cython.final
@cython.cclass
class RandomSwap(Perturbation):
    """Moves a random facility to a point that is badly served."""

    layout: FacilityLandscape
    saved_served: Block
    saved_cost: cython.double

    def __init__(self, layout: FacilityLandscape) -> None:
        super().__init__(layout)
        self.layout = layout
        self.saved_served = Block(layout.budget)
        self.saved_served.require(layout.count * cython.sizeof(Allocation))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def kick(self) -> cython.void:
        if self.layout.feasible:
            point = self.layout.draw_by_cost()
            self.layout.relocate(
                self.layout.rng.below(self.layout.facilities),
                self.layout.points[point, 0],
                self.layout.points[point, 1],
            )
            self.layout.add_up()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def checkpoint(self) -> cython.void:
        self.layout.save(self.saved.data)
        memcpy(self.saved_served.data, self.layout.served, self.layout.count * cython.sizeof(Allocation))
        self.saved_cost = self.layout.cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rollback(self) -> cython.void:
        memcpy(self.layout.sites, self.saved.data, self.layout.solution_bytes)
        memcpy(self.layout.served, self.saved_served.data, self.layout.count * cython.sizeof(Allocation))
        self.layout.feasible = self.saved_cost < INFINITY
        self.layout.add_up()


@cython.final
@cython.cclass
class SiteCrossover(Crossover):
    layout: FacilityLandscape

    def __init__(self, layout: FacilityLandscape) -> None:
        self.layout = layout

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        """Blend about half of the sites, each with the other's nearest: facilities have no order to match them by."""
        theirs = cython.cast(cython.p_double, other)
        for facility in range(self.layout.facilities):
            if self.layout.rng.below(2) or not self.layout.in_time():
                continue
            match, closest = 0, INFINITY
            for candidate in range(self.layout.facilities):
                dx = theirs[2 * candidate] - self.layout.sites[2 * facility]
                dy = theirs[2 * candidate + 1] - self.layout.sites[2 * facility + 1]
                if dx * dx + dy * dy < closest:
                    match, closest = candidate, dx * dx + dy * dy
            self.layout.distances_measured += self.layout.facilities
            for i in range(2 * facility, 2 * facility + 2):
                self.layout.sites[i] = blend(
                    self.layout.sites[i],
                    theirs[2 * match + i % 2],
                    self.layout.lower[i],
                    self.layout.upper[i],
                    self.layout.rng,
                )
        self.layout.serve_all()


@cython.final
@cython.cclass
class DirectionAttributes(TabuAttributes):
    layout: FacilityLandscape

    def __init__(self, layout: FacilityLandscape) -> None:
        self.layout = layout

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def describe(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Attributes]) -> cython.void:
        """A facility may not turn straight back, along either axis."""
        east: cython.int = move.x > self.layout.sites[2 * move.a]
        north: cython.int = move.y > self.layout.sites[2 * move.a + 1]
        out.added[0], out.added[1] = attribute(2 * move.a, east), attribute(2 * move.a + 1, north)
        out.dropped[0] = attribute(2 * move.a, 1 - east)
        out.dropped[1] = out.dropped[2] = attribute(2 * move.a + 1, 1 - north)


@cython.final
@cython.cclass
class SiteGradient(Gradient):
    layout: FacilityLandscape

    def __init__(self, layout: FacilityLandscape) -> None:
        self.layout = layout
        self.lower, self.upper = layout.lower, layout.upper

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def compute(self, out: cython.p_double) -> cython.void:
        for i in range(self.layout.size):
            mass = self.layout.masses + 3 * (i // 2)
            out[i] = 2 * (mass[2] * self.layout.sites[i] - mass[i % 2])
