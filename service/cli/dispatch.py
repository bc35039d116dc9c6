"""Turns a sheet of stops, a map and a few flags into a fleet's problem, and its plan into GeoJSON."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from deepen_client.documents import Json
from service.cli.backends import Command
from service.cli.backends.interface import JobBackend
from service.cli.output.rounds import clock
from service.cli.readers import load_source
from service.cli.readers.ends import find_place
from service.cli.readers.sheets.stops import read_window
from service.cli.readers.source import FileOptions
from service.cli.request_options import override
from service.cli.terminal import CommandError, note

FLAGS = ("road_map", "vans", "capacity", "shift", "service", "speed", "geojson")
USUAL_START_S = 8 * 3600
USUAL_SPEED_KMH = 30
FAR_FROM_ROAD_M = 500
GEOMETRY_MS = 60_000
AMOUNT = click.FloatRange(0, 1e9)


def dispatch_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.option("--map", "road_map", metavar="ID|FILE", help="For a sheet of stops: a stored map, or a map file."),
        click.option("--vans", type=click.IntRange(1, 10**6), metavar="N", help="How many there are.  [default: 1]"),
        click.option("--capacity", type=AMOUNT, metavar="N", help="What each van holds."),
        click.option("--shift", metavar="08:00-17:00", help="When the vans may be out.  [default: the depot's window]"),
        click.option("--service", type=AMOUNT, metavar="MINUTES", help="At each stop that has no time of its own."),
        click.option(
            "--speed",
            type=click.FloatRange(0.1, 1e4),
            metavar="KM/H",
            help="If the map is in metres, or there is none.",
        ),
        click.option(
            "--geojson", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write the rounds."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


class Dispatch:
    """The depot is the place that `--start` names, or else the first. Times are in seconds from midnight."""

    def __init__(self, sheet: Json, options: dict[str, Any], backend: JobBackend) -> None:
        self.options, self.backend, self.metric = options, backend, sheet["metric"]
        self.places = {stop["id"]: stop for stop in sheet["stops"]}
        names = list(self.places)
        self.depot = self.places[names[0 if options["start"] is None else find_place(options["start"], names)]]
        self.end = self.depot if options["goal"] is None else self.places[names[find_place(options["goal"], names)]]
        self.stops = [stop for stop in sheet["stops"] if stop is not self.depot and stop is not self.end]
        self.warnings: list[str] = []
        for place in [self.depot] if self.end is self.depot else [self.depot, self.end]:
            if place.get("demand"):
                raise CommandError(
                    f"{place['id']!r} would be the depot, but has a demand. Name the depot with --start."
                )
            if place.get("service"):
                self.warnings.append(f"The service time of {place['id']!r} is not used: vans only start or end there.")
        if self.end is not self.depot and "windows" in self.end:
            self.warnings.append(f"The window of {self.end['id']!r} is not used. Say when the vans end with --shift.")
        if options["geojson"] and not options["geojson"].parent.is_dir():
            raise CommandError(f"There is no folder {options['geojson'].parent} to write the rounds in.")
        if options["geojson"] and self.metric != "haversine":
            raise CommandError("GeoJSON is in degrees, so --geojson needs a sheet with latitudes and longitudes.")
        self.map_id, self.speed = self._find_map(options["road_map"], options["speed"])

    def problem(self) -> Json:
        options = self.options
        if options["capacity"] is None and any(stop.get("demand") for stop in self.stops):
            self.warnings.append("There is no --capacity, so a van takes any load.")
        if self.map_id:
            where: Json = {"graph": {"ref": self.map_id}}
            places = {name: place["at"] for name, place in self.places.items()}
        else:
            where = {"points": [_position(place) for place in self.places.values()], "metric": self.metric}
            places = {name: index for index, name in enumerate(self.places)}
        van = {"id": "van", "count": options["vans"] or 1, "capacity": options["capacity"], "window": self._shift()}
        van |= {"start": places[self.depot["id"]], "end": places[self.end["id"]]}
        stops = [{"service": 60 * (options["service"] or 0)} | stop | {"at": places[stop["id"]]} for stop in self.stops]
        return {
            "type": "vehicle_routing",
            **where,
            "speed": self.speed and self.speed / 3.6,
            "vehicles": [van],
            "stops": stops,
        }

    def _find_map(self, name: str | None, speed: float | None) -> tuple[str | None, float | None]:
        """Return the stored map's id, and the speed in km/h unless its weights are times."""
        unit = "metres" if name is None else None
        if name is not None and (Path(name).exists() or not name.isalnum()):
            source = load_source(name, FileOptions(weight=self.options["weight"]))
            self.warnings += source.warnings
            override(source.request, "problem", {"directed": self.options["directed"] or None})
            name, unit = self.backend.store_problem(source.request["problem"]), source.unit
        elif self.options["directed"] or self.options["weight"]:
            raise CommandError("--directed and --weight say how to read a map's file, and --map names none.")
        if speed and unit == "seconds":
            raise CommandError("This map's weights are times already, so leave --speed out.")
        if not speed and unit == "metres":
            note(
                f"Vans drive at {USUAL_SPEED_KMH} km/h{'' if name else ' in straight lines'}. Change that with --speed."
            )
            return name, USUAL_SPEED_KMH
        if not speed and unit is None:
            note("The map's weights are taken as seconds. If they are metres, give a --speed.")
        return name, speed

    def _shift(self) -> list[int | None]:
        windows = [read_window(self.options["shift"])] if self.options["shift"] else self.depot.get("windows", [])
        if len(windows) > 1:
            raise CommandError("The depot has several windows. Give the vans' hours with --shift.")
        opens, closes = windows[0] if windows else (None, None)
        if opens is None:
            earliest = min(
                (window[0] or math.inf for stop in self.stops for window in stop.get("windows", [])), default=math.inf
            )
            opens = int(min(USUAL_START_S, earliest, closes or math.inf))
            note(f"Vans may leave from {clock(opens)}. Change that with --shift.")
        return [opens, closes]

    def warnings_about(self, result: Json | None) -> list[str]:
        snapped = (result or {}).get("snapped", [])
        places = [self.depot, self.end, *self.stops]
        far = {place["id"]: found["distance"] for place, found in zip(places, snapped, strict=False)}
        far = {name: distance for name, distance in far.items() if distance > FAR_FROM_ROAD_M}
        if not far:
            return self.warnings
        name = max(far, key=far.__getitem__)
        return [
            *self.warnings,
            f"Places far from any road: {len(far):,}, such as {name!r} at {far[name] / 1000:,.1f} km. "
            "Each was moved to the nearest. Check their coordinates.",
        ]

    def geojson(self, plan: Json) -> Json:
        """A line for each round, and a point for each stop."""
        features = []
        for van, route in enumerate(plan["routes"], start=1):
            places = [self.places[stop["id"]] for stop in route["stops"]]
            times = {"van": van, "departure": clock(route["departure"]), "finish": clock(route["finish"])}
            features.append(_feature("LineString", self._line([self.depot, *places, self.end]), times))
            for order, (place, stop) in enumerate(zip(places, route["stops"], strict=True), start=1):
                facts = {"name": stop["id"], "van": van, "order": order, "time": clock(stop["start"])}
                features.append(_feature("Point", _position(place), facts))
        for stop in plan["unserved"]:
            facts = {"name": stop["id"], "unserved": stop["reason"]}
            features.append(_feature("Point", _position(self.places[stop["id"]]), facts))
        return {"type": "FeatureCollection", "features": features}

    def _line(self, places: list[Json]) -> list[list[float]]:
        if not self.map_id:
            return list(map(_position, places))
        start, *via, goal = (place["at"] for place in places)
        query = {"ref": self.map_id, "start": start, "via": via, "goal": goal}
        job = self.backend.solve({"problem": query, "params": {"geometry": True}, "budget": {"time_ms": GEOMETRY_MS}})
        if not (line := (job["result"] or {}).get("geometry")):
            raise CommandError("The roads of a round could not be found again, so no GeoJSON was written.")
        return list(line * 2 if len(line) == 1 else line)


def _position(place: Json) -> list[float]:
    return [place["at"]["x"], place["at"]["y"]]


def _feature(kind: str, coordinates: list[Any], properties: Json) -> Json:
    return {"type": "Feature", "geometry": {"type": kind, "coordinates": coordinates}, "properties": properties}
