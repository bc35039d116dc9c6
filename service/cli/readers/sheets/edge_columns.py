"""Finds an edge list's header, and which of its columns are the two ends, the weight and the direction."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from service.cli.readers.sheets.headers import (
    MOST_TITLE_ROWS,
    find_column,
    is_counter,
    list_columns,
    named_ends,
    squeeze,
    words,
)
from service.cli.readers.sheets.numbers import DURATION, looks_numeric
from service.cli.readers.sheets.table import SheetRow, tidy
from service.cli.readers.text import Note, Unreadable

WEIGHT_WORDS = {
    *("weight", "cost", "distance", "dist", "length", "time", "duration", "price", "fare"),
    *("km", "miles", "metres", "meters", "hours", "minutes", "seconds"),
}
ONE_WAY_TITLES = {"oneway", "isoneway", "onewaystreet", "einbahn", "einbahnstrasse", "sensunique", "sentidoúnico"}
SAMPLE_ROWS = 200
NO_EDGES = "There are no edges here. Each row needs two nodes, as in: Bern,Chur,9"
REMEDY = "Pick them with --columns FROM,TO,WEIGHT (or FROM,TO for no weights), by name or by number from 1."


class EdgeColumns(NamedTuple):
    header: SheetRow | None
    body: list[SheetRow]
    ends: list[int]
    weight: int | None
    reverse: int | None  # The weight from the target back to the source.
    oneway: int | None

    @property
    def used(self) -> list[int]:
        return [column for column in (*self.ends, self.weight, self.reverse, self.oneway) if column is not None]


def find_layout(rows: list[SheetRow], wanted: Sequence[str] | None, note: Note) -> EdgeColumns:
    header, body = _split_header(rows, wanted)
    if not body:
        raise Unreadable(NO_EDGES)
    titles = header.cells if header else []
    oneway = [column for column, title in enumerate(titles) if squeeze(title.partition("(")[0]) in ONE_WAY_TITLES]
    if len(oneway) > 1:
        raise Unreadable(f"The columns {list_columns(header, oneway)} all say what is one-way. Keep one of them.")
    backward = [column for column, title in enumerate(titles) if "reverse" in words(title)]

    if wanted:
        columns = [find_column(name, header, len(body[0].cells)) for name in wanted]
        if len(columns) not in (2, 3) or len(set(columns)) < len(columns):
            raise Unreadable(f"Two or three different columns are needed. {REMEDY}")
    else:
        columns = _guess_columns(header, body, oneway + backward, note)
    weight = columns[2] if columns[2:] else None
    reverse = None
    if weight is not None and weight not in backward:
        matching = (column for column in backward if words(titles[column]) == words(titles[weight]) | {"reverse"})
        reverse = next(matching, None)
    return EdgeColumns(header, body, columns[:2], weight, reverse, oneway[0] if oneway else None)


def _guess_columns(header: SheetRow | None, body: list[SheetRow], taken: list[int], note: Note) -> list[int]:
    """Return from, to and, if there is one, the weight."""
    sample = [row for row in body if row.filled > 1][:SAMPLE_ROWS]
    free = [column for column in range(len(body[0].cells)) if column not in taken]
    filled = [column for column in free if _mostly(sample, column, bool)]
    numeric = [column for column in filled if _mostly(sample, column, looks_numeric)]
    if header and (ends := named_ends(header)):
        # Beside a column of plain numbers, 8:15 is more likely a time of day.
        plain = [column for column in numeric if not _mostly(sample, column, DURATION.fullmatch)]
        others = [column for column in free if column not in ends]
        weight = _weight_among(others, max(ends), header, plain, note)
        weight = weight or _weight_among(others, max(ends), header, numeric, note)
        if others and not weight:
            note("Every edge has weight 1.")
        return [*ends, *weight]
    if header and len(filled) > 3:
        filled = [column for column in filled if not is_counter(header.cells[column])]
    columns = _by_position(header, filled, [column for column in numeric if column in filled])
    _refuse_places(sample, columns, numeric)
    if header:
        note(f"Read the columns {list_columns(header, columns)} as from, to{' and weight' if columns[2:] else ''}.")
    return columns


def _split_header(rows: list[SheetRow], wanted: Sequence[str] | None) -> tuple[SheetRow | None, list[SheetRow]]:
    names = {tidy(name).casefold() for name in wanted or () if not name.strip().isdecimal()}
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if names <= {cell.casefold() for cell in row.cells} if names else _is_named_header(row, rows[index + 1 :]):
            return row, rows[index + 1 :]

    rows = [row for row in rows if not _is_comment(row)]
    start = next((index for index, row in enumerate(rows) if row.filled > 1), len(rows))
    rows = rows[start:]
    # A header in words that we do not know still shows, as words on top of a column of numbers.
    sample = rows[1:SAMPLE_ROWS]
    if sample and not _is_edge(rows[0], sample):
        labelled = [column for column, cell in enumerate(rows[0].cells) if cell]
        if any(_mostly(sample, column, looks_numeric) for column in labelled):
            return rows[0], rows[1:]
    return None, rows


def _is_named_header(row: SheetRow, below: list[SheetRow]) -> bool:
    """Tell a header from an edge between nodes that happen to be called "start" and "end"."""
    ends = named_ends(row)
    if ends is None or any(looks_numeric(cell) for cell in row.cells):
        return False
    others = [other for other in below[:SAMPLE_ROWS] if other.cells != row.cells]
    return row.filled > 2 or not all(any(row.cells[end] in other.cells for other in others) for end in ends)


def _is_comment(row: SheetRow) -> bool:
    return row.cells[0].startswith(("#", "%", "//"))


def _is_edge(first: SheetRow, below: list[SheetRow]) -> bool:
    """A row with a number, or with a name that comes again below, is an edge even if its weight is a word."""
    names = set(first.cells) - {""}
    recurs = any(names.intersection(row.cells) for row in below if row.cells != first.cells)
    return recurs or any(map(looks_numeric, names))


def _mostly(rows: list[SheetRow], column: int, test: Callable[[str], object]) -> bool:
    return 2 * sum(1 for row in rows if test(row.cells[column])) >= len(rows)


def _weight_among(others: list[int], last_end: int, header: SheetRow, numeric: list[int], note: Note) -> list[int]:
    exact = [column for column in others if header.cells[column].casefold() == "weight"]
    named = [column for column in others if words(header.cells[column]) & WEIGHT_WORDS]
    unnamed = [
        column
        for column in others
        if column in numeric and (not is_counter(header.cells[column]) or column > last_end and len(others) == 1)
    ]
    candidates = exact or [column for column in named if column in numeric] or named or unnamed
    if len(candidates) > 1:
        raise Unreadable(f"The weight could be any of the columns {list_columns(header, candidates)}. {REMEDY}")
    if candidates and not named:
        note(f"The weight is the column {list_columns(header, candidates)}.")
    return candidates


def _by_position(header: SheetRow | None, filled: list[int], numeric: list[int]) -> list[int]:
    named = [column for column in filled if header and words(header.cells[column]) & WEIGHT_WORDS]
    if len(filled) == 2 and not named:
        return filled
    if len(filled) == 3:
        weight = next((found[0] for found in (named, numeric) if len(found) == 1), filled[2])
        return [*(column for column in filled if column != weight), weight]
    found = f"the columns {list_columns(header, filled)}" if header else f"{len(filled)} columns and no header"
    raise Unreadable(f"It is not clear which are from, to and weight: there are {found}. {REMEDY}")


def _refuse_places(sample: list[SheetRow], columns: list[int], numeric: list[int]) -> None:
    """Rows with two numbers each, and no node that is both a source and a target, are places rather than edges."""
    sources, targets = ({row.cells[end] for row in sample} for end in columns[:2])
    has_two_numbers = sum(column in numeric for column in columns) >= 2
    all_integers = all(name.removesuffix(".0").isdecimal() for name in sources | targets)
    if has_two_numbers and not all_integers and len(sample) > 1 and sources.isdisjoint(targets):
        raise Unreadable(
            "These rows look like places, not edges. For a tour, put a header such as name,x,y or "
            "name,latitude,longitude above them. If they are edges, say so with --columns FROM,TO,WEIGHT."
        )
