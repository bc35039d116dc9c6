"""Reads the roads of an OpenStreetMap file, as XML or PBF. Each pair of neighbouring nodes on a way is an edge."""

from array import array
from typing import Any

import numpy as np
import osmium
from numpy.typing import NDArray

from service.cli.readers.maps.components import in_small_components
from service.cli.readers.maps.lines import ShowProgress, located_nodes, segment_lengths
from service.cli.readers.maps.osm_tags import blocks_cars, speeds
from service.cli.readers.source import LoadedRequest
from service.cli.readers.text import Note, Unreadable

UNITS = {"time": "seconds", "length": "metres"}
CLOSED = -1
OBJECTS_PER_UPDATE = 2_000
IGNORED = "Turn restrictions, ferries, limits of weight or height, and rules for certain hours are ignored."


def read_osm(content: bytes, weight: str | None, note: Note, show: ShowProgress) -> LoadedRequest:
    if (weight := weight or "time") not in UNITS:
        raise Unreadable(f"The weight of an OpenStreetMap road is time or length, not {weight!r}.")
    file = osmium.io.FileBuffer(content, "pbf" if b"OSMHeader" in content[:20] else "osm")
    try:
        ways, ends, kmh = _read_segments(file, show)
        ids, ends = np.unique(ends, return_inverse=True)
        points, blocked = _read_nodes(file, ids, show)
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise Unreadable(f"This is no whole OpenStreetMap file: {error}.") from None

    warnings = []
    if (lost := np.isnan(points[:, 0])).any():
        warnings.append(
            f"The file lacks {lost.sum():,} nodes of its roads, such as {ids[lost][0]}, so they are cut there."
        )
    kept = ~(lost | blocked)[ends].any(axis=1)
    if not kept.any():
        raise Unreadable("There are no roads for cars here, with their nodes.")
    show("finding components", None)
    forward, backward = (ends[kept & (speed > 0)] for speed in kmh.T)
    cut_off = in_small_components(len(ids), *np.concatenate([forward, backward[:, ::-1]]).T)[ends].any(axis=1) & kept
    kept &= ~cut_off
    used, ends = np.unique(ends[kept], return_inverse=True)
    ids, points, kmh = ids[used], points[used], kmh[kept]

    metres = segment_lengths(points[ends[:, 0]], points[ends[:, 1]], in_degrees=True)[:, None]
    weights = np.where(kmh > 0, metres * (3.6 / np.maximum(kmh, 1e-9) if weight == "time" else 1), CLOSED).round(6)
    columns = {
        "source": ids[ends[:, 0]],
        "target": ids[ends[:, 1]],
        "weight": weights[:, 0],
        "reverse_weight": weights[:, 1],
    }
    edges = {name: column.tolist() for name, column in (columns | {"way": ways[kept]}).items()}
    note(f"Read {len(ends):,} stretches of road between {len(ids):,} nodes, weighed in {UNITS[weight]}. {IGNORED}")
    if cut_off.any():
        note(f"Left out {cut_off.sum():,} stretches that a car cannot both enter and leave.")
    problem = {"type": "graph", "edges": edges, "reverse_weight": "reverse_weight"}
    problem |= located_nodes(ids.tolist(), points, in_degrees=True)
    return LoadedRequest({"problem": problem}, warnings=warnings, unit=UNITS[weight])


def _read_segments(file: Any, show: ShowProgress) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
    """Return each segment's way, its two nodes, and its speed each way."""
    ways, tails, heads, kmh = array("q"), array("q"), array("q"), array("d")
    way: Any
    for count, way in enumerate(
        osmium.FileProcessor(file, osmium.osm.WAY).with_filter(osmium.filter.KeyFilter("highway"))
    ):
        if count % OBJECTS_PER_UPDATE == 0:
            show(f"{count:,} ways", None)
        if way.visible and any(both := speeds(dict(way.tags))):
            nodes = [node.ref for node in way.nodes]
            tails.extend(nodes[:-1])
            heads.extend(nodes[1:])
            ways.extend([way.id] * (len(nodes) - 1))
            kmh.extend(both * (len(nodes) - 1))
    return np.array(ways), np.column_stack([tails, heads]), np.array(kmh).reshape(-1, 2)


def _read_nodes(file: Any, ids: NDArray[np.int64], show: ShowProgress) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return where the nodes are, or NaN, and which are barriers. This second pass lets a file be in any order."""
    places = {node: place for place, node in enumerate(ids.tolist())}
    points, blocked = np.full((len(ids), 2), np.nan), np.zeros(len(ids), bool)
    nodes = osmium.FileProcessor(file, osmium.osm.NODE)
    if ids.min(initial=0) >= 0:  # An editor gives new nodes negative ids, which the filter cannot hold.
        nodes = nodes.with_filter(osmium.filter.IdFilter(places))
    node: Any
    for count, node in enumerate(nodes):
        if count % OBJECTS_PER_UPDATE == 0:
            show("nodes", count / max(1, len(ids)))
        if node.id in places and node.location.valid():
            points[places[node.id]] = node.lon, node.lat
            blocked[places[node.id]] = "barrier" in node.tags and blocks_cars(dict(node.tags))
    return points, blocked
