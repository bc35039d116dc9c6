"""Slack induction by string removals, under simulated annealing. Christiaens and Vanden Berghe (2020).

Every plan that it holds keeps all the rules. Plans are compared first by how many visits without a prize they miss.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
import numpy as np

from engine.optimisation.runner import local_search

if TYPE_CHECKING:
    from engine.native import INFINITY, log, pow
    from engine.optimisation.domains.fleets.insertion import Inserter
    from engine.optimisation.domains.fleets.landscape import FleetLandscape
    from engine.optimisation.domains.fleets.plan import UNSERVED, FleetPlan
    from engine.optimisation.domains.fleets.ruin import Ruin
    from engine.optimisation.domains.fleets.tables import FleetTables
    from engine.optimisation.search import LandscapeSearch
    from engine.rng import Random
else:
    from cython.cimports.engine.native import INFINITY, log, pow
    from cython.cimports.engine.optimisation.domains.fleets.insertion import Inserter
    from cython.cimports.engine.optimisation.domains.fleets.landscape import FleetLandscape
    from cython.cimports.engine.optimisation.domains.fleets.plan import UNSERVED, FleetPlan
    from cython.cimports.engine.optimisation.domains.fleets.ruin import Ruin
    from cython.cimports.engine.optimisation.domains.fleets.tables import FleetTables
    from cython.cimports.engine.optimisation.search import LandscapeSearch
    from cython.cimports.engine.rng import Random

BLINK_RATE = cython.declare(cython.const[cython.double], 0.01)
# Temperatures, in mean legs between two visits of the first plan.
HOTTEST = cython.declare(cython.const[cython.double], 1.5)
COLDEST = cython.declare(cython.const[cython.double], 0.025)
WARM_START_SHARE = cython.declare(cython.const[cython.double], 0.2)  # Of the hottest, so as not to melt the plan.
ITERATIONS_PER_STEP = cython.declare(cython.const[cython.int], 64)  # Of the temperature.
# Stops that are worth a trip only together are found by now and then inserting regardless of the prizes.
PRIZE_BLIND_RATE = cython.declare(cython.const[cython.double], 0.25)
# A cheap vehicle would always be chosen for a new route, so now and then one of a random kind is opened.
RANDOM_VEHICLE_RATE = cython.declare(cython.const[cython.double], 0.03)
ABSENCE_SHARE = cython.declare(cython.const[cython.double], 0.4)  # Of the budget: see `serves_harder_requests`.
STAGES = cython.declare(cython.const[cython.int], 8)  # At each, a thread that lags takes up the best plan of all.
ORDER_WEIGHTS = (4, 2, 1, 2, 1, 1)  # Of each of the `sort_keys`, of which the last three are for windows.
RANDOM_ORDER_WEIGHT = 4


@local_search
def ruin_and_recreate(search: LandscapeSearch) -> None:
    if search.problem.tables.route_slots:
        annealing: FleetAnnealing = FleetAnnealing(search)
        with cython.nogil:
            annealing.run()


@cython.final
@cython.cclass
class FleetAnnealing:
    """An iteration changes `plan`, and then either that or `accepted` is made the same as the other."""

    search: LandscapeSearch
    landscape: FleetLandscape
    tables: FleetTables
    plan: FleetPlan
    accepted: FleetPlan
    inserter: Inserter
    ruin: Ruin
    rng: Random
    is_warm: cython.bint
    orders: cython.int[::1]  # Rows of the sort keys, as often as each is to be drawn; -1 for a random order.
    absences: cython.longlong[::1]
    saved: cython.int[::1]

    def __init__(self, search: LandscapeSearch) -> None:
        self.search, self.rng, self.is_warm = search, search.rng, search.problem.initial is not None
        self.landscape = cython.cast(FleetLandscape, search.landscape)
        self.tables, self.plan, self.inserter = self.landscape.tables, self.landscape.plan, self.landscape.inserter
        self.accepted, self.ruin = FleetPlan(self.tables, search.budget), Ruin(self.plan, search.budget, self.rng)
        weights = (RANDOM_ORDER_WEIGHT, *ORDER_WEIGHTS[: 6 if self.tables.has_windows else 3])
        self.orders = np.repeat(np.arange(-1, len(weights) - 1, dtype=np.int32), weights)
        self.absences = np.zeros(self.tables.visit_count, np.int64)
        self.saved = np.empty(self.landscape.solution_bytes // 4, np.int32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run(self) -> cython.void:
        self.landscape.insert_unserved()
        self.search.update_incumbent()
        self.accept_whole_plan()
        self.inserter.blink_rate = BLINK_RATE
        unit, began = self.mean_leg(), self.search.fraction_used()
        hottest = HOTTEST * (WARM_START_SHARE if self.is_warm else 1)
        stage: cython.int = 0
        seeks_places: cython.bint = self.plan.missing > 0
        while True:
            progress = (self.search.fraction_used() - began) / max(1 - began, 1e-9)
            if seeks_places and (self.plan.missing == 0 or progress > ABSENCE_SHARE):
                seeks_places = False
                self.take_up_incumbent()
            if progress * STAGES >= stage + 1:
                stage += 1
                if self.search.budget.threads > 1 and 2 * stage >= STAGES:
                    self.take_up_incumbent()
            self.plan.recompute()
            self.accepted.cost = self.plan.cost
            temperature = unit * hottest * pow(COLDEST / hottest, progress)
            for _ in range(ITERATIONS_PER_STEP):
                if not (self.search.next_iteration() and self.search.budget.spend()):
                    return
                self.iterate(temperature, seeks_places)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def iterate(self, temperature: cython.double, seeks_places: cython.bint) -> cython.void:
        threshold = self.accepted.cost - temperature * log(1 - self.rng.uniform())
        accepts: cython.bint = self.ruin.remove_strings() and self.recreate(threshold)
        if accepts and seeks_places and self.accepted.missing:
            accepts = self.serves_harder_requests()
        elif accepts and self.plan.missing == self.accepted.missing:
            accepts = self.plan.cost <= threshold
        elif accepts:
            accepts = self.plan.missing < self.accepted.missing
        if not accepts:
            self.ruin.settle(self.accepted, self.plan)
            return
        self.ruin.settle(self.plan, self.accepted)
        cost = self.plan.cost + self.plan.missing * self.tables.missing_cost
        if cost < self.search.incumbent.cost * (1 - 1e-13):
            self.search.update_incumbent()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recreate(self, threshold: cython.double) -> cython.bint:
        """Insert the listed requests one by one. Return false as soon as the plan is sure to be rejected."""
        is_complete: cython.bint = self.accepted.missing == 0
        if not is_complete:
            self.ruin.add_missing()
        requests, count = self.ruin.requests, self.ruin.request_count
        self.sort(requests, count)
        prize_blind: cython.bint = self.tables.has_prizes and self.rng.uniform() < PRIZE_BLIND_RATE
        prizes_to_win: cython.double = 0
        for at in range(count if self.tables.has_prizes else 0):
            if self.tables.visits[requests[at]].prize < INFINITY:
                prizes_to_win += self.tables.visits[requests[at]].prize
        for at in range(count):
            request, prize = requests[at], self.tables.visits[requests[at]].prize
            limit: cython.double = INFINITY if prize_blind else prize
            if (at == 0 and self.opens_random_route(request)) or self.inserter.find(
                request, limit, self.ruin.routes, self.ruin.route_count
            ):
                route = self.inserter.insert(request)
                self.ruin.list_route(route)
                if not self.plan.routes[route].feasible:
                    return False
            elif is_complete and prize == INFINITY:
                return False
            prizes_to_win -= prize if prize < INFINITY else 0
            if is_complete and self.plan.cost - prizes_to_win > threshold:
                return False
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def opens_random_route(self, request: cython.int) -> cython.bint:
        if self.rng.uniform() >= RANDOM_VEHICLE_RATE:
            return False
        self.inserter.best.cost = INFINITY
        return self.inserter.try_new_route(request, self.rng.below(self.tables.kind_count))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort(self, requests: cython.p_int, count: cython.int) -> cython.void:
        self.rng.shuffle(requests, count)
        order = self.orders[self.rng.below(self.orders.shape[0])]
        if order < 0:
            return
        keys = cython.address(self.tables.sort_keys[order, 0])
        for done in range(1, count):
            request = requests[done]
            slot: cython.int = done
            while slot and keys[requests[slot - 1]] > keys[request]:
                requests[slot] = requests[slot - 1]
                slot -= 1
            requests[slot] = request

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def serves_harder_requests(self) -> cython.bint:
        """While some requests have no place, a plan is better if those that it misses have been missed less often."""
        balance: cython.longlong = 0
        for at in range(self.ruin.request_count):
            request = self.ruin.requests[at]
            if self.tables.visits[request].prize == INFINITY:
                is_missed: cython.int = self.plan.nodes[request].route == UNSERVED
                was_missed: cython.int = self.accepted.nodes[request].route == UNSERVED
                balance += (is_missed - was_missed) * (1 + self.absences[request])
                self.absences[request] += is_missed
        return self.plan.missing < self.accepted.missing or balance <= 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mean_leg(self) -> cython.double:
        """Legs from and to a depot count only if there are no others. A plan of no length goes by its prizes."""
        total: cython.double = 0
        count: cython.int = 0
        for visit in range(self.tables.visit_count):
            node = self.plan.nodes + visit
            if node.route != UNSERVED and node.next < self.tables.visit_count and node.distance > 0:
                total, count = total + node.distance, count + 1
        return total / count if count else self.plan.cost / self.tables.visit_count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_up_incumbent(self) -> cython.void:
        self.search.incumbent.restore(self.landscape, self.search.buffer)
        self.accept_whole_plan()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def accept_whole_plan(self) -> cython.void:
        """Both are read from one copy, so that their routes have the same numbers."""
        saved = cython.address(self.saved[0])
        self.plan.write(saved)
        self.plan.read(saved)
        self.accepted.read(saved)
