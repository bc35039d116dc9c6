"""Reads the lines of a GeoJSON file (RFC 7946). They join where they have a position in common."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, suggest
from schemas.paths.graph.numbers import read_number
from schemas.paths.graph.weights import folded
from service.cli.readers.maps.lines import (
    GEOGRAPHIC_CRS,
    could_be_degrees,
    located_nodes,
    segment_lengths,
    unused_directions,
)
from service.cli.readers.source import LoadedRequest
from service.cli.readers.text import Note, Unreadable

TYPES = ("FeatureCollection", "Feature", "GeometryCollection", "LineString", "MultiLineString")


def read_geojson(document: dict[str, Any], weight: str | None, note: Note) -> LoadedRequest:
    """A feature's `weight` is shared among its segments by their lengths."""
    features = document.get("features") if document.get("type") == "FeatureCollection" else [document]
    if not isinstance(features, list):
        raise Unreadable('A FeatureCollection needs a list of "features".')
    others: Counter[str] = Counter()
    lines = [(at, line) for at, feature in enumerate(features) for line in _lines_of(feature, at, others)]
    if not lines:
        raise Unreadable("There are no lines here: a network is made of LineStrings or MultiLineStrings.")
    owners = np.concatenate([np.full(len(line) - 1, at) for at, line in lines])
    positions = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for _, line in lines]).reshape(-1, 2)
    points, ends = np.unique(positions + 0.0, axis=0, return_inverse=True)
    tails, heads = ends.reshape(-1, 2).T

    crs = document.get("crs")  # Of the format before the RFC. GIS programs still write it.
    in_degrees = crs is None or (GEOGRAPHIC_CRS.search(str(crs)) is not None and could_be_degrees(points))
    if in_degrees and not could_be_degrees(points):
        raise Unreadable("Positions must be [longitude, latitude] in degrees, unless the file has a projected `crs`.")
    weights = segment_lengths(points[tails], points[heads], in_degrees)
    properties = {at: _properties(features[at]) for at, _ in lines}
    if weight is not None:
        totals = np.bincount(owners, weights)[owners]
        shares = np.divide(weights, totals, out=1 / np.bincount(owners)[owners], where=totals > 0)
        values = {at: _weight_of(fields, weight, at) for at, fields in properties.items()}
        weights = shares * [values[at] for at in owners.tolist()]
    edges = {"source": tails.tolist(), "target": heads.tolist(), "weight": weights.tolist(), "feature": owners.tolist()}
    problem = {"type": "graph", "edges": edges} | located_nodes(range(len(points)), points, in_degrees)
    names = dict.fromkeys(name for fields in properties.values() for name in fields if name != weight)
    if oneway := next((name for name in names if folded(name) == "oneway"), None):
        del names[oneway]
        edges["oneway"] = [properties[at].get(oneway) for at in owners.tolist()]
        problem["oneway"] = "oneway"

    unit = "metres" if in_degrees and weight is None else None
    weighed = f"by {weight!r}" if weight else f"in {unit or 'the unit of the coordinates'}"
    note(f"Read {len(lines):,} lines between {len(points):,} nodes, weighed {weighed}.")
    warnings = [f"Passed over {count:,} of type {kind}: only lines are roads." for kind, count in others.items()]
    warnings += unused_directions(names, "oneway", "reverse_weight")
    return LoadedRequest({"problem": problem}, warnings=warnings, unit=unit)


def _lines_of(part: Any, feature: int, others: Counter[str]) -> Iterator[NDArray[np.float64]]:
    """`others` counts the geometries that are not lines."""
    match part:
        case {"type": "Feature"}:
            yield from _lines_of(part.get("geometry") or {"type": "null"}, feature, others)
        case {"type": "GeometryCollection", "geometries": list(members)}:
            for member in members:
                yield from _lines_of(member, feature, others)
        case {"type": "MultiLineString", "coordinates": list(lines)}:
            yield from (_read_line(line, feature) for line in lines if line)
        case {"type": "LineString", "coordinates": line}:
            yield from [_read_line(line, feature)] if line else []
        case {"type": "null" | "Point" | "MultiPoint" | "Polygon" | "MultiPolygon" as kind}:
            others[kind] += 1
        case _:
            raise Unreadable(f"Feature {feature} is no GeoJSON feature or geometry.")


def _read_line(line: Any, feature: int) -> NDArray[np.float64]:
    try:
        points = np.array([(position[0], position[1]) for position in line], np.float64)
    except (TypeError, ValueError, LookupError, OverflowError):
        points = np.empty(0)
    if points.ndim != 2 or len(points) < 2 or not np.isfinite(points).all():
        raise Unreadable(f"Feature {feature}: a line is two or more positions, each [longitude, latitude].")
    return points


def _properties(feature: dict[str, Any]) -> dict[str, Any]:
    properties = feature.get("properties")
    return properties if isinstance(properties, dict) else {}


def _weight_of(properties: dict[str, Any], name: str, feature: int) -> float:
    if name not in properties:
        raise Unreadable(f"Feature {feature} has no {quote(name)}. {suggest(name, properties)}")
    try:
        return read_number(properties[name], 0)
    except Invalid as error:
        raise Unreadable(f"Feature {feature}, {quote(name)}: {error}") from None
