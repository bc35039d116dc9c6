"""Removes strings of consecutive visits from routes that lie near one another, and keeps track of what has changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.optimisation.domains.fleets.plan import UNSERVED, UNUSED, FleetPlan
    from engine.optimisation.domains.fleets.tables import PICKUP
    from engine.rng import Random
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.domains.fleets.plan import UNSERVED, UNUSED, FleetPlan
    from cython.cimports.engine.optimisation.domains.fleets.tables import PICKUP
    from cython.cimports.engine.rng import Random

MEAN_REMOVED = cython.declare(cython.const[cython.double], 10)
LONGEST_STRING = cython.declare(cython.const[cython.double], 10)
SPLIT_RATE = cython.declare(cython.const[cython.double], 0.5)  # How often a string spares some visits in its middle,
SPLIT_END_RATE = cython.declare(cython.const[cython.double], 0.01)  # and the chance that it spares no further one.
WHOLE_ROUTE_RATE = cython.declare(cython.const[cython.double], 0.005)  # That is the only way to save a fixed cost.
LONGEST_WHOLE_ROUTE = cython.declare(cython.const[cython.int], 50)
VEHICLE_CHANGE_RATE = cython.declare(cython.const[cython.double], 0.1)
MOST_UNSERVED_TRIED = cython.declare(cython.const[cython.int], 10)


@cython.final
@cython.cclass
class Ruin:
    """`requests` are those to be inserted, and `routes` those that have changed, since the last `settle`."""

    def __init__(self, plan: FleetPlan, budget: Budget, rng: Random) -> None:
        self.plan, self.tables, self.rng, self.block = plan, plan.tables, rng, Block(budget)
        visits, slots = self.tables.visit_count, self.tables.route_slots
        self.requests = cython.cast(cython.p_int, self.block.require(9 * visits + 5 * slots))
        self.sequence, self.routes = self.requests + visits, self.requests + 2 * visits
        self.request_listed = cython.cast(cython.p_uchar, self.routes + slots)
        self.route_listed = self.request_listed + visits
        self.request_count = self.route_count = 0

    def remove_strings(self) -> cython.bint:
        """Unserved requests nearby are listed too. Return false if a route now breaks a rule, which takes a matrix in
        which a direct leg is slower than a detour, or a change of vehicle.
        """
        used: cython.int = 0
        for kind in range(self.tables.kind_count):
            used += self.plan.in_use[kind]
        longest = min(LONGEST_STRING, self.tables.visit_count / max(1.0, used))
        strings = cython.cast(cython.int, 1 + self.rng.uniform() * (4 * MEAN_REMOVED / (1 + longest) - 1))
        seed = self.rng.below(self.tables.visit_count)
        unserved: cython.int = 0
        for at in range(self.tables.neighbour_count):
            visit = self.tables.neighbours[seed, at]
            route, request = self.plan.nodes[visit].route, self.tables.request_of(visit)
            if route != UNSERVED and not self.route_listed[route]:
                if self.route_count >= strings:
                    break
                self.remove_string(visit, longest)
            elif route == UNSERVED and not self.request_listed[request] and unserved < MOST_UNSERVED_TRIED:
                self.list_request(request)
                unserved += 1
        if self.tables.kind_count > 1 and self.route_count and self.rng.uniform() < VEHICLE_CHANGE_RATE:
            self.change_vehicle(self.routes[0])
        feasible: cython.bint = True
        for at in range(self.route_count):
            feasible &= self.plan.refresh(self.routes[at])
        return feasible

    def remove_string(self, visit: cython.int, longest: cython.double) -> cython.void:
        route = self.plan.nodes[visit].route
        self.list_route(route)
        size = self.plan.list_visits(route, self.sequence)
        length = cython.cast(cython.int, 1 + self.rng.uniform() * min(longest, size))
        if size <= LONGEST_WHOLE_ROUTE and self.rng.uniform() < WHOLE_ROUTE_RATE:
            length = size
        spared: cython.int = 0
        if 1 < length < size and self.rng.uniform() < SPLIT_RATE:
            spared = 1
            while length + spared < size and self.rng.uniform() > SPLIT_END_RATE:
                spared += 1
        span: cython.int = length + spared
        position: cython.int = 0
        while self.sequence[position] != visit:
            position += 1
        lowest = max(0, position - span + 1)
        first = lowest + self.rng.below(min(position, size - span) - lowest + 1)
        before_gap = 1 + self.rng.below(length - 1) if spared else length
        for at in range(length):
            request = self.tables.request_of(self.sequence[first + at + (spared if at >= before_gap else 0)])
            if not self.request_listed[request]:
                self.list_request(request)
                self.plan.unlink_request(request)

    def change_vehicle(self, route: cython.int) -> cython.void:
        """Give a route a vehicle of a random kind. If all of those are in use, two routes swap theirs."""
        kind, own = self.rng.below(self.tables.kind_count), self.plan.routes[route].kind
        if kind == own or self.tables.kinds[kind].count == 0:
            return
        if self.plan.in_use[kind] == self.tables.kinds[kind].count:
            other = self.rng.below(self.plan.route_limit)
            while self.plan.routes[other].kind != kind:
                other = (other + 1) % self.plan.route_limit
            self.list_route(other)
            self.plan.set_kind(other, own)
        self.plan.set_kind(route, kind)

    def add_missing(self) -> cython.void:
        """List a few of the unserved requests that have no prize, wherever they are."""
        count = self.tables.visit_count
        visit = self.rng.below(count)
        added: cython.int = 0
        for _ in range(count):
            visit = visit + 1 if visit + 1 < count else 0
            if self.plan.nodes[visit].route == UNSERVED and self.tables.visits[visit].prize == INFINITY:
                self.list_request(self.tables.request_of(visit))
                added += 1
                if added == MOST_UNSERVED_TRIED // 2:
                    return

    def list_request(self, request: cython.int) -> cython.void:
        if not self.request_listed[request]:
            self.request_listed[request], self.requests[self.request_count] = True, request
            self.request_count += 1

    def list_route(self, route: cython.int) -> cython.void:
        if not self.route_listed[route]:
            self.route_listed[route], self.routes[self.route_count] = True, route
            self.route_count += 1

    def settle(self, source: FleetPlan, target: FleetPlan) -> cython.void:
        """Make two plans the same again, that differ only in what is listed."""
        for at in range(self.request_count):
            request = self.requests[at]
            self.request_listed[request] = False
            target.nodes[request].route = UNSERVED
            if self.tables.visits[request].role == PICKUP:
                target.nodes[request + 1].route = UNSERVED
        for at in range(self.route_count):
            self.route_listed[self.routes[at]] = False
            target.copy_route(source, self.routes[at])
        target.cost, target.missing, target.route_limit = source.cost, source.missing, source.route_limit
        while target.route_limit and target.routes[target.route_limit - 1].kind == UNUSED:
            target.route_limit -= 1
        source.route_limit = target.route_limit
        self.request_count = self.route_count = 0
