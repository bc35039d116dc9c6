"""Reads a vehicle routing problem."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, Place, quote, within
from engine.optimisation.domains.fleets.instance import ALWAYS, FleetInstance, Geography, Name, VehicleKind, Visit
from engine.optimisation.domains.fleets.problem import FleetProblem
from engine.problem import Problem
from schemas import base, values
from schemas.base import array_of, object_of
from schemas.optimisation import fields as shared
from schemas.optimisation.fleets.members import (
    LARGEST_AMOUNT,
    LOAD,
    NAME,
    ShipmentSchema,
    StopSchema,
    VehicleSchema,
)
from schemas.optimisation.fleets.vrplib import read_vrplib
from schemas.optimisation.map_places import MapPlaces, graph_field
from schemas.paths.graph.nodes import NODE
from schemas.paths.results import snapped_field
from schemas.problem_schema import ProblemSchema

MOST_VISITS = 10_000
MOST_KINDS = 1_000


STOPS = array_of(object_of(id=NAME, arrival=shared.NUMBER, start=shared.NUMBER, load=LOAD))
ROUTE = object_of(
    vehicle=NAME, distance=shared.NUMBER, load=LOAD, departure=shared.NUMBER, finish=shared.NUMBER, stops=STOPS
)
PLAN = object_of(routes=array_of(ROUTE), unserved=array_of(object_of(id=NAME, reason={"type": "string"})))


def _list_field(description: str, member: base.Schema, most: int) -> base.Field:
    def read(value: Any) -> list[dict[str, Any]]:
        if len(values.sequence(value)) > most:
            raise Invalid(f"This may list {most:,}, not {len(value):,}.")
        return values.each(value, member.check)

    return base.Field(description, array_of(member.json_schema()), read)


def _read_matrix(value: Any) -> NDArray[np.float64]:
    """Null becomes infinity. The diagonal may hold anything."""
    rows = [[*row[:place], 0, *row[place + 1 :]] for place, row in enumerate(shared.square_rows(value))]
    matrix = values.table(rows, len(rows), 0, gaps=True, exact=False)
    for row, column in np.argwhere(matrix > LARGEST_AMOUNT)[:1].tolist():
        raise Invalid(f"Must be at most {LARGEST_AMOUNT:g}. Write null where there is no way.", row, column)
    return np.nan_to_num(matrix, copy=False, nan=np.inf)


class FleetSchema(ProblemSchema):
    """Share stops and shipments among vehicles, and order them, at the least distance and cost."""

    kind = "vehicle_routing"
    result_fields = shared.result_fields(PLAN, "The routes, and the stops left out.") | {"snapped": snapped_field(NODE)}

    points = base.Field("The [x, y] of each place.", shared.POINTS, shared.read_points)
    metric = shared.metric_field()
    matrix = base.Field(
        "The distance from each row's place to each column's. Null is no way.", shared.MATRIX_WITH_GAPS, _read_matrix
    )
    graph = graph_field()
    durations = base.Field(
        "Travel times, in the form of `matrix`. Default: the distances.", shared.MATRIX_WITH_GAPS, _read_matrix
    )
    speed = base.number("Instead of `durations`: the distance covered in one unit of time.", 1e-9, 1e9)
    vehicles = _list_field("Each kind of vehicle.", VehicleSchema(), MOST_KINDS)
    stops = _list_field("What is to be delivered from a vehicle's start, or just visited.", StopSchema(), MOST_VISITS)
    shipments = _list_field("What is to be carried from one place to another.", ShipmentSchema(), MOST_VISITS // 2)
    vrplib = base.text("Instead of all the other fields: the text of a VRPLIB, Solomon or Li and Lim file.")

    def build(self, fields: dict[str, Any]) -> FleetInstance:
        if "vrplib" not in fields:
            return _read_instance(fields, _read_geography(fields))
        for name in fields.keys() - {"vrplib"}:
            raise Invalid(f"Send either vrplib or {name}, not both.", name)
        with within("vrplib"):
            geography, document, warnings = read_vrplib(fields["vrplib"], MOST_VISITS)
            try:
                instance = _read_instance(self.check(document), geography)
            except Invalid as error:
                raise Invalid(f"{_member_at(document, error.findings[0][0])}: {error}") from None
        instance.warnings += warnings
        return instance

    def pose(self, built: FleetInstance, query: dict[str, Any]) -> FleetProblem:
        return FleetProblem(built)

    def link(self, problem: Any, read_problem: Callable[[Any], Problem]) -> None:
        if problem.instance.map_places:
            problem.roads = problem.instance.map_places.locate(read_problem)


def _member_at(document: dict[str, Any], place: Place) -> str:
    """Name the part of a file that became this part of a document."""
    if len(place) < 3:
        return "The file"
    member = document[str(place[0])][place[1]]
    node = member.get("pickup", member)["id"]
    return f"The {place[2]} of {'the vehicles' if place[0] == 'vehicles' else f'node {node}'}"


def _read_geography(fields: dict[str, Any]) -> Geography | None:
    source = base.one_of(fields, "points", "matrix", "graph")
    if source != "points" and "metric" in fields:
        raise Invalid(f"A metric goes with points; a {source} has its own distances.", "metric")
    if "durations" in fields:
        base.one_of(fields, "durations", "speed", "graph")
        if len(fields["durations"]) != len(fields[source]):
            raise Invalid(f"This needs a row for each of the {len(fields[source]):,} places.", "durations")
    if source == "graph":
        return None
    metric = "matrix" if source == "matrix" else fields.get("metric", "euclidean")
    with within(source):
        if metric == "haversine":
            shared.check_degrees(fields[source])
        elif metric == "euclidean" and np.abs(fields[source]).max() > LARGEST_AMOUNT:
            raise Invalid(f"Coordinates must be within ±{LARGEST_AMOUNT:g}.")
    return Geography(metric, fields[source], fields.get("durations"))


class MemberReader:
    """Checks what vehicles and visits must agree on: their places, their ids and the form of their loads."""

    def __init__(self, geography: Geography | None, map_places: MapPlaces | None) -> None:
        self.geography, self.map_places = geography, map_places
        self.first_load: tuple[Any, Place] | None = None
        self.ids: dict[str, set[Name]] = {"vehicle": set(), "stop": set()}

    def vehicle(self, fields: dict[str, Any], *at: str | int) -> VehicleKind:
        if self.map_places and "start" not in fields:
            raise Invalid("On a graph a vehicle needs a start: a node, or {x, y}.", *at, "start")
        start = self.place(fields.get("start", 0), *at, "start")
        end: int | None = start
        if "end" in fields:
            end = None if fields["end"] == "anywhere" else self.place(fields["end"], *at, "end")
        return VehicleKind(
            self.id("vehicle", fields.get("id", at[-1]), *at),
            fields["count"],
            start,
            end,
            self.load(fields.get("capacity"), *at, "capacity"),
            fields.get("window", ALWAYS),
            fields.get("max_duration", math.inf),
            fields["fixed_cost"],
            fields.get("skills", frozenset()),
        )

    def visit(self, fields: dict[str, Any], request: dict[str, Any], *at: str | int) -> Visit:
        prize = request.get("prize", math.inf)
        return Visit(
            self.id("stop", fields["id"], *at),
            self.place(fields["at"], *at, "at"),
            fields["service"],
            fields.get("windows") or [ALWAYS],
            self.load(request.get("demand"), *at[:2], "demand"),
            request.get("skills", frozenset()),
            0 if at[-1] == "delivery" and prize < math.inf else prize,
            is_pickup=at[-1] == "pickup",
        )

    def id(self, noun: str, name: Name, *at: str | int) -> Name:
        if name in self.ids[noun]:
            raise Invalid(f"Another {noun} has the id {quote(name)} too.", *at, "id")
        self.ids[noun].add(name)
        return name

    def place(self, sent: Any, *at: str | int) -> int:
        with within(*at):
            if self.map_places:
                return self.map_places.add(sent, *at)
            assert self.geography is not None
            count = len(self.geography.data)
            if type(sent) not in (int, float) or not 0 <= sent < count or sent % 1:
                raise Invalid(f"A place is an index from 0 to {count - 1:,} here, not {quote(sent)}.")
        return int(sent)

    def load(self, sent: float | list[float] | None, *at: str | int) -> list[float]:
        if sent is None or (sent == 0 and at[-1] == "demand"):
            return []
        amounts = sent if isinstance(sent, list) else [sent]
        first, place = self.first_load = self.first_load or (sent, at)
        if len(amounts) != (wanted := len(first) if isinstance(first, list) else 1):
            raise Invalid(f"This has {len(amounts)} numbers, but /{'/'.join(map(str, place))} has {wanted}.", *at)
        return amounts


def _read_instance(fields: dict[str, Any], geography: Geography | None) -> FleetInstance:
    stops, shipments = fields.get("stops", []), fields.get("shipments", [])
    if not fields.get("vehicles"):
        raise Invalid('List at least one kind of vehicle, such as {"id": "van", "count": 2}.', "vehicles")
    if "stops" not in fields and "shipments" not in fields:
        raise Invalid("A fleet needs stops, or shipments.", "stops")
    if (count := len(stops) + 2 * len(shipments)) > MOST_VISITS:
        raise Invalid(f"There may be {MOST_VISITS:,} stops, pickups and deliveries, not {count:,}.", "shipments")
    reader = MemberReader(geography, None if geography else MapPlaces(fields["graph"]))
    vehicles = [reader.vehicle(vehicle, "vehicles", at) for at, vehicle in enumerate(fields["vehicles"])]
    visits = [reader.visit(stop, stop, "stops", at) for at, stop in enumerate(stops)]
    for at, shipment in enumerate(shipments):
        visits += [reader.visit(shipment[end], shipment, "shipments", at, end) for end in ("pickup", "delivery")]
    load_is_list = reader.first_load is not None and isinstance(reader.first_load[0], list)
    return FleetInstance(vehicles, visits, load_is_list, fields.get("speed", 1), geography, reader.map_places)
