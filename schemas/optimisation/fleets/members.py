"""The fields of a kind of vehicle, a stop and a shipment."""

import math
from typing import Any

from engine.errors import Invalid, quote, within
from engine.optimisation.domains.fleets.instance import Name, Window
from schemas import base, values
from schemas.base import array_of
from schemas.optimisation.fields import AMOUNT, AMOUNTS
from schemas.paths.graph.query import PLACE

LARGEST_AMOUNT = 1e13  # Even 10,000 of them add up exactly in 64 bits.
MOST_DIMENSIONS = 16
MOST_WINDOWS = 64
MOST_SKILLS = 256
LONGEST_NAME = 1_000

NAME = {"type": ["string", "integer"]}
LOAD = {"anyOf": [AMOUNT, AMOUNTS]}
WINDOW = array_of(base.or_null(AMOUNT), 2)


def _read_amount(value: Any) -> float:
    return values.number(value, 0, LARGEST_AMOUNT)


def _read_name(value: Any) -> Name:
    if isinstance(value, str) and len(value) <= LONGEST_NAME:
        return value
    if type(value) is not int and not (type(value) is float and value.is_integer()):
        raise Invalid(f"Expected an integer, or a string of at most {LONGEST_NAME:,} characters, not {quote(value)}.")
    return values.integer(value)


def _read_load(value: Any) -> float | list[float]:
    if not isinstance(value, list):
        return _read_amount(value)
    if not 1 <= len(value) <= MOST_DIMENSIONS:
        raise Invalid(f"A load is a number, or a list of 1 to {MOST_DIMENSIONS} of them, not of {len(value):,}.")
    return values.each(value, _read_amount)


def _read_window(value: Any) -> Window:
    if not isinstance(value, list) or len(value) != 2:
        raise Invalid(f"A window is [opens, closes], not {quote(value)}.")
    with within(0):
        opens = 0 if value[0] is None else _read_amount(value[0])
    with within(1):
        closes = math.inf if value[1] is None else _read_amount(value[1])
    if closes < opens:
        raise Invalid(f"This window closes at {closes:g}, before it opens at {opens:g}.")
    return opens, closes


def _read_windows(value: Any) -> list[Window]:
    """Return them in order, with those that overlap joined."""
    if len(values.sequence(value)) > MOST_WINDOWS:
        raise Invalid(f"A stop may have {MOST_WINDOWS} windows, not {len(value):,}.")
    if value and not isinstance(value[0], list):
        raise Invalid("Expected a list of windows, such as [[60, 120]].")
    joined: list[Window] = []
    for opens, closes in sorted(values.each(value, _read_window)):
        if joined and opens <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], closes)
        else:
            joined.append((opens, closes))
    return joined


def _read_skills(value: Any) -> frozenset[Name]:
    if len(values.sequence(value)) > MOST_SKILLS:
        raise Invalid(f"This may list {MOST_SKILLS} skills, not {len(value):,}.")
    return frozenset(values.each(value, _read_name))


def _amount(description: str, **options: Any) -> base.Field:
    return base.number(description, 0, LARGEST_AMOUNT, **options)


class VehicleSchema(base.Schema):
    id = base.Field("Its name in the solution. Default: its place in the list.", NAME, _read_name)
    count = base.integer("How many there are of this kind.", 0, default=1)
    start = base.Field("Where it starts. Default: place 0.", PLACE)
    end = base.Field("Where it ends, or `anywhere` to stay at its last stop. Default: its start.", PLACE)
    capacity = base.Field("A number, or one for each dimension of a load. Default: any.", LOAD, _read_load)
    window = base.Field("[earliest departure, latest finish].", WINDOW, _read_window)
    max_duration = _amount("The longest time from its departure to its finish.")
    fixed_cost = _amount("Paid for each that is used.", default=0)
    skills = base.Field("What it can do.", array_of(NAME), _read_skills)


class VisitSchema(base.Schema):
    id = base.Field("Its name in the solution.", NAME, _read_name, required=True)
    at = base.Field("An index into `points` or `matrix`; on a graph, a node or {x, y}.", PLACE, required=True)
    service = _amount("How long it takes.", default=0)
    windows = base.Field("Service must begin within one of these [opens, closes].", array_of(WINDOW), _read_windows)


class RequestSchema(base.Schema):
    demand = base.Field("What is carried, in the form of a `capacity`.", LOAD, _read_load)
    skills = base.Field("What its vehicle must be able to do.", array_of(NAME), _read_skills)
    prize = _amount("Makes it optional: leaving it out costs this much.")


class StopSchema(VisitSchema, RequestSchema):
    pass


class ShipmentSchema(RequestSchema):
    pickup = base.nested("Where the load is taken on.", VisitSchema(), required=True)
    delivery = base.nested("Where the same vehicle later leaves it.", VisitSchema(), required=True)
