"""A plan as a landscape, so that it has an incumbent, warm starts and threads. It numbers no neighbours."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.optimisation.domains.fleets.plan import saved_length

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.optimisation.domains.fleets.insertion import Inserter
    from engine.optimisation.domains.fleets.plan import UNSERVED, FleetPlan
    from engine.optimisation.domains.fleets.tables import FleetTables
    from engine.optimisation.landscape import Landscape
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.optimisation.domains.fleets.insertion import Inserter
    from cython.cimports.engine.optimisation.domains.fleets.plan import UNSERVED, FleetPlan
    from cython.cimports.engine.optimisation.domains.fleets.tables import FleetTables
    from cython.cimports.engine.optimisation.landscape import Landscape
    from cython.cimports.engine.rng import Random

REPORT_MS_PER_VISIT = 0.005  # Set aside, to write out the schedule.


@cython.final
@cython.cclass
class FleetLandscape(Landscape):
    def __init__(self, tables: FleetTables, budget: Budget, rng: Random) -> None:
        size = tables.visit_count
        super().__init__(budget, rng, size=size, neighbourhood=1, solution_bytes=4 * saved_length(tables))
        self.tables, self.plan = tables, FleetPlan(tables, budget)
        self.inserter = Inserter(self.plan, budget, rng)
        set_aside: cython.double = min(size * REPORT_MS_PER_VISIT, budget.max_ms / 2)
        budget.max_ms -= set_aside

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def save(self, solution: cython.p_void) -> cython.void:
        self.plan.write(cython.cast(cython.p_int, solution))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        self.plan.read(cython.cast(cython.p_int, solution))
        self.recompute()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recompute(self) -> cython.void:
        self.plan.recompute()
        self.cost = self.plan.cost + self.plan.missing * self.tables.missing_cost

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def construct(self) -> cython.void:
        self.plan.clear()
        self.insert_unserved()

    def insert_unserved(self) -> cython.void:
        """Give each its cheapest place, the farthest first, for as long as the budget lasts."""
        for at in range(self.tables.request_count):
            request = self.tables.first_order[at]
            if self.plan.nodes[request].route != UNSERVED:
                continue
            if not self.budget.alive():
                break
            if self.inserter.find(request, self.tables.visits[request].prize, cython.NULL, 0):
                route = self.inserter.insert(request)
                if not self.plan.routes[route].feasible:  # By a rounding error, at the very edge of a window.
                    self.plan.unlink_request(request)
                    self.plan.refresh(route)
        self.recompute()
