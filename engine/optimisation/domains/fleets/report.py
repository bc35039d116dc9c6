"""Writes out a saved plan: each route's schedule, and why each request that is left out is so."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.optimisation.domains.fleets.instance import FleetInstance

if TYPE_CHECKING:
    from engine.native import INFINITY
    from engine.optimisation.domains.fleets.insertion import NO_VEHICLE, NO_WAY, NOTHING, Inserter
    from engine.optimisation.domains.fleets.plan import UNSERVED, UNUSED, FleetPlan
    from engine.optimisation.domains.fleets.tables import PICKUP, STOP, FleetTables
    from engine.rng import Random
else:
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.optimisation.domains.fleets.insertion import NO_VEHICLE, NO_WAY, NOTHING, Inserter
    from cython.cimports.engine.optimisation.domains.fleets.plan import UNSERVED, UNUSED, FleetPlan
    from cython.cimports.engine.optimisation.domains.fleets.tables import PICKUP, STOP, FleetTables
    from cython.cimports.engine.rng import Random

# In the order of the obstacles in insertion.pxd.
RULED_OUT = (
    "Every kind of vehicle has a `count` of 0.",
    "No vehicle has the `skills` that it needs.",
    "Its `demand` is more than the `capacity` of any vehicle that may serve it.",
    "There is no way to where it is `at`, or on from there to a vehicle's `end`.",
    "No vehicle can get there within its `windows`.",
    "No vehicle can serve it and reach its end within the vehicle's own `window`.",
    "Serving it takes longer than any vehicle's `max_duration`.",
)
NOT_WORTH_IT = "Its `prize` is less than it would cost to serve."
NOT_REACHED = "The search's `budget` ended before it was given a place."
NO_ROOM = "The vehicles that could serve it have no `capacity` left, and their `count` is used up."
NO_TIME = "The vehicles with room for it have no time, given {}, and their `count` is used up."
NO_LEGS = "No route has legs to and from where it is `at`, and the vehicles' `count` is used up."
DIGITS = 9  # Decimals of a time or a distance: fewer than rounding errors reach.
MOST_PLACES_PROVEN = 20


@cython.final
@cython.cclass
class PlanReport:
    instance: Any
    tables: FleetTables
    plan: FleetPlan
    inserter: Inserter

    def __init__(self, instance: FleetInstance, tables: FleetTables) -> None:
        self.instance, self.tables, self.plan = instance, tables, FleetPlan(tables, None)
        self.inserter = Inserter(self.plan, None, Random(0))

    def solution(self, saved: bytes) -> dict[str, Any]:
        self.plan.read(cython.cast(cython.p_int, cython.cast(cython.p_char, saved)))
        unserved = []
        reason = ""
        for visit in range(self.tables.visit_count):
            if self.plan.nodes[visit].route == UNSERVED:
                reason = self.why_unserved(visit) if self.tables.request_of(visit) == visit else reason
                unserved.append({"id": self.instance.visits[visit].id, "reason": reason})
        return {"routes": [self.schedule(route) for route in range(self.plan.route_limit)], "unserved": unserved}

    def schedule(self, route: cython.int) -> dict[str, Any]:
        """The vehicle sets out so as not to wait at its first stop, and then serves each as early as it can."""
        nodes, kind, head = self.plan.nodes, self.plan.routes[route].kind, self.plan.head(route)
        visits = self.plan.sequence
        count = self.plan.list_visits(route, visits)
        now: cython.double = self.tables.departure(kind, visits, count)
        departure: cython.double = max(
            now, self.tables.earliest_start(visits[0], now + nodes[head].duration) - nodes[head].duration
        )
        load = [0] * self.tables.dimensions
        for at in range(count):
            if self.tables.visits[visits[at]].role == STOP:
                self.add_load(load, visits[at], 1)
        first_load = self.shown_load(load)
        stops = []
        now += nodes[head].duration
        for at in range(count):
            visit = visits[at]
            start = self.tables.earliest_start(visit, now)
            self.add_load(load, visit, 1 if self.tables.visits[visit].role == PICKUP else -1)
            times = {"arrival": shown(now if at else start), "start": shown(start)}
            stops.append({"id": self.instance.visits[visit].id, **times, "load": self.shown_load(load)})
            now = start + self.tables.visits[visit].service + nodes[visit].duration
        length = nodes[head + 1].distance
        whole = {"distance": int(length) if length == int(length) else length, "load": first_load}
        times = {"departure": shown(departure), "finish": shown(now)}
        return {"vehicle": self.instance.vehicles[kind].id, **whole, **times, "stops": stops}

    @cython.cfunc
    def add_load(self, load: list[int], visit: cython.int, sign: cython.int) -> cython.void:
        for dimension in range(self.tables.dimensions):
            load[dimension] += sign * self.tables.demands[visit, dimension]

    def shown_load(self, load: list[int]) -> Any:
        amounts = [
            whole / unit if whole % unit else whole // unit for whole, unit in zip(load, self.tables.units, strict=True)
        ]
        return amounts if self.instance.load_is_list else amounts[0]

    # Why a request is left out

    def obstacle(self, request: cython.int) -> int:
        """Return what stops the kind of vehicle that comes nearest to serving the request by itself."""
        furthest: cython.int = NO_VEHICLE
        for kind in range(self.tables.kind_count):
            furthest = max(furthest, self.inserter.obstacle(request, kind))
            if furthest == NOTHING:
                break
        return int(furthest)

    def why_unserved(self, request: cython.int) -> str:
        if (obstacle := self.obstacle(request)) != NOTHING:
            return RULED_OUT[obstacle]
        self.inserter.best.cost = INFINITY
        self.inserter.try_new_routes(request)
        if self.inserter.best.cost < INFINITY or self.inserter.find(request, INFINITY, cython.NULL, 0):
            return NOT_WORTH_IT if self.tables.visits[request].prize < INFINITY else NOT_REACHED
        for route in range(self.plan.route_limit):
            kind = self.plan.routes[route].kind
            room = self.plan.route_room + route * self.tables.dimensions
            if self.tables.visits[request].role == PICKUP:
                room = cython.address(self.tables.capacities[kind, 0])  # It is empty at its end, if not before.
            if kind != UNUSED and self.tables.has_skills[request, kind] and self.tables.fits(request, room):
                vehicle = self.tables.kinds + kind
                limits = ["the stops' `windows`"] * self.tables.has_windows
                limits += ["their own `window`"] * (vehicle.closes < INFINITY)
                limits += ["their `max_duration`"] * (vehicle.max_duration < INFINITY)
                return NO_TIME.format(" and ".join(limits)) if limits else NO_LEGS
        return NO_ROOM

    def proves_some_unservable(self, is_metric: bool) -> bool:
        """Say whether no plan can serve all the requests without a prize. `is_metric`: no detour is ever quicker."""
        requests = [
            visit
            for visit in range(self.tables.visit_count)
            if self.tables.request_of(visit) == visit and self.tables.visits[visit].prize == INFINITY
        ]
        demands, capacities = np.asarray(self.tables.demands), np.asarray(self.tables.capacities)
        stops = [request for request in requests if not self.instance.visits[request].is_pickup]
        counts = np.array([kind.count for kind in self.instance.vehicles], object)
        if (demands[stops].sum(axis=0) > counts @ capacities.astype(object)).any():
            return True
        worst, request = min([(self.obstacle(request), request) for request in requests], default=(NOTHING, 0))
        return bool(worst < NO_WAY or (worst != NOTHING and (is_metric or self.has_no_shortcuts(request))))

    def has_no_shortcuts(self, request: cython.int) -> bool:
        """Say whether a trip for the request alone is the quickest way to serve it."""
        ends = {(self.tables.kinds[kind].start, False) for kind in range(self.tables.kind_count)}
        ends |= {(self.tables.kinds[kind].end, True) for kind in range(self.tables.kind_count)}
        ends.discard((self.tables.travel.nowhere, True))
        if self.tables.visits[request].role == PICKUP:
            ends.add((self.tables.visits[request].place, False))
        return len(ends) <= MOST_PLACES_PROVEN and all(self.tables.travel.has_no_shortcut(*end) for end in ends)


def shown(time: float) -> float:
    time = round(time, DIGITS)
    return int(time) if time.is_integer() else time
