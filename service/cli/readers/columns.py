"""Finds an edge list's header, and which of its columns are the two ends and the weight."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.errors import suggest
from service.cli.readers.numbers import looks_numeric
from service.cli.readers.table import Row, tidy
from service.cli.readers.text import Note, Unreadable

SOURCE_WORDS = {"from", "source", "src", "origin", "start", "tail", "parent", "von", "de", "origen", "origine"}
TARGET_WORDS = {"to", "target", "dst", "dest", "destination", "end", "head", "child", "nach", "à", "vers", "destino"}
FILLER_WORDS = {"node", "vertex", "id", "name", "city", "station", "stop", "airport", "place", "point", "location"}
PAIRED_NAMES = (("u", "v"), ("node1", "node2"), ("nodea", "nodeb"), ("vertex1", "vertex2"), ("city1", "city2"))
WEIGHT_WORDS = {
    *("weight", "cost", "distance", "dist", "length", "time", "duration", "price", "fare"),
    *("km", "miles", "metres", "meters", "hours", "minutes", "seconds"),
}
COUNTER_WORDS = {"", "id", "index", "no", "nr", "row", "key", "unnamed"}
MOST_TITLE_ROWS = 30
SAMPLE_ROWS = 200
REMEDY = "Pick them with --columns FROM,TO,WEIGHT (or FROM,TO for no weights), by name or by number from 1."


class Layout(NamedTuple):
    header: Row | None
    body: list[Row]
    columns: list[int]  # From, to and, if there is one, the weight.


def find_layout(rows: list[Row], wanted: Sequence[str] | None, note: Note) -> Layout:
    header, body = _split_header(rows, wanted)
    if not body:
        raise Unreadable("There are no edges here. Each row needs two nodes, as in: Bern,Chur,9")
    if wanted:
        return Layout(header, body, _chosen(wanted, header, len(body[0].cells)))

    sample = [row for row in body if row.filled > 1][:SAMPLE_ROWS]
    used = [column for column in range(len(body[0].cells)) if _mostly(sample, column, bool)]
    numeric = [column for column in used if _mostly(sample, column, looks_numeric)]
    if header and (ends := _named_ends(header)):
        return Layout(header, body, [*ends, *_weight_beside(ends, header, numeric, note)])
    if header:
        used = [column for column in used if not _is_counter(header.cells[column])] if len(used) > 3 else used
    columns = _by_position(header, used, [column for column in numeric if column in used])
    if header:
        note(f"Read the columns {_names(header, columns)} as from, to{' and weight' if columns[2:] else ''}.")
    return Layout(header, body, columns)


def _split_header(rows: list[Row], wanted: Sequence[str] | None) -> tuple[Row | None, list[Row]]:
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


def _is_named_header(row: Row, below: list[Row]) -> bool:
    """Tell a header from an edge between nodes that happen to be called "start" and "end"."""
    ends = _named_ends(row)
    if ends is None or any(looks_numeric(cell) for cell in row.cells):
        return False
    others = [other for other in below[:SAMPLE_ROWS] if other.cells != row.cells]
    return row.filled > 2 or not all(any(row.cells[end] in other.cells for other in others) for end in ends)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "%", "//"))


def _is_edge(first: Row, below: list[Row]) -> bool:
    """A row with a number, or with a name that comes again below, is an edge even if its weight is a word."""
    names = set(first.cells) - {""}
    recurs = any(names.intersection(row.cells) for row in below if row.cells != first.cells)
    return recurs or any(map(looks_numeric, names))


def _mostly(rows: list[Row], column: int, test: Callable[[str], bool]) -> bool:
    return 2 * sum(1 for row in rows if test(row.cells[column])) >= len(rows)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def _is_counter(name: str) -> bool:
    return _words(name) - {"edge", "link"} <= COUNTER_WORDS


def _named_ends(row: Row) -> tuple[int, int] | None:
    def named(known: set[str]) -> list[int]:
        meanings = [_words(cell) - FILLER_WORDS for cell in row.cells]
        return [column for column, words in enumerate(meanings) if len(words) == 1 and words <= known]

    sources, targets = named(SOURCE_WORDS), named(TARGET_WORDS)
    if len(sources) == len(targets) == 1:
        return sources[0], targets[0]
    squeezed = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row.cells]
    for source, target in (("from", "to"), ("source", "target"), *PAIRED_NAMES):
        if squeezed.count(source) == squeezed.count(target) == 1:
            return squeezed.index(source), squeezed.index(target)
    return None


def _weight_beside(ends: tuple[int, int], header: Row, numeric: list[int], note: Note) -> list[int]:
    others = [column for column in range(len(header.cells)) if column not in ends]
    exact = [column for column in others if header.cells[column].casefold() == "weight"]
    named = [column for column in others if _words(header.cells[column]) & WEIGHT_WORDS]
    unnamed = [
        column
        for column in others
        if column in numeric and (not _is_counter(header.cells[column]) or column > max(ends) and len(others) == 1)
    ]
    candidates = exact or [column for column in named if column in numeric] or named or unnamed
    if len(candidates) > 1:
        raise Unreadable(f"The weight could be any of the columns {_names(header, candidates)}. {REMEDY}")
    if others and not named:
        note(f"The weight is the column {_names(header, candidates)}." if candidates else "Every edge has weight 1.")
    return candidates


def _by_position(header: Row | None, used: list[int], numeric: list[int]) -> list[int]:
    named = [column for column in used if header and _words(header.cells[column]) & WEIGHT_WORDS]
    if len(used) == 2 and not named:
        return used
    if len(used) == 3:
        weight = next((found[0] for found in (named, numeric) if len(found) == 1), used[2])
        return [*(column for column in used if column != weight), weight]
    found = f"the columns {_names(header, used)}" if header else f"{len(used)} columns and no header"
    raise Unreadable(f"It is not clear which are from, to and weight: there are {found}. {REMEDY}")


def _chosen(wanted: Sequence[str], header: Row | None, width: int) -> list[int]:
    names = [cell.casefold() for cell in header.cells] if header else []
    columns = []
    for name in map(tidy, wanted):
        if name.casefold() in names:
            columns.append(names.index(name.casefold()))
        elif name.isdecimal() and 1 <= int(name) <= width:
            columns.append(int(name) - 1)
        else:
            hint = suggest(name, header.cells) if header else f"Give numbers from 1 to {width}."
            raise Unreadable(f"There is no column {name!r}. {hint}")
    if len(columns) not in (2, 3) or len(set(columns)) < len(columns):
        raise Unreadable(f"Two or three different columns are needed. {REMEDY}")
    return columns


def _names(header: Row, columns: Sequence[int]) -> str:
    return ", ".join(repr(header.cells[column] or column + 1) for column in columns)
