"""What OpenStreetMap's tags mean for a car. Its wiki has a page for each of `oneway`, `access` and `maxspeed`."""

import re
from collections.abc import Mapping

Tags = Mapping[str, str]

# In km/h, where a road has no `maxspeed`.
ROAD_SPEEDS = {
    "motorway": 110,
    "trunk": 85,
    "primary": 65,
    "secondary": 55,
    "tertiary": 45,
    "motorway_link": 60,
    "trunk_link": 50,
    "primary_link": 40,
    "secondary_link": 35,
    "tertiary_link": 30,
    "unclassified": 35,
    "residential": 30,
    "road": 25,
    "service": 15,
    "living_street": 10,
}
TRACK_SPEED = 15  # A track is a road only if it is signed for cars.
NAMED_SPEEDS = {"none": 130, "walk": 7, "living_street": 10, "urban": 50, "rural": 80, "motorway": 120}
KMH_PER_UNIT = {"": 1, "km/h": 1, "kmh": 1, "kph": 1, "mph": 1.609344, "knots": 1.852}
SPEED = re.compile(r"(?:[a-z]{2}:(?:zone:?)?)?([0-9]+(?:\.[0-9]+)?) *([a-z/]*)")

MODES = ("motorcar", "motor_vehicle", "vehicle")  # The most specific first. `access` is for all.
ALLOWED = {"yes", "designated", "permissive", "destination", "delivery", "customers", "discouraged", "unknown"}
# Other barriers, such as gates, are passable unless their `access` says otherwise.
SOLID_BARRIERS = {
    "bollard",
    "block",
    "bus_trap",
    "cycle_barrier",
    "jersey_barrier",
    "kissing_gate",
    "stile",
    "turnstile",
}


def speeds(tags: Tags) -> tuple[float, float]:
    """Return a car's speed in km/h along a way and against it: 0 where it may not go."""
    highway = tags.get("highway", "")
    signed = any(tags.get(mode) in ALLOWED for mode in MODES)
    usual = TRACK_SPEED if highway == "track" and signed else ROAD_SPEEDS.get(highway)
    if usual is None or tags.get("area") == "yes":
        return 0, 0
    oneway = _first(tags, *(f"oneway:{mode}" for mode in MODES), "oneway")
    if oneway is None and (highway == "motorway" or tags.get("junction") in ("roundabout", "circular")):
        oneway = "yes"

    def speed(direction: str, forbidden_by: tuple[str, ...]) -> float:
        if oneway in forbidden_by or oneway == "reversible" or not _has_access(tags, direction, default=True):
            return 0
        return _read_speed(_first(tags, f"maxspeed:{direction}", "maxspeed") or "") or usual

    return speed("forward", ("-1", "reverse")), speed("backward", ("yes", "true", "1"))


def blocks_cars(tags: Tags) -> bool:
    """Say whether a node is a barrier that a car cannot pass."""
    return "barrier" in tags and not _has_access(tags, "", default=tags["barrier"] not in SOLID_BARRIERS)


def _has_access(tags: Tags, direction: str, default: bool) -> bool:
    access = _first(tags, *(key for mode in (*MODES, "access") for key in (f"{mode}:{direction}", mode)))
    return default if access is None else any(value.strip() in ALLOWED for value in access.split(";"))


def _read_speed(text: str) -> float | None:
    """Of several limits the lowest holds. One such as `signals` gives no figure."""
    limits: list[float] = []
    for value in map(str.strip, text.split(";")):
        if (match := SPEED.fullmatch(value)) and match[2] in KMH_PER_UNIT:
            limits.append(float(match[1]) * KMH_PER_UNIT[match[2]])
        elif (name := value.rpartition(":")[2]) in NAMED_SPEEDS:
            limits.append(NAMED_SPEEDS[name])
    return min(limits, default=None)


def _first(tags: Tags, *keys: str) -> str | None:
    return next((tags[key].lower() for key in keys if key in tags), None)
