"""Reads a sheet of measurements, one column of which a formula is to explain."""

import keyword
import re
import unicodedata
from collections.abc import Sequence

from engine.rules.syntax import LONGEST_NAME
from service.cli.readers.sheets.headers import (
    COUNTER_WORDS,
    MOST_TITLE_ROWS,
    find_column,
    list_columns,
    without_unit,
    words,
)
from service.cli.readers.sheets.numbers import NumberFormat, SheetCell, looks_numeric, read_numbers
from service.cli.readers.sheets.records import TOTAL
from service.cli.readers.sheets.table import Sheet, SheetRow, tidy
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.readers.text import Note, Unreadable

SUMMARY = re.compile(r"(average|mean|median|min|max)(imum)?:?", re.IGNORECASE)


def read_measurements(table: Sheet, options: FileOptions, note: Note) -> LoadedRequest:
    assert options.fit is not None
    header, body = _split_header(table.rows, options.fit)
    width = len(table.rows[0].cells)
    output = find_column(options.fit, header, width)
    body = _records(header, body, output, note)
    titles = [header.cells[column] if header else "" for column in range(width)]
    warnings = []
    if options.columns:
        inputs = list(dict.fromkeys(find_column(wanted, header, width) for wanted in options.columns))
        if output in inputs:
            raise Unreadable("The column to fit cannot be one of the --columns that explain it.")
    else:
        others = [column for column in range(width) if column != output and any(row.cells[column] for row in body)]
        for column in others:
            if header and not any(titles[column:]):
                line = next(row.line for row in body if row.cells[column])
                raise Unreadable(f"Line {line} has more cells than the header. Is a number split at its comma?")
        inputs = [
            column for column in others if _is_measured(titles[column], [row.cells[column] for row in body], header)
        ]
        if unused := [column for column in others if column not in inputs]:
            warnings.append(f"Left out, as text or as a count of the rows: {list_columns(header, unused)}.")
    if not inputs:
        raise Unreadable("There is no other column of numbers to explain it by. Name some with --columns.")

    def read(column: int) -> list[float]:
        try:
            if empty := next((row for row in body if not row.cells[column]), None):
                raise Unreadable(f"Line {empty.line}: the cell is empty. Fill it in, or remove the line.")
            cells = [SheetCell(row.cells[column], row.line) for row in body]
            return read_numbers(cells, "value", NumberFormat(options.decimal, table.separator))
        except Unreadable as error:
            raise Unreadable(f"Column {list_columns(header, [column])}. {error.message}") from None

    columns: dict[str, list[float]] = {}
    for column in inputs:
        name = _name(titles[column], column, list(columns))
        if titles[column] and name != titles[column]:
            note(f"The formula calls column {list_columns(header, [column])} {name}.")
        columns[name] = read(column)
    problem = {"type": "symbolic_regression", "inputs": columns, "outputs": read(output)}
    return LoadedRequest({"problem": problem}, warnings=warnings)


def _split_header(rows: list[SheetRow], wanted: str) -> tuple[SheetRow | None, list[SheetRow]]:
    """The header is the row that has the wanted title, or else the fullest of those above the first numbers."""
    numeric = (at for at, row in enumerate(rows) if sum(map(looks_numeric, row.cells)) >= max(2, row.filled / 2))
    above = rows[: min(next(numeric, 1), MOST_TITLE_ROWS)]
    titled = [row for row in rows[:MOST_TITLE_ROWS] if tidy(wanted).casefold() in map(str.casefold, row.cells)]
    header = max(above if wanted.isdecimal() or not titled else titled, key=lambda row: row.filled, default=None)
    return header, [row for row in rows if header is None or row.line > header.line]


def _records(header: SheetRow | None, body: Sequence[SheetRow], output: int, note: Note) -> list[SheetRow]:
    """Leave out comments, repeated headers, a row of units, totals and footnotes."""
    last = max((row.line for row in body if looks_numeric(row.cells[output])), default=0)
    records: list[SheetRow] = []
    for row in body:
        first = next(cell for cell in row.cells if cell)
        if (header and row.cells == header.cells) or (first[0] == "#" and first == row.cells[0] and row.filled == 1):
            continue
        is_text = not any(map(looks_numeric, row.cells))
        is_aside = is_text and (row is body[0] or (row.line > last and row.filled == 1))
        if is_aside or TOTAL.fullmatch(first) or SUMMARY.fullmatch(first):
            note(f"Passed over line {row.line}, which is no measurement: {first[:60]!r}.")
        else:
            records.append(row)
    if len(records) < 2:
        raise Unreadable("A fit needs at least two rows of numbers.")
    return records


def _is_measured(title: str, cells: Sequence[str], header: SheetRow | None) -> bool:
    """A column that is mostly numbers is taken, so that a slip in it is reported rather than passed over."""
    counts_rows = any(list(cells) == [str(first + at) for at in range(len(cells))] for first in (0, 1))
    if header and (words(title) == {"id"} or (counts_rows and words(title) <= COUNTER_WORDS)):
        return False
    filled = [cell for cell in cells if cell]
    return 2 * sum(map(looks_numeric, filled)) >= len(filled)


def _name(title: str, column: int, taken: Sequence[str]) -> str:
    """Make a name that a formula can use, without the unit in brackets."""
    plain = without_unit(unicodedata.normalize("NFKC", title))
    name = re.sub(r"\W+", "_", plain).strip("_")[: LONGEST_NAME - 8]
    if not name.isidentifier():
        name = f"x{column + 1}"
    while name in taken or keyword.iskeyword(name):
        name += f"_{column + 1}"
    return name
