"""A vehicle routing problem, and the translation of its plans."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from engine.budget import Budget
from engine.errors import Invalid, quote, within
from engine.optimisation.domains.fleets.instance import FleetInstance, Geography
from engine.optimisation.domains.fleets.landscape import FleetLandscape
from engine.optimisation.domains.fleets.plan import saved_length
from engine.optimisation.domains.fleets.report import PlanReport
from engine.optimisation.domains.fleets.tables import FleetTables
from engine.optimisation.problem import OptimisationProblem, read_list
from engine.optimisation.road_places import RoadPlaces
from engine.result import Outcome, Result
from engine.rng import Random


class FleetProblem(OptimisationProblem):
    kind = "vehicle_routing"
    interface = None  # Its landscape has no numbered neighbours for the general methods.
    roads: RoadPlaces | None = None

    def __init__(self, instance: FleetInstance) -> None:
        self.instance = instance

    def prepare(self) -> None:
        instance = self.instance

        def tabulate() -> FleetTables:
            return FleetTables(instance, instance.geography or Geography("matrix", roads.costs()))

        roads: Any = self.roads
        self.tables = self.prepared("fleet", tabulate)
        if roads:
            self.warn(*roads.warnings())
        geography = instance.geography
        is_metric = geography is None or (
            geography.metric in ("euclidean", "haversine") and geography.durations is None
        )
        self.cannot_serve_all = PlanReport(instance, self.tables).proves_some_unservable(is_metric)

    def landscape(self, budget: Budget, rng: Random) -> FleetLandscape:
        return FleetLandscape(self.tables, budget, rng)

    def cost_of(self, objective: float) -> float:
        """Only a plan that misses nothing can reach a target."""
        return min(objective, self.tables.missing_cost / 2)

    def objective_of(self, cost: float) -> float:
        return super().objective_of(cost % self.tables.missing_cost)

    def decode(self, saved: bytes) -> Any:
        return PlanReport(self.instance, self.tables).solution(saved)

    def concluded(self, result: Result, *, final: bool) -> Result:
        if self.roads:
            result = self.roads.concluded(result)
        if (solution := result.answer["solution"]) is None:
            return result
        prizes = {visit.id: visit.prize for visit in self.instance.visits}
        left = [prizes[stop["id"]] for stop in solution["unserved"]]
        if math.inf not in left:
            return result if self.instance.visits else replace(result, outcome=Outcome.OPTIMAL)
        # The cost of missing a stop has swamped the last digits of the objective.
        fixed_costs = {kind.id: kind.fixed_cost for kind in self.instance.vehicles}
        costs = [route["distance"] + fixed_costs[route["vehicle"]] for route in solution["routes"]]
        objective = super().objective_of(math.fsum([*costs, *filter(math.isfinite, left)]))
        outcome = Outcome.INFEASIBLE if self.cannot_serve_all else Outcome.UNKNOWN
        return replace(result, outcome=outcome, answer=result.answer | {"objective": objective})

    # Warm starts

    def check_solution(self, solution: Any) -> None:
        self._read_routes(solution)

    def encode(self, solution: Any) -> bytes:
        routes = self._read_routes(solution)
        numbers = [len(routes), *(number for kind, visits in routes for number in (kind, len(visits), *visits))]
        return np.pad(np.array(numbers, np.int32), (0, saved_length(self.tables) - len(numbers))).tobytes()

    def _read_routes(self, solution: Any) -> list[tuple[int, list[int]]]:
        """The problem may have changed since: stops and vehicles that it no longer has are passed over."""
        vehicles, visits = self.instance.vehicles, self.instance.visits
        kinds = {kind.id: number for number, kind in enumerate(vehicles)}
        numbers = {visit.id: number for number, visit in enumerate(visits)}
        free = [kind.count for kind in vehicles]
        seen: set[str | int] = set()
        routes = []
        for at, route in enumerate(_list_in(solution, "routes")):
            with within("routes", at):
                names = [_name_in(stop, "id", "stops", place) for place, stop in enumerate(_list_in(route, "stops"))]
                kind = kinds.get(_name_in(route, "vehicle"))
                for place, name in enumerate(names):
                    if name in seen:
                        raise Invalid(f"The stop {quote(name)} is served twice.", "stops", place, "id")
                    seen.add(name)
            served = self._whole_requests([numbers[name] for name in names if name in numbers])
            if served and kind is not None and free[kind]:
                free[kind] -= 1
                routes.append((kind, served))
        if seen and not routes:
            self.warn("The initial plan has no stop and vehicle of this problem, so the search began afresh.")
        return routes

    def _whole_requests(self, route: list[int]) -> list[int]:
        """Leave out the shipments that are not picked up and then delivered in this route."""
        visits, places = self.instance.visits, {visit: place for place, visit in enumerate(route)}

        def is_whole(visit: int) -> bool:
            pickup = visit - 1 if visit and visits[visit - 1].is_pickup else visit
            return not visits[pickup].is_pickup or places.get(pickup, math.inf) < places.get(pickup + 1, -1)

        return list(filter(is_whole, route))


def _list_in(value: Any, field: str) -> list[Any]:
    if not isinstance(value, dict):
        raise Invalid(f"Expected an object with {quote(field)}, as in a result's solution, not {quote(value)}.")
    with within(field):
        return read_list(value.get(field), None, field)


def _name_in(value: Any, field: str, *place: str | int) -> str | int:
    name = value.get(field) if isinstance(value, dict) else None
    if not isinstance(name, str | int) or isinstance(name, bool):
        raise Invalid(f"Expected an object whose {quote(field)} is a string or an integer.", *place)
    return name
