"""Checks a fleet's plan against the request, and finds the best plan of a tiny one, with no code of the engine's."""

import functools
import itertools
import math
from collections import Counter
from decimal import Decimal

import pytest

SLACK = 1e-7


class Fleet:
    def __init__(self, problem):
        self.problem = problem
        self.kinds = {kind.get("id", at): kind for at, kind in enumerate(problem["vehicles"])}
        self.requests = [[stop] for stop in problem.get("stops", [])]
        self.requests += [
            [
                shipment | shipment[end] | {"end": end, "pickup": shipment["pickup"]["id"]}
                for end in ("pickup", "delivery")
            ]
            for shipment in problem.get("shipments", [])
        ]
        self.visits = {visit["id"]: visit for request in self.requests for visit in request}

    def leg(self, a, b):
        """Return its distance and duration."""
        if b == "anywhere" or a == b:
            return 0, 0
        problem = self.problem
        distance = (
            problem["matrix"][a][b] if "matrix" in problem else math.dist(*(problem["points"][p] for p in (a, b)))
        )
        distance = math.inf if distance is None else distance
        duration = problem["durations"][a][b] if "durations" in problem else distance / problem.get("speed", 1)
        return distance, duration

    def legs(self, kind, visits):
        places = [kind.get("start", 0), *(visit["at"] for visit in visits), kind.get("end", kind.get("start", 0))]
        return [self.leg(a, b) for a, b in itertools.pairwise(places)]

    def loads(self, kind, visits):
        """Return the load at the start and after each visit, or None if the vehicle cannot do these in this order."""
        amounts = [[Decimal(str(x)) for x in as_list(visit.get("demand", 0))] for visit in visits]
        loads = [
            [
                sum(each[d] for each, v in zip(amounts, visits, strict=True) if "end" not in v and d < len(each))
                for d in range(2)
            ]
        ]
        on_board = set()
        for visit, amount in zip(visits, amounts, strict=True):
            if visit.get("end") == "delivery" and visit["pickup"] not in on_board:
                return None
            on_board ^= {visit["pickup"]} if "end" in visit else set()
            sign = 1 if visit.get("end") == "pickup" else -1
            loads.append([had + sign * more for had, more in itertools.zip_longest(loads[-1], amount, fillvalue=0)])
        limits = [Decimal(str(x)) for x in as_list(kind.get("capacity", []))]
        overloaded = any(amount > limit for load in loads for amount, limit in zip(load, limits, strict=False))
        skilled = all(set(visit.get("skills", [])) <= set(kind.get("skills", [])) for visit in visits)
        return loads if skilled and not (on_board or overloaded) else None

    def check(self, result):
        """Return how many visits without a prize are left out."""
        solution, cost = result["solution"], 0
        served = [stop["id"] for route in solution["routes"] for stop in route["stops"]]
        left = [stop["id"] for stop in solution["unserved"]]
        assert Counter(served + left) == Counter(self.visits.keys())
        for name, count in Counter(route["vehicle"] for route in solution["routes"]).items():
            assert count <= self.kinds[name].get("count", 1)
        for route in solution["routes"]:
            cost += self.check_route(route)
        cost += sum(request[0].get("prize", 0) for request in self.requests if request[0]["id"] in left)
        assert result["objective"] == pytest.approx(cost) and math.isfinite(cost)
        assert all("`" in stop["reason"] for stop in solution["unserved"])
        missing = sum("prize" not in self.visits[name] for name in left)
        assert result["outcome"] in (("unknown", "infeasible") if missing else ("feasible", "optimal"))
        return missing

    def check_route(self, route):
        kind, visits = self.kinds[route["vehicle"]], [self.visits[stop["id"]] for stop in route["stops"]]
        legs, loads = self.legs(kind, visits), self.loads(kind, visits)
        assert visits and loads
        for told, load in zip([route, *route["stops"]], loads, strict=True):
            assert as_list(told["load"]) == [float(amount) for amount in load[: len(as_list(told["load"]))]]
        opens, closes = kind.get("window", [0, math.inf])
        now = route["departure"]
        for visit, told, (_, duration) in zip(visits, route["stops"], legs, strict=False):
            assert told["arrival"] == pytest.approx(now + duration, abs=SLACK) and told["start"] >= told["arrival"]
            assert any(a - SLACK <= told["start"] <= b + SLACK for a, b in visit.get("windows", [[0, math.inf]]))
            now = told["start"] + visit.get("service", 0)
        assert route["finish"] == pytest.approx(now + legs[-1][1], abs=SLACK)
        assert opens <= route["departure"] and route["finish"] <= closes + SLACK
        assert route["finish"] - route["departure"] <= kind.get("max_duration", math.inf) + SLACK
        assert route["distance"] == pytest.approx(sum(distance for distance, _ in legs))
        return route["distance"] + kind.get("fixed_cost", 0)

    # Exhaustive search, for whole-number times

    def route_cost(self, kind, visits):
        legs = self.legs(kind, visits)
        opens, closes = kind.get("window", [0, math.inf])
        if sum(duration for _, duration in legs) > kind.get("max_duration", math.inf):
            return math.inf

        def finish(now):
            for visit, (_, duration) in zip(visits, legs, strict=False):
                windows = visit.get("windows", [[0, math.inf]])
                now = min((max(a, now + duration) for a, b in windows if now + duration <= b), default=math.inf)
                now += visit.get("service", 0)
            return now + legs[-1][1]

        for departure in range(opens, 130):
            if (end := finish(departure)) > closes or end == math.inf:
                break
            if end - departure <= kind.get("max_duration", math.inf):
                return sum(d for d, _ in legs) + kind.get("fixed_cost", 0) if self.loads(kind, visits) else math.inf
        return math.inf

    def optimum(self):
        """Return the fewest visits missed, and the least cost with so few."""
        vehicles = [name for name, kind in self.kinds.items() for _ in range(kind.get("count", 1))]

        @functools.cache
        def cheapest(name, requests):
            orders = itertools.permutations(visit for at in requests for visit in self.requests[at])
            return min(self.route_cost(self.kinds[name], order) for order in orders) if requests else 0

        plans = []
        for owners in itertools.product(range(-1, len(vehicles)), repeat=len(self.requests)):
            shares = [tuple(at for at, owner in enumerate(owners) if owner == v) for v in range(len(vehicles))]
            left = [request for request, owner in zip(self.requests, owners, strict=True) if owner < 0]
            cost = sum(map(cheapest, vehicles, shares)) + sum(request[0].get("prize", 0) for request in left)
            if cost < math.inf:
                plans.append((sum(len(request) for request in left if "prize" not in request[0]), cost))
        return min(plans)


def as_list(amount):
    return amount if isinstance(amount, list) else [amount]
