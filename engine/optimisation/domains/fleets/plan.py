"""Routes as linked lists, with what it takes to test an insertion in constant time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.optimisation.domains.fleets.tables import PICKUP, STOP, FleetTables

    UNSERVED: cython.int
    UNUSED: cython.int
    RouteNode: Any
    RouteSummary: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.domains.fleets.tables import PICKUP, STOP, FleetTables


def saved_length(tables: FleetTables) -> int:
    """A saved plan is the number of routes and then, for each, its kind, its size and its visits."""
    return int(1 + 2 * tables.route_slots + tables.visit_count)


@cython.final
@cython.cclass
class FleetPlan:
    """After `link` or `unlink`, a route needs a `refresh`. No route from `route_limit` on is used.

    `cost` is that of the routes and of the prizes left, and `missing` counts the unserved visits that have no prize.
    `route_room` is the capacity that each vehicle has to spare as it sets out, in each dimension. With shipments,
    `node_room` is the same as it leaves each node.
    """

    if TYPE_CHECKING:
        head: Callable[[cython.int], cython.int]  # Inlined from plan.pxd.

    def __init__(self, tables: FleetTables, budget: Budget | None) -> None:
        self.tables, self.block = tables, Block(budget)
        slots: cython.size_t = tables.route_slots
        nodes: cython.size_t = tables.visit_count + 2 * slots
        rooms: cython.size_t = (slots + nodes * tables.has_shipments) * tables.dimensions
        size = nodes * cython.sizeof(RouteNode) + slots * cython.sizeof(RouteSummary) + 8 * rooms
        self.block.require(size + (tables.kind_count + tables.visit_count) * cython.sizeof(cython.int))
        self.nodes = cython.cast(cython.pointer[RouteNode], self.block.data)
        self.routes = cython.cast(cython.pointer[RouteSummary], self.nodes + nodes)
        self.route_room = cython.cast(cython.p_longlong, self.routes + slots)
        self.node_room = self.route_room + slots * tables.dimensions
        self.in_use = cython.cast(cython.p_int, self.route_room + rooms)  # Vehicles, by kind.
        self.sequence = self.in_use + tables.kind_count  # Scratch.
        self.clear()

    def clear(self) -> cython.void:
        self.cost = self.missing = self.route_limit = 0
        for kind in range(self.tables.kind_count):
            self.in_use[kind] = 0
        for route in range(self.tables.route_slots):
            self.routes[route] = RouteSummary(0, 0, UNUSED, 0, True)
            self.route_room[route * self.tables.dimensions] = -1  # So the test of capacity passes it over.
        for visit in range(self.tables.visit_count):
            self.nodes[visit].route, self.nodes[visit].place = UNSERVED, self.tables.visits[visit].place
            self.count_absence(visit, 1)

    # Changes

    def open_route(self, kind: cython.int) -> cython.int:
        route: cython.int = 0
        while self.routes[route].kind != UNUSED:
            route += 1
        self.route_limit = max(self.route_limit, route + 1)
        head = self.head(route)
        self.nodes[head].route = self.nodes[head + 1].route = route
        self.nodes[head].next, self.nodes[head + 1].previous = head + 1, head
        self.set_kind(route, kind)
        return route

    def set_kind(self, route: cython.int, kind: cython.int) -> cython.void:
        if self.routes[route].kind != UNUSED:
            self.in_use[self.routes[route].kind] -= 1
        self.routes[route].kind = kind
        if kind == UNUSED:
            self.route_room[route * self.tables.dimensions] = -1
            return
        self.in_use[kind] += 1
        head = self.head(route)
        self.nodes[head].place, self.nodes[head + 1].place = self.tables.kinds[kind].start, self.tables.kinds[kind].end
        self.join(head, self.nodes[head].next)
        self.join(self.nodes[head + 1].previous, head + 1)

    def join(self, node: cython.int, following: cython.int) -> cython.void:
        here, there = self.nodes + node, self.nodes + following
        here.next, there.previous = following, node
        here.distance = self.tables.travel.distance(here.place, there.place)
        here.duration = self.tables.travel.duration(here.place, there.place, here.distance)

    def link(self, visit: cython.int, after: cython.int) -> cython.void:
        self.join(visit, self.nodes[after].next)
        self.join(after, visit)
        self.nodes[visit].route = self.nodes[after].route
        self.routes[self.nodes[visit].route].size += 1
        self.count_absence(visit, -1)

    def unlink(self, visit: cython.int) -> cython.void:
        self.join(self.nodes[visit].previous, self.nodes[visit].next)
        self.routes[self.nodes[visit].route].size -= 1
        self.nodes[visit].route = UNSERVED
        self.count_absence(visit, 1)

    def unlink_request(self, request: cython.int) -> cython.void:
        self.unlink(request)
        if self.tables.visits[request].role == PICKUP:
            self.unlink(request + 1)

    def count_absence(self, visit: cython.int, change: cython.int) -> cython.void:
        if self.tables.visits[visit].prize == INFINITY:
            self.missing += change
        else:
            self.cost += change * self.tables.visits[visit].prize

    def list_visits(self, route: cython.int, visits: cython.p_int) -> cython.int:
        node = self.head(route)
        for at in range(self.routes[route].size):
            visits[at] = node = self.nodes[node].next
        return self.routes[route].size

    # What is known of a route

    def refresh(self, route: cython.int) -> cython.bint:
        """Work out a route's cost, loads and times, and say whether it keeps every rule. An empty one is given up."""
        summary = self.routes + route
        cost: cython.double = 0
        summary.feasible = True
        if summary.size == 0:
            self.set_kind(route, UNUSED)
        else:
            summary.feasible = self.refresh_loads(route)
            cost = self.tables.kinds[summary.kind].fixed_cost + self.nodes[self.head(route) + 1].distance
            if cost == INFINITY or (self.tables.timed and not self.refresh_times(route)):
                summary.feasible, cost = False, summary.cost
        self.cost += cost - summary.cost
        summary.cost = cost
        return summary.feasible

    def refresh_loads(self, route: cython.int) -> cython.bint:
        """Also checks the skills, and leaves the route's length as the `distance` of its end."""
        kind, head, dimensions = self.routes[route].kind, self.head(route), self.tables.dimensions
        room = self.route_room + route * dimensions
        feasible: cython.bint = True
        for dimension in range(dimensions):
            spare: cython.longlong = self.tables.capacities[kind, dimension]
            length: cython.double = self.nodes[head].distance
            node = self.nodes[head].next
            while node != head + 1:
                spare -= self.tables.demands[node, dimension] if self.tables.visits[node].role == STOP else 0
                feasible &= self.tables.has_skills[node, kind]
                length += self.nodes[node].distance
                node = self.nodes[node].next
            room[dimension], self.nodes[head + 1].distance = spare, length
            feasible &= spare >= 0
            if self.tables.has_shipments:
                self.node_room[head * dimensions + dimension] = spare
                node = self.nodes[head].next
                while node != head + 1:
                    spare += self.tables.demands[node, dimension] * (
                        -1 if self.tables.visits[node].role == PICKUP else 1
                    )
                    self.node_room[node * dimensions + dimension] = spare
                    feasible &= spare >= 0
                    node = self.nodes[node].next
        return feasible

    def refresh_times(self, route: cython.int) -> cython.bint:
        kind, head, nodes = self.routes[route].kind, self.head(route), self.nodes
        vehicle = self.tables.kinds + kind
        nodes[head].leaves = vehicle.opens
        arrival: cython.double = vehicle.opens + nodes[head].duration
        busy: cython.double = nodes[head].duration
        node = nodes[head].next
        while node != head + 1:
            nodes[node].leaves = self.tables.earliest_start(node, arrival) + self.tables.visits[node].service
            arrival = nodes[node].leaves + nodes[node].duration
            busy += self.tables.visits[node].service + nodes[node].duration
            node = nodes[node].next
        self.routes[route].busy = busy
        if arrival > vehicle.closes or arrival == INFINITY:
            return False
        latest: cython.double = vehicle.closes
        nodes[node].latest = latest
        while (node := nodes[node].previous) != head:
            latest = self.tables.latest_arrival(
                node, latest - (nodes[node].duration + self.tables.visits[node].service)
            )
            nodes[node].latest = latest
        if arrival - vehicle.opens <= vehicle.max_duration:
            return True
        return self.tables.departure(kind, self.sequence, self.list_visits(route, self.sequence)) < INFINITY

    def recompute(self) -> cython.void:
        """Add up the cost afresh, without the rounding errors of many changes."""
        self.cost = self.missing = 0
        for route in range(self.route_limit):
            self.cost += self.routes[route].cost
        for visit in range(self.tables.visit_count):
            if self.nodes[visit].route == UNSERVED:
                self.count_absence(visit, 1)

    # Copies

    def copy_route(self, source: FleetPlan, route: cython.int) -> cython.void:
        """The totals, and the visits that the route has lost, are for the caller to copy."""
        dimensions = self.tables.dimensions
        if self.routes[route].kind != UNUSED:
            self.in_use[self.routes[route].kind] -= 1
        self.routes[route] = source.routes[route]
        for at in range(route * dimensions, (route + 1) * dimensions):
            self.route_room[at] = source.route_room[at]
        if self.routes[route].kind == UNUSED:
            return
        self.in_use[self.routes[route].kind] += 1
        node = self.head(route)
        for _ in range(self.routes[route].size + 2):
            self.nodes[node] = source.nodes[node]
            for at in range(node * dimensions, (node + self.tables.has_shipments) * dimensions):
                self.node_room[at] = source.node_room[at]
            node = source.nodes[node].next

    def write(self, saved: cython.p_int) -> cython.void:
        saved[0] = 0
        at: cython.int = 1
        for route in range(self.route_limit):
            if self.routes[route].kind != UNUSED:
                saved[0] += 1
                saved[at], saved[at + 1] = self.routes[route].kind, self.list_visits(route, saved + at + 2)
                at += 2 + saved[at + 1]

    def read(self, saved: cython.pointer[cython.const[cython.int]]) -> cython.void:
        """A route that breaks a rule loses requests, the last ones first, until it keeps them all."""
        self.clear()
        at: cython.int = 1
        for _ in range(saved[0]):
            route = self.open_route(saved[at])
            end = self.head(route) + 1
            for step in range(saved[at + 1]):
                self.link(saved[at + 2 + step], self.nodes[end].previous)
            at += 2 + saved[at + 1]
            while not self.refresh(route):
                self.unlink_request(self.tables.request_of(self.nodes[end].previous))
        self.recompute()
