"""A fleet's rules as C arrays, which all the threads of a search share."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.optimisation.domains.fleets.instance import ALWAYS, FleetInstance, Geography
from engine.optimisation.problem import penalty_above

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.optimisation.domains.fleets.travel import Travel

    STOP: cython.int
    PICKUP: cython.int
    DELIVERY: cython.int
    VisitRules: Any
    VehicleRules: Any
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.optimisation.domains.fleets.travel import Travel

NEIGHBOURS = 100
UNLIMITED_LOAD = 2**62
# Times such as 10.1 + 20.2 must meet a limit of 30.3, so a limit is raised by some tens of rounding errors.
TIME_TOLERANCE = cython.declare(cython.const[cython.double], 1.00000000000001)


@cython.final
@cython.cclass
class FleetTables:
    """Loads are whole numbers, of which `units` make 1 in each dimension. So decimals add up exactly as written.

    A plan pays `missing_cost`, which outweighs all else, for each visit without a prize that it leaves out.
    """

    if TYPE_CHECKING:  # Inlined from tables.pxd.
        earliest_start: Callable[[cython.int, cython.double], cython.double]
        latest_arrival: Callable[[cython.int, cython.double], cython.double]
        fits: Callable[[cython.int, Any], cython.bint]
        request_of: Callable[[cython.int], cython.int]

    def __init__(self, instance: FleetInstance, geography: Geography) -> None:
        visits, vehicles = instance.visits, instance.vehicles
        places = [visit.place for visit in visits] + [place for kind in vehicles for place in (kind.start, kind.end)]
        self.travel = Travel(geography, np.unique([place for place in places if place is not None]), instance.speed)
        self.visit_count, self.kind_count = len(visits), len(vehicles)
        self.request_count = len(visits) - sum([visit.is_pickup for visit in visits])
        self.route_slots = min(sum([kind.count for kind in vehicles]), self.request_count)
        self.has_shipments = self.request_count < len(visits)
        self.has_prizes = any(visit.prize < INFINITY for visit in visits)
        self.has_windows = any(list(visit.windows) != [ALWAYS] for visit in visits)
        limited = any(min(kind.window[1], kind.max_duration) < INFINITY for kind in vehicles)
        self.timed = self.has_windows or limited or geography.durations is not None
        self._tabulate_rules(instance)
        self._tabulate_loads(instance)
        skills = {wanted: [wanted <= kind.skills for kind in vehicles] for wanted in {visit.skills for visit in visits}}
        self.has_skills = np.array([skills[visit.skills] for visit in visits], np.uint8).reshape(-1, len(vehicles))
        self._rank_visits(instance)
        self._price_missing(instance)

    @property
    def nbytes(self) -> int:
        return int(self.travel.nbytes + self.visit_count * (4 * NEIGHBOURS + self.kind_count + 300))

    def _tabulate_rules(self, instance: FleetInstance) -> None:
        memory: Block = Block()
        self.memory = memory
        memory.require(self.visit_count * cython.sizeof(VisitRules) + self.kind_count * cython.sizeof(VehicleRules))
        self.visits = cython.cast(cython.pointer[VisitRules], memory.data)
        self.kinds = cython.cast(cython.pointer[VehicleRules], self.visits + self.visit_count)
        numbers = self.travel.numbers
        windows: list[tuple[float, float]] = []
        at: cython.int
        for at, visit in enumerate(instance.visits):
            rules = self.visits + at
            rules.role = PICKUP if visit.is_pickup else DELIVERY if at and self.visits[at - 1].role == PICKUP else STOP
            rules.place, rules.service, rules.prize = numbers[visit.place], visit.service, visit.prize
            rules.first_window = len(windows)
            windows += [(opens, closes * TIME_TOLERANCE) for opens, closes in visit.windows]
            rules.last_window = len(windows) - 1
            rules.opens, rules.closes = windows[rules.first_window][0], windows[rules.last_window][1]
        self.windows = np.array(windows, np.float64).reshape(-1, 2)
        for at, kind in enumerate(instance.vehicles):
            vehicle = self.kinds + at
            vehicle.start, vehicle.end = numbers[kind.start], numbers.get(kind.end, self.travel.nowhere)
            vehicle.opens, vehicle.closes = kind.window[0], kind.window[1] * TIME_TOLERANCE
            vehicle.max_duration, vehicle.fixed_cost = kind.max_duration * TIME_TOLERANCE, kind.fixed_cost
            vehicle.count = min(kind.count, self.request_count)

    def _tabulate_loads(self, instance: FleetInstance) -> None:
        loads = [visit.demand for visit in instance.visits] + [kind.capacity for kind in instance.vehicles]
        self.dimensions = max(1, max(map(len, loads)))
        totals = [sum([visit.demand[at] for visit in instance.visits if visit.demand]) for at in range(self.dimensions)]
        self.units = [10 ** min(30, 17 - math.floor(math.log10(total or 1))) for total in totals]
        self.demands = _in_units(loads[: self.visit_count], self.units, math.ceil, 0)
        self.capacities = _in_units(loads[self.visit_count :], self.units, math.floor, UNLIMITED_LOAD)

    def _rank_visits(self, instance: FleetInstance) -> None:
        """List each visit's neighbours, and the orders in which requests may be inserted."""
        places = np.array([self.visits[at].place for at in range(self.visit_count)], np.int32)
        self.neighbour_count = min(NEIGHBOURS, self.visit_count)
        neighbours = np.empty((self.visit_count, self.neighbour_count), np.int32)
        for visit, place in enumerate(places):
            row = self.travel.round_trips(place, places)
            row[visit] = -1  # Each is its own first neighbour.
            nearest = np.argpartition(row, self.neighbour_count - 1)[: self.neighbour_count]
            neighbours[visit] = nearest[np.lexsort((nearest, row[nearest]))]
        self.neighbours = neighbours

        depots = {self.kinds[at].start for at in range(self.kind_count)}
        from_depot = np.min([self.travel.distances_from(depot, places) for depot in depots], axis=0)
        demands = np.asarray(self.demands)
        bulk = (demands / np.maximum(1, demands.sum(axis=0))).sum(axis=1)
        spans = np.array([(visit.windows[0][0], visit.windows[len(visit.windows) - 1][1]) for visit in instance.visits])
        opens, closes = spans.reshape(-1, 2).T
        self.sort_keys = np.array([-bulk, -from_depot, from_depot, closes - opens, opens, -closes])

        prizes = np.array([visit.prize for visit in instance.visits])
        order = np.lexsort((-from_depot, prizes < INFINITY))
        self.first_order = np.array([visit for visit in order if self.request_of(visit) == visit], np.int32)

    def _price_missing(self, instance: FleetInstance) -> None:
        if (table := self.travel.distances) is not None:
            longest = table.max(where=table < INFINITY, initial=0)
        else:
            every = np.arange(self.travel.size, dtype=np.int32)
            longest = 2 * self.travel.distances_from(0, every).max() + 1
        fixed = self.route_slots * max([kind.fixed_cost for kind in instance.vehicles])
        prizes = sum([visit.prize for visit in instance.visits if visit.prize < INFINITY])
        self.missing_cost = penalty_above(1 + 2 * self.visit_count * longest + fixed + prizes)

    def departure(
        self, kind: cython.int, visits: cython.pointer[cython.const[cython.int]], count: cython.int
    ) -> cython.double:
        """Return the earliest time to set out so that a route keeps its windows and `max_duration`, or infinity.

        Setting out later never ends a route sooner. So one that lasts too long must be put off by at least the excess,
        which helps only if it has to wait somewhere.
        """
        vehicle = self.kinds + kind
        setting_out = vehicle.opens
        while True:
            now, here = setting_out, vehicle.start
            waits: cython.bint = False
            for at in range(count):
                place = self.visits[visits[at]].place
                arrival = now + self.travel.duration(here, place, self.travel.distance(here, place))
                now = self.earliest_start(visits[at], arrival)
                waits |= now > arrival
                now, here = now + self.visits[visits[at]].service, place
            now += self.travel.duration(here, vehicle.end, self.travel.distance(here, vehicle.end))
            if now > vehicle.closes or now == INFINITY:
                return INFINITY
            if now <= (setting_out + vehicle.max_duration) * TIME_TOLERANCE:
                return setting_out
            if not waits:
                return INFINITY
            setting_out = now - vehicle.max_duration / TIME_TOLERANCE


def _in_units(
    loads: list[Sequence[float]], units: list[int], rounded: Callable[[Fraction], int], default: int
) -> NDArray[np.int64]:
    whole = np.full((len(loads), len(units)), default, np.int64)
    known: dict[tuple[float, ...], list[int]] = {}
    for row, load in enumerate(map(tuple, loads)):
        if load and load not in known:
            amounts = [rounded(Fraction(repr(amount)) * unit) for amount, unit in zip(load, units, strict=True)]
            known[load] = [min(amount, UNLIMITED_LOAD) for amount in amounts]
        whole[row] = known.get(load, default)
    return whole
