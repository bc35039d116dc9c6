"""Reads a list of places with their demands, windows and service times, into the stops of a fleet."""

import re
from typing import Any

from service.cli.readers.sheets.headers import list_columns, unused_columns, without_unit, words
from service.cli.readers.sheets.numbers import NumberFormat, SheetCell, check_not_negative, read_numbers
from service.cli.readers.sheets.places import PlaceList, find_places
from service.cli.readers.sheets.table import Sheet
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.readers.text import Note, Unreadable

TIME_QUALIFIERS = "time times window slot delivery deliver arrival arrive service tw at by"
OTHER_TIME_UNITS = "s sec secs seconds h hr hrs hour hours"
# A title has a role if it holds one of the first words, and only the second beside them: "km from depot" has none.
ROLES = {
    "service": ("service duration dwell unloading", f"time stop at per in min mins minutes {OTHER_TIME_UNITS}"),
    "opens": ("from open opens opening earliest start ready after", TIME_QUALIFIERS),
    "closes": ("to close closes closing latest end until due before deadline", TIME_QUALIFIERS),
    "window": ("window windows hours slot time", f"open opening {TIME_QUALIFIERS}"),
    "demand": (
        "demand load quantity qty weight kg volume parcels boxes crates pallets",
        "total number no of in order customer delivery units lb lbs t tonnes l m",
    ),
}
CLOCK = re.compile(r"([0-9]{1,2})(?:[:.h]([0-5][0-9])(?::([0-5][0-9]))?|h)? ?(?:([ap])\.?m\.?)?", re.IGNORECASE)
DASH = re.compile(r" ?(?:[-–—]|\bto\b) ?", re.IGNORECASE)
LAST_HOUR = 47  # Hours past 24 are the next day's.


def read_stops(table: Sheet, options: FileOptions, note: Note) -> LoadedRequest:
    """The depot is still among them. Times are in seconds from midnight."""
    places = find_places(table, options, note, is_data=lambda title: _role_of(title) is not None)
    if places is None:
        raise Unreadable("A sheet of stops needs a header with latitude and longitude, or with x and y.")
    columns = _find_roles(places)
    stops: list[dict[str, Any]] = [
        {"id": name, "at": {"x": x, "y": y}} for name, (x, y) in zip(places.names, places.points, strict=True)
    ]
    notation = NumberFormat(options.decimal, table.separator)
    for role, unit in ("demand", 1), ("service", 60):
        if role in columns:
            filled = [(stop, row) for stop, row in zip(stops, places.rows, strict=True) if row.cells[columns[role]]]
            cells = [SheetCell(row.cells[columns[role]], row.line) for _, row in filled]
            amounts = read_numbers(cells, role, notation)
            check_not_negative(amounts, cells, role)
            for (stop, _), amount in zip(filled, amounts, strict=True):
                stop[role] = amount * unit
            if role == "service":
                _check_minutes([places.header.cells[columns[role]], *(cell.text for cell in cells[:1])])
    for stop, row in zip(stops, places.rows, strict=True):
        texts = {role: row.cells[column] for role, column in columns.items()}
        try:
            windows = [read_window(text) for text in re.split(r"[;,/&]| and ", texts.get("window", "")) if text.strip()]
            if texts.get("opens") or texts.get("closes"):
                windows.append(read_window(f"{texts.get('opens', '')}-{texts.get('closes', '')}"))
        except Unreadable as error:
            raise Unreadable(f"Line {row.line}: {error.message}") from None
        stop |= {"windows": windows} if windows else {}

    roles = "".join(f", {role} from {list_columns(places.header, [column])}" for role, column in columns.items())
    note(f"Read {len(stops):,} places{roles}.")
    warnings = unused_columns(places.header, places.rows, [*places.columns, *columns.values()])
    return LoadedRequest(
        {"problem": {"type": "vehicle_routing", "metric": places.metric, "stops": stops}}, warnings=warnings
    )


def read_window(text: str) -> list[int | None]:
    """Read `9:00-12:30`, or one that lacks an end, as `-12:30`."""
    ends = DASH.split(text.strip())
    if len(ends) != 2:
        raise Unreadable(f"A window is two clock times, such as 09:00-12:30, not {text[:60]!r}.")
    opens, closes = (_read_clock(end) if end else None for end in ends)
    if opens is not None and closes is not None and closes < opens:
        raise Unreadable(
            f"The window {text!r} closes before it opens. Write 2 pm as 14:00, and 2 am next day as 26:00."
        )
    if "pm" in ends[1].lower() and ends[0][-1:].isdecimal() and opens is not None and opens + 12 * 3600 < (closes or 0):
        raise Unreadable(f"Say whether the window {text!r} opens am or pm.")
    return [opens, closes]


def _read_clock(text: str) -> int:
    match = CLOCK.fullmatch(text)
    if not match or int(match[1]) > (12 if match[4] else LAST_HOUR):
        raise Unreadable(f"Expected a clock time, such as 09:30 or 2:15 pm, not {text[:60]!r}.")
    hours, minutes, seconds = (int(part or 0) for part in match.groups()[:3])
    if match[4]:
        hours = hours % 12 + 12 * (match[4].lower() == "p")
    return 3600 * hours + 60 * minutes + seconds


def _check_minutes(texts: list[str]) -> None:
    if other := set().union(*map(words, texts)) & set(OTHER_TIME_UNITS.split()):
        raise Unreadable(f"Service times are in minutes, and this sheet says {min(other)!r}.")


def _role_of(title: str) -> str | None:
    found = words(without_unit(title))
    for role, (names, qualifiers) in ROLES.items():
        if found & set(names.split()) and found <= set(f"{names} {qualifiers}".split()):
            return role
    return None


def _find_roles(places: PlaceList) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, title in enumerate(places.header.cells):
        role = _role_of(title)
        if role and column not in places.columns and columns.setdefault(role, column) != column:
            both = list_columns(places.header, [columns[role], column])
            raise Unreadable(f"The columns {both} could each be the {role} column. Rename or remove one.")
    return columns
