"""Reads what a job asks of a graph: its places, and its changes to the edges."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from engine.errors import Invalid, quote, suggest, within
from engine.paths.domains.graph.graph import GraphIndex
from engine.paths.domains.graph.names import NodeId, as_sent, quote_id
from engine.paths.domains.graph.query import GraphQuery, MapPoint, Waypoint
from schemas import base, values
from schemas.paths.graph.nodes import NODE, find_node, read_id
from schemas.paths.graph.numbers import read_number

MOST_VIA = 10_000
MOST_TABLE_PLACES = 100_000
MOST_CHANGES = 100_000

AXIS = {"type": "number"}
PLACE = {"anyOf": [*NODE["anyOf"], {"type": "object", "properties": {"x": AXIS, "y": AXIS}, "required": ["x", "y"]}]}

PATH_FIELDS = ("goal", "goals", "via")
TABLE_FIELDS = ("sources", "targets")
PLACE_FIELDS = ("start", *PATH_FIELDS, *TABLE_FIELDS)
QUERY_FIELDS = (*PLACE_FIELDS, "within", "closed", "weights")
# A field that a job sends takes the place of these in a stored query.
REPLACED = {
    "start": TABLE_FIELDS,
    "via": (*TABLE_FIELDS, "within"),
    "within": (*TABLE_FIELDS, *PATH_FIELDS),
    **dict.fromkeys(("goal", "goals"), (*TABLE_FIELDS, "within", "goal", "goals")),
    **dict.fromkeys(TABLE_FIELDS, ("start", "within", *PATH_FIELDS)),
}


def read_place(value: Any) -> NodeId | MapPoint:
    if not isinstance(value, dict):
        return read_id(value)
    if value.keys() != {"x", "y"}:
        raise Invalid('A place is a node, or {"x": …, "y": …} with longitude as x and latitude as y.')
    with within("x"):
        x = read_number(value["x"])
    with within("y"):
        return MapPoint(x, read_number(value["y"]))


def list_of(read: Callable[[Any], Any], noun: str, fewest: int, most: float) -> Callable[[Any], list[Any]]:
    def read_list(value: Any) -> list[Any]:
        if len(values.sequence(value)) < fewest:
            raise Invalid(f"List at least one {noun}.")
        if len(value) > most:
            raise Invalid(f"This may list {most:,} {noun}s, not {len(value):,}.")
        return values.each(value, read)

    return read_list


def read_edge_name(value: Any) -> NodeId:
    try:
        return read_id(value)
    except Invalid:
        raise Invalid(f"An edge is named by its id, or its place in the order sent, not {quote(value)}.") from None


def read_edge_weight(value: Any) -> tuple[NodeId, float]:
    if not isinstance(value, list) or len(value) != 2:
        raise Invalid(f"Expected [edge, weight], not {quote(value)}.")
    with within(0):
        name = read_edge_name(value[0])
    with within(1):
        return name, math.inf if value[1] is None else read_number(value[1], 0) + 0.0


def check_complete(fields: Mapping[str, Any]) -> None:
    if "targets" in fields and "sources" not in fields:
        raise Invalid("A table needs sources too.", "sources")
    if "sources" not in fields:
        if "start" not in fields:
            raise Invalid("This field is required: the node to start from. A table has sources instead.", "start")
        if not fields.keys() & {"goal", "goals", "within"}:
            raise Invalid("A graph needs a goal, or goals.", "goal")


def find_query(index: GraphIndex, fields: Mapping[str, Any]) -> GraphQuery:
    """Look up the nodes and edges that the checked fields name. The query need not be complete."""
    if "goal" in fields:
        base.one_of(fields, "goal", "goals")
    for name in fields:
        for other in REPLACED.get(name, ()):
            if other != name and other in fields:
                raise Invalid(f"Send either {name} or {other}, not both.", other)

    found: dict[str, Any] = {}
    for name in PLACE_FIELDS:
        if name in fields:
            with within(name):
                if name in ("start", "goal"):
                    found[name] = _find_place(index, fields[name])
                else:
                    found[name] = values.each(fields[name], lambda place: _find_place(index, place))
    if "goal" in found:
        found["goals"] = [found.pop("goal")]
    return GraphQuery(**found, within=fields.get("within"), changes=_find_changes(index, fields))


def _find_place(index: GraphIndex, place: NodeId | MapPoint) -> Waypoint:
    if not isinstance(place, MapPoint):
        return find_node(index.names, place, index.integer_keys)
    if index.why_no_places:
        raise Invalid(f"A place cannot be given by x and y here. {index.why_no_places}")
    if index.in_degrees and not (abs(place.x) <= 360 and abs(place.y) <= 90):
        raise Invalid("This map is in degrees: x is a longitude, and y a latitude from -90 to 90.")
    return place


def _find_changes(index: GraphIndex, fields: Mapping[str, Any]) -> dict[int, float]:
    """An edge that is both closed and given a weight is closed."""
    changes: dict[int, float] = {}
    for at, (name, weight) in enumerate(fields.get("weights", ())):
        with within("weights", at, 0):
            if changes.setdefault(_find_edge(index, name), weight) != weight:
                raise Invalid(f"The edge {quote_id(name)} is given two different weights.")
    for at, name in enumerate(fields.get("closed", ())):
        with within("closed", at):
            changes[_find_edge(index, name)] = math.inf
    return changes


def _find_edge(index: GraphIndex, name: NodeId) -> int:
    if index.why_no_edge_names:
        raise Invalid(index.why_no_edge_names)
    if index.edge_ids is not None:
        if (number := index.edge_ids.find(name)) is None:
            raise Invalid(f"No edge has the id {quote_id(name)}. {suggest(as_sent(name), index.edge_ids.all())}")
        return number
    if not (isinstance(name, int) and 0 <= name < index.edge_count):
        raise Invalid(
            f"There is no edge {quote_id(name)}. The {index.edge_count:,} edges have no ids, so they count from 0."
        )
    return name
