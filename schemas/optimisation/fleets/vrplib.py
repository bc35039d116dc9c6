"""Reads the benchmark formats of vehicle routing: VRPLIB, which extends TSPLIB, Solomon's, and Li and Lim's.

Each becomes the `vehicles`, `stops` and `shipments` of a request. Stops keep the file's numbers as their ids.
"""

import re
from typing import Any

import numpy as np

from engine.errors import Invalid, quote, suggest
from engine.optimisation.domains.fleets.instance import Geography
from schemas.optimisation import tsplib
from schemas.optimisation.tsplib import TsplibEntry

Document = dict[str, Any]
Row = tuple[int, list[float]]  # A line's number, and the numbers on it.

TYPES = ("CVRP", "ACVRP", "DCVRP", "VRPTW", "CVRPTW", "PCVRPTW")
HEADERS = (*tsplib.HEADERS, "CAPACITY", "VEHICLES", "DISTANCE", "SERVICE_TIME")
NODE_SECTIONS = {"DEMAND_SECTION": 1, "SERVICE_TIME_SECTION": 1, "PRIZE_SECTION": 1, "TIME_WINDOW_SECTION": 2}
SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "DEPOT_SECTION", *NODE_SECTIONS)
SOLOMON_COLUMNS, LI_LIM_COLUMNS = 7, 9


def read_vrplib(text: str, most_stops: int) -> tuple[Geography, Document, list[str]]:
    """Also returns any warnings."""
    if re.search(r"^[\s\ufeff]*DIMENSION\b", text, re.IGNORECASE | re.MULTILINE):
        return _read_keywords(text, most_stops)
    return *_read_columns(text), []


def _read_keywords(text: str, most_stops: int) -> tuple[Geography, Document, list[str]]:
    entries, warnings = tsplib.split_entries(text, HEADERS, SECTIONS)
    if (kind := entries.get("TYPE")) and kind.word not in TYPES:
        raise kind.refuse(f"The TYPE {quote(kind.value)} is not supported. {suggest(kind.word, TYPES)}")
    count = _header(entries, "DIMENSION")
    if count is None or count not in range(1, most_stops + 2):
        raise entries["DIMENSION"].refuse(f"DIMENSION must be from 1 to {most_stops + 1:,}.")
    count = int(count)
    by_node = {name: _by_node(entries[name], count, width) for name, width in NODE_SECTIONS.items() if name in entries}
    first = min((int(min(rows)) for rows in by_node.values()), default=1)
    depots = [
        number for number in tsplib.read_numbers(entries.get("DEPOT_SECTION", TsplibEntry(0, ""))) if number != -1
    ]
    if len(depots) > 1 or (depots and depots[0] - first not in range(count)):
        raise entries["DEPOT_SECTION"].refuse("A file may have one depot, which is one of its nodes.")
    depot = int(depots[0]) if depots else first

    def value(section: str, node: int) -> Any:
        return by_node[section][node] if section in by_node else None

    def stop(node: int) -> Document:
        window, service = value("TIME_WINDOW_SECTION", node), value("SERVICE_TIME_SECTION", node)
        fields = {"demand": value("DEMAND_SECTION", node), "prize": value("PRIZE_SECTION", node)}
        times = {
            "windows": window and [window],
            "service": _header(entries, "SERVICE_TIME") if service is None else service,
        }
        return {"id": node, "at": node - first} | fields | times

    vehicle = {
        "id": "vehicle",
        "count": _header(entries, "VEHICLES") or count,
        "start": depot - first,
        "capacity": _header(entries, "CAPACITY"),
        "window": value("TIME_WINDOW_SECTION", depot),
        "max_duration": _header(entries, "DISTANCE"),
    }
    stops = [stop(node) for node in range(first, first + count) if node != depot]
    return _read_geography(entries, count), {"vehicles": [vehicle], "stops": stops}, warnings


def _header(entries: dict[str, TsplibEntry], keyword: str) -> float | None:
    if keyword not in entries:
        return None
    return _row(entries[keyword].line, entries[keyword].word, 1)[0]


def _row(line: int, text: str, length: int) -> list[float]:
    numbers = tsplib.read_numbers(TsplibEntry(line, "", [(line, text)])).tolist()
    if len(numbers) != length:
        raise Invalid(f"Line {line}: Expected {length} number{'s' * (length > 1)}, not {quote(text)}.")
    return list(numbers)


def _by_node(section: TsplibEntry, count: int, width: int) -> dict[float, Any]:
    rows = [_row(line, text, 1 + width) for line, text in section.rows]
    if sorted(row[0] for row in rows) not in (list(range(count)), list(range(1, count + 1))):
        raise section.refuse(f"DIMENSION is {count:,}, so this section must list the nodes 1 to {count:,}, each once.")
    return {row[0]: row[1] if width == 1 else row[1:] for row in rows}


def _read_geography(entries: dict[str, TsplibEntry], count: int) -> Geography:
    weights = tsplib.require(entries, "EDGE_WEIGHT_TYPE")
    if weights.word == "EXPLICIT":
        layout = tsplib.require(entries, "EDGE_WEIGHT_FORMAT")
        return Geography("matrix", tsplib.read_matrix(tsplib.require(entries, "EDGE_WEIGHT_SECTION"), layout, count))
    metrics = tsplib.METRICS | {"EXACT_2D": ("euclidean", 2)}
    if weights.word not in metrics:
        hint = suggest(weights.word, [*metrics, "EXPLICIT"])
        raise weights.refuse(f"There is no EDGE_WEIGHT_TYPE {quote(weights.value)}. {hint}")
    metric, axes = metrics[weights.word]
    return Geography(metric, tsplib.read_coordinates(tsplib.require(entries, "NODE_COORD_SECTION"), count, axes))


def _read_columns(text: str) -> tuple[Geography, Document]:
    """Among titles, a line has the vehicles' count and capacity. Then comes a row for each node from the depot, 0."""
    lines = enumerate(text.removeprefix("\ufeff").splitlines(), start=1)
    numeric = [(line, row) for line, row in lines if re.match(r"\s*[0-9]\S*\s+[-0-9]", row)]
    width = len(numeric[1][1].split()) if len(numeric) > 1 else 0
    if width not in (SOLOMON_COLUMNS, LI_LIM_COLUMNS):
        raise Invalid(
            "This is no VRPLIB file, which has a DIMENSION, nor Solomon's or Li and Lim's, with 7 or 9 columns."
        )
    count, capacity = _row(*numeric[0], 2 if width == SOLOMON_COLUMNS else 3)[:2]
    body = [(line, row) for line, row in enumerate(text.splitlines(), start=1) if line > numeric[1][0] and row.strip()]
    rows: list[Row] = [(line, _row(line, row, width)) for line, row in [numeric[1], *body]]
    for node, (line, row) in enumerate(rows):
        if row[0] != node:
            raise Invalid(f"Line {line}: Nodes are numbered in order from 0, so this must be {node}, not {row[0]:g}.")
    table = [row for _, row in rows]
    vehicle = {"id": "vehicle", "count": count, "capacity": capacity, "window": table[0][4:6]}
    visits = [{"id": node, "at": node, "windows": [row[4:6]], "service": row[6]} for node, row in enumerate(table)]
    if width == SOLOMON_COLUMNS:
        work = {"stops": [visit | {"demand": row[3]} for visit, row in zip(visits[1:], table[1:], strict=True)]}
    else:
        pairs = _pairs(rows)
        work = {"shipments": [{"demand": table[a][3], "pickup": visits[a], "delivery": visits[b]} for a, b in pairs]}
    return Geography("euclidean", np.array(table)[:, 1:3]), {"vehicles": [vehicle], **work}


def _pairs(rows: list[Row]) -> list[tuple[int, int]]:
    """A delivery's row names its pickup in the eighth column, and a pickup's row its delivery in the ninth."""
    for node, (line, row) in enumerate(rows[1:], start=1):
        partner = row[7] or row[8]
        if partner not in range(1, len(rows)) or rows[int(partner)][1][7:] != ([0, node] if row[7] else [node, 0]):
            raise Invalid(f"Line {line}: Node {node} must be one of a pickup and a delivery that name each other.")
    return [(node, int(row[8])) for node, (_, row) in enumerate(rows) if node and row[8]]
