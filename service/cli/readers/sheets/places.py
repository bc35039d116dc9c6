"""Reads a list of places, each a name and two coordinates, into a tour."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from service.cli.readers.sheets.headers import (
    MOST_TITLE_ROWS,
    find_column,
    is_counter,
    list_columns,
    named_ends,
    unused_columns,
    words,
)
from service.cli.readers.sheets.names import read_names
from service.cli.readers.sheets.numbers import NumberFormat, SheetCell, looks_numeric, read_degrees, read_numbers
from service.cli.readers.sheets.records import TOTAL, find_records
from service.cli.readers.sheets.table import Sheet, SheetRow
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.readers.text import Note, Unreadable

# The words for each metric's two axes, in the order of a tour's `points`.
AXES = {
    "haversine": (
        {"longitude", "lon", "lng", "long", "länge", "längengrad", "longitud"},
        {"latitude", "lat", "breite", "breitengrad", "latitud"},
    ),
    "euclidean": ({"x", "xcoord", "easting"}, {"y", "ycoord", "northing"}),
}
UNITS = {"haversine": " in metres over the globe.", "euclidean": " in straight lines."}
NAME_WORDS = {"name", "place", "city", "town", "stop", "customer", "location", "label"}


class CoordinateColumns(NamedTuple):
    metric: str
    columns: list[int]


class PlaceList(NamedTuple):
    header: SheetRow
    rows: list[SheetRow]
    names: list[str | int]
    points: list[list[float]]
    metric: str
    columns: list[int]  # The two axes, and then any that has the names.


def read_places(table: Sheet, options: FileOptions, note: Note) -> LoadedRequest | None:
    if (places := find_places(table, options, note)) is None:
        return None
    header, rows = places.header, places.rows
    note(f"Read {len(rows):,} places by {list_columns(header, places.columns[:2])}, for a tour" + UNITS[places.metric])
    warnings = unused_columns(header, rows, places.columns)
    if TOTAL.fullmatch(rows[-1].cells[0]):
        warnings.append(f"Line {rows[-1].line} is visited as a place. If it holds totals, remove it.")
    problem = {"type": "tsp", "points": places.points, "metric": places.metric}
    return LoadedRequest({"problem": problem}, warnings=warnings, places=places.names)


def find_places(
    table: Sheet, options: FileOptions, note: Note, is_data: Callable[[str], bool] = lambda title: False
) -> PlaceList | None:
    """Return None if the sheet has no columns of coordinates, or the user picked others.

    A column whose title `is_data` never names the places.
    """
    for index, header in enumerate(table.rows[:MOST_TITLE_ROWS]):
        if named_ends(header) and not options.has_stops:  # There, "from" and "to" are a window's.
            return None
        if axes := _find_axes(header, options.columns):
            body = table.rows[index + 1 :]
            break
    else:
        return None
    if body and not any(character.isdecimal() for row in body for character in row.cells[axes.columns[0]]):
        return None  # Edges between nodes that are called x and y.

    if body and not (body[0].cells[0] or any(map(looks_numeric, body[0].cells))):
        note(f"Passed over line {body.pop(0).line}, which holds units.")
    rows = find_records(header, body, axes.columns, axes.columns, "a coordinate", note)
    if not rows:
        raise Unreadable("There are no places here. Each row needs a name and two coordinates, as in: Depot,3,4")
    if options.columns:
        labels = [find_column(options.columns[0], header, len(header.cells))]
    else:
        labels = [column for column in _name_columns(header, rows, axes.columns) if not is_data(header.cells[column])]
    label, names = _read_distinct(labels, header, rows, note)
    points = _read_points(rows, axes, NumberFormat(options.decimal, table.separator))
    return PlaceList(header, rows, names, points, axes.metric, [*axes.columns, *label])


def _find_axes(header: SheetRow, wanted: Sequence[str] | None) -> CoordinateColumns | None:
    if wanted and len(wanted) != 3 or any(map(looks_numeric, header.cells)):
        return None
    picked = {name.strip().casefold() for name in wanted[1:]} if wanted else None
    titles = {
        column: words(title)
        for column, title in enumerate(header.cells)
        if picked is None or picked & {title.casefold(), str(column + 1)}
    }
    for metric, axes in AXES.items():
        first, second = ([column for column, title in titles.items() if title & axis] for axis in axes)
        if first and second and set(first).isdisjoint(second):
            if len(first + second) > 2:
                listed = list_columns(header, sorted(first + second))
                raise Unreadable(f"The coordinates could be any of {listed}. Pick them with --columns NAME,X,Y.")
            return CoordinateColumns(metric, first + second)
    return None


def _name_columns(header: SheetRow, rows: list[SheetRow], axes: list[int]) -> list[int]:
    """Return the columns that could name the places, best first: by their title, then text, then ids."""
    others = [column for column in range(len(header.cells)) if column not in axes]
    others = [column for column in others if any(row.cells[column] for row in rows)]
    named = [column for column in others if words(header.cells[column]) & NAME_WORDS]
    named.sort(key=lambda column: "name" not in words(header.cells[column]))
    text = [
        column for column in others if not all(map(looks_numeric, filter(None, (row.cells[column] for row in rows))))
    ]
    ids = [column for column in others if is_counter(header.cells[column]) or column == 0]
    return list(dict.fromkeys(named + text[:1] + ids))


def _read_distinct(
    columns: list[int], header: SheetRow, rows: list[SheetRow], note: Note
) -> tuple[list[int], list[str | int]]:
    """Return the first of the columns that gives each place a name of its own, and those names."""
    if not columns:
        return [], list(range(1, len(rows) + 1))
    faults = []
    for column in columns:
        cells = [row.cells[column] for row in rows]
        if "" not in cells and len(set(cells)) == len(cells):
            names = read_names(cells, note)
            return [column], [names[cell] for cell in cells]
        faults.append(_first_fault(cells, rows))
    raise Unreadable(f"{faults[0]} in the column {list_columns(header, columns[:1])}. Give each place its own name.")


def _first_fault(names: list[str], rows: list[SheetRow]) -> str:
    lines: dict[str, int] = {}
    for name, row in zip(names, rows, strict=True):
        if not name:
            return f"Line {row.line} has nothing"
        if lines.setdefault(name, row.line) != row.line:
            return f"Lines {lines[name]} and {row.line} both have {name[:60]!r}"
    raise AssertionError


def _read_points(rows: list[SheetRow], axes: CoordinateColumns, notation: NumberFormat) -> list[list[float]]:
    xs, ys = ([SheetCell(row.cells[column], row.line) for row in rows] for column in axes.columns)
    if axes.metric == "haversine":
        values = [read_degrees(cell, "longitude") for cell in xs] + [read_degrees(cell, "latitude") for cell in ys]
    else:
        values = read_numbers(xs + ys, "coordinate", notation)
    return [list(point) for point in zip(values[: len(rows)], values[len(rows) :], strict=True)]
