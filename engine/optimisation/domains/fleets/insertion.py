"""Finds the cheapest place for a request that keeps every rule."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.optimisation.domains.fleets.plan import UNSERVED, UNUSED, FleetPlan
    from engine.optimisation.domains.fleets.tables import PICKUP
    from engine.rng import Random

    NO_VEHICLE: cython.int
    LACKS_SKILLS: cython.int
    LACKS_CAPACITY: cython.int
    NO_WAY: cython.int
    MISSES_WINDOWS: cython.int
    ENDS_LATE: cython.int
    LASTS_TOO_LONG: cython.int
    NOTHING: cython.int
    Insertion: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.domains.fleets.plan import UNSERVED, UNUSED, FleetPlan
    from cython.cimports.engine.optimisation.domains.fleets.tables import PICKUP
    from cython.cimports.engine.rng import Random

NEARBY = cython.declare(cython.const[cython.int], 20)  # The neighbours whose routes are tried first.
# In a longer one, only the places beside those are tried first.
LONG_ROUTE = cython.declare(cython.const[cython.int], 100)
FEW_ROUTES = cython.declare(cython.const[cython.int], 20)
KINDS_TRIED = cython.declare(cython.const[cython.int], 16)  # For a new route, once there is some place for a request.


@cython.final
@cython.cclass
class Inserter:
    """It blinks: at the `blink_rate`, it overlooks a place that would be the best so far."""

    if TYPE_CHECKING:
        best: Any

    def __init__(self, plan: FleetPlan, budget: Budget | None, rng: Random) -> None:
        self.plan, self.tables, self.travel, self.rng = plan, plan.tables, plan.tables.travel, rng
        self.blink_rate = self.scan = 0
        self.block = Block(budget)
        self.scanned_in = cython.cast(cython.p_longlong, self.block.require(8 * self.tables.route_slots))

    def find(
        self,
        request: cython.int,
        limit: cython.double,
        changed: cython.pointer[cython.const[cython.int]],
        changed_count: cython.int,
    ) -> cython.bint:
        """Leave in `best` an insertion that costs less than the limit, if there is one.

        In a large plan the routes of its neighbours come first, with those that have just `changed`, and the others are
        tried only if none of these will do.
        """
        self.best = Insertion(limit, UNSERVED, UNSERVED, UNUSED)
        self.scan += 1
        plan_nodes, routes = self.plan.nodes, self.plan.routes
        is_stop: cython.bint = not self.tables.has_shipments
        if self.plan.route_limit > FEW_ROUTES or self.tables.visit_count > 2 * LONG_ROUTE:
            for at in range(1, min(NEARBY, self.tables.neighbour_count)):
                neighbour = self.tables.neighbours[request, at]
                route = plan_nodes[neighbour].route
                if route == UNSERVED or self.scanned_in[route] == self.scan:
                    continue
                if routes[route].size <= LONG_ROUTE or not is_stop:
                    self.try_route(request, route)
                elif self.tables.has_skills[request, routes[route].kind]:
                    if self.tables.fits(request, self.plan.route_room + route * self.tables.dimensions):
                        self.try_stop_after(request, neighbour)
                        self.try_stop_after(request, plan_nodes[neighbour].previous)
            for at in range(changed_count):
                if self.scanned_in[changed[at]] != self.scan and routes[changed[at]].size <= LONG_ROUTE:
                    self.try_route(request, changed[at])
        if self.best.after == UNSERVED:
            for route in range(self.plan.route_limit):
                if self.scanned_in[route] != self.scan:
                    self.try_route(request, route)
        self.try_new_routes(request)
        return self.best.cost < limit

    def insert(self, request: cython.int) -> cython.int:
        """Make the `best` insertion, and return its route."""
        if self.best.kind != UNUSED:
            self.best.after = self.plan.head(self.plan.open_route(self.best.kind))
            self.best.delivery_after = request
        self.plan.link(request, self.best.after)
        if self.tables.visits[request].role == PICKUP:
            self.plan.link(request + 1, self.best.delivery_after)
        self.plan.refresh(self.plan.nodes[request].route)
        return self.plan.nodes[request].route

    # Routes that exist

    def try_route(self, request: cython.int, route: cython.int) -> cython.void:
        self.scanned_in[route] = self.scan
        kind = self.plan.routes[route].kind
        if self.tables.visits[request].role == PICKUP:
            if kind != UNUSED and self.tables.has_skills[request, kind]:
                self.try_shipment(request, route)
        elif self.tables.fits(request, self.plan.route_room + route * self.tables.dimensions):
            if self.tables.has_skills[request, kind]:
                self.try_stop(request, route)

    def try_stop(self, stop: cython.int, route: cython.int) -> cython.void:
        nodes, rules = self.plan.nodes, self.tables.visits + stop
        timed, has_shipments, place = self.tables.timed, self.tables.has_shipments, rules.place
        node = self.plan.head(route)
        for _ in range(self.plan.routes[route].size + 1):
            if timed and nodes[node].leaves > rules.closes:
                return
            if has_shipments and not self.tables.fits(stop, self.plan.node_room + node * self.tables.dimensions):
                return  # Its load is on board from the start.
            following = nodes[node].next
            if not timed or nodes[following].latest >= rules.opens:
                detour = self.travel.distance_to(nodes[node].place, place) + self.travel.distance(
                    place, nodes[following].place
                )
                if detour - nodes[node].distance < self.best.cost:
                    self.try_stop_after(stop, node)
            node = following

    def try_stop_after(self, stop: cython.int, node: cython.int) -> cython.void:
        """The load is known to fit."""
        before, rules = self.plan.nodes + node, self.tables.visits + stop
        after = self.plan.nodes + before.next
        there, onward = (
            self.travel.distance_to(before.place, rules.place),
            self.travel.distance(rules.place, after.place),
        )
        if there + onward - before.distance >= self.best.cost:
            return
        if self.tables.timed:
            time_there = self.travel.duration(before.place, rules.place, there)
            time_onward = self.travel.duration(rules.place, after.place, onward)
            arrival = self.tables.earliest_start(stop, before.leaves + time_there) + rules.service + time_onward
            summary = self.plan.routes + before.route
            busy = summary.busy + time_there + rules.service + time_onward - before.duration
            if is_late(arrival, after.latest) or busy > self.tables.kinds[summary.kind].max_duration:
                return
        self.offer(stop, there + onward - before.distance, node, UNSERVED)

    def try_shipment(self, pickup: cython.int, route: cython.int) -> cython.void:
        nodes, rules = self.plan.nodes, self.tables.visits + pickup
        node = self.plan.head(route)
        for _ in range(self.plan.routes[route].size + 1):
            if self.tables.timed and nodes[node].leaves > rules.closes:
                return
            if self.tables.fits(pickup, self.plan.node_room + node * self.tables.dimensions):
                self.try_deliveries(pickup, node, self.travel.distance_to(nodes[node].place, rules.place))
            node = nodes[node].next

    def try_deliveries(self, pickup: cython.int, after: cython.int, outward: cython.double) -> cython.void:
        """With the pickup after a node, `outward` from it, try the delivery at each place from there on."""
        nodes, timed, delivery = self.plan.nodes, self.tables.timed, self.tables.visits + pickup + 1
        node, place, following = pickup, self.tables.visits[pickup].place, nodes[after].next
        leaves: cython.double = 0
        if timed:
            arrival = nodes[after].leaves + self.travel.duration(nodes[after].place, place, outward)
            leaves = self.tables.earliest_start(pickup, arrival) + self.tables.visits[pickup].service
        leg: cython.double = self.travel.distance(place, nodes[following].place)
        cost: cython.double = outward - nodes[after].distance  # So far, without the leg from `node` to `following`.
        while not is_late(leaves, delivery.closes):
            next_place = nodes[following].place
            there, onward = (
                self.travel.distance_to(place, delivery.place),
                self.travel.distance(delivery.place, next_place),
            )
            if cost + there + onward < self.best.cost:
                start = self.tables.earliest_start(
                    pickup + 1, leaves + self.travel.duration(place, delivery.place, there)
                )
                arrival = start + delivery.service + self.travel.duration(delivery.place, next_place, onward)
                if not (timed and is_late(arrival, nodes[following].latest)):
                    self.offer(pickup, cost + there + onward, after, node)
            if following >= self.tables.visit_count or cost + leg >= self.best.cost:
                return
            if not self.tables.fits(pickup, self.plan.node_room + following * self.tables.dimensions):
                return
            if timed:
                arrival = leaves + self.travel.duration(place, next_place, leg)
                if arrival > nodes[following].latest:
                    return
                leaves = self.tables.earliest_start(following, arrival) + self.tables.visits[following].service
            cost += leg - nodes[following].distance
            node, place, leg, following = following, next_place, nodes[following].distance, nodes[following].next

    def offer(
        self, request: cython.int, cost: cython.double, after: cython.int, delivery_after: cython.int
    ) -> cython.void:
        if self.rng.uniform() >= self.blink_rate and self.keeps_max_duration(request, after, delivery_after):
            self.best = Insertion(cost, after, delivery_after, UNUSED)

    def keeps_max_duration(self, request: cython.int, after: cython.int, delivery_after: cython.int) -> cython.bint:
        route = self.plan.nodes[after].route
        kind = self.plan.routes[route].kind
        if self.tables.kinds[kind].max_duration == INFINITY or not (self.tables.has_windows or delivery_after >= 0):
            return True
        visits, node = self.plan.sequence, self.plan.head(route)
        count: cython.int = 0
        while True:
            if node == after:
                visits[count] = request
                count += 1
            if node == delivery_after or (node == after and delivery_after == request):
                visits[count] = request + 1
                count += 1
            node = self.plan.nodes[node].next
            if node >= self.tables.visit_count:
                return self.tables.departure(kind, visits, count) < INFINITY
            visits[count] = node
            count += 1

    # New routes

    def try_new_routes(self, request: cython.int) -> cython.void:
        count = self.tables.kind_count
        first: cython.int = self.rng.below(count) if count > 1 else 0
        for at in range(count):
            if at >= KINDS_TRIED and (self.best.after != UNSERVED or self.best.kind != UNUSED):
                return
            self.try_new_route(request, first + at - count * (first + at >= count))

    def try_new_route(self, request: cython.int, kind: cython.int) -> cython.bint:
        if self.plan.in_use[kind] >= self.tables.kinds[kind].count:
            return False
        cost = self.tables.kinds[kind].fixed_cost + self.lone_distance(request, kind)
        if cost >= self.best.cost or self.obstacle(request, kind) != NOTHING:
            return False
        self.best = Insertion(cost, UNSERVED, UNSERVED, kind)
        return True

    def lone_distance(self, request: cython.int, kind: cython.int) -> cython.double:
        first = self.tables.visits[request].place
        last = self.tables.visits[request + 1 if self.tables.visits[request].role == PICKUP else request].place
        between: cython.double = self.travel.distance(first, last) if first != last else 0
        vehicle = self.tables.kinds + kind
        return self.travel.distance_to(vehicle.start, first) + between + self.travel.distance(last, vehicle.end)

    def obstacle(self, request: cython.int, kind: cython.int) -> cython.int:
        vehicle = self.tables.kinds + kind
        if vehicle.count == 0:
            return NO_VEHICLE
        if not self.tables.has_skills[request, kind]:
            return LACKS_SKILLS
        if not self.tables.fits(request, cython.address(self.tables.capacities[kind, 0])):
            return LACKS_CAPACITY
        if self.lone_distance(request, kind) == INFINITY:
            return NO_WAY
        if not self.tables.timed:
            return NOTHING
        visits = cython.declare(cython.int[2], [request, request + 1])
        count: cython.int = 1 + (self.tables.visits[request].role == PICKUP)
        now: cython.double = vehicle.opens
        here: cython.int = vehicle.start
        for visit in range(request, request + count):
            place = self.tables.visits[visit].place
            arrival = now + self.travel.duration(here, place, self.travel.distance(here, place))
            now, here = self.tables.earliest_start(visit, arrival) + self.tables.visits[visit].service, place
            if now == INFINITY:
                return NO_WAY if arrival == INFINITY else MISSES_WINDOWS
        now += self.travel.duration(here, vehicle.end, self.travel.distance(here, vehicle.end))
        if is_late(now, vehicle.closes):
            return NO_WAY if now == INFINITY else ENDS_LATE
        return NOTHING if self.tables.departure(kind, visits, count) < INFINITY else LASTS_TOO_LONG


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_late(time: cython.double, limit: cython.double) -> cython.bint:
    """An infinite time means never, which is late even where there is no limit."""
    return time > limit or time == INFINITY
