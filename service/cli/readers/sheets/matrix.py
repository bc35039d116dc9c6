"""Reads a square table of distances, with names along the top and down the side, into a tour."""

from collections import Counter

from service.cli.readers.sheets.headers import MOST_TITLE_ROWS
from service.cli.readers.sheets.names import read_names
from service.cli.readers.sheets.numbers import NumberFormat, SheetCell, check_not_negative, looks_numeric, read_lengths
from service.cli.readers.sheets.records import TOTAL
from service.cli.readers.sheets.table import Sheet, SheetRow
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.readers.text import Note, Unreadable

Matrix = list[list[float | None]]


def read_matrix(table: Sheet, options: FileOptions, note: Note) -> LoadedRequest | None:
    """Return None unless the header repeats the names of the first column, and the user picked no columns."""
    width = len(table.rows[0].cells)
    if options.columns or len(table.rows) > 2 * width + MOST_TITLE_ROWS:
        return None
    # Only titles may stand above the header, and they fill few cells.
    fewest_cells = 3 if width > 3 else 2
    top = next((index for index, row in enumerate(table.rows) if row.filled >= fewest_cells), 0)
    header, body = table.rows[top], table.rows[top + 1 :]
    if not (titles := _column_titles(header, body)):
        return None

    side = [row.cells[0] for row in body]
    spellings = {name.casefold(): name for name in side}
    titles = [title if title in side else spellings.get(title.casefold(), title) for title in titles]
    rows = _rows_by_name(header, titles, body, note)
    names = list(rows)
    columns = [titles.index(name) + 1 for name in names]
    # The diagonal is never travelled, and people fill it with anything.
    cells = [
        SheetCell("" if name == other else row.cells[column], row.line)
        for name, row in rows.items()
        for other, column in zip(names, columns, strict=True)
    ]
    values = read_lengths(cells, "distance", NumberFormat(options.decimal, table.separator), note)
    check_not_negative(values, cells, "distance")
    matrix = [values[start : start + len(names)] for start in range(0, len(values), len(names))]
    for place, row in enumerate(matrix):
        row[place] = 0
    note(f"Read the distances between {len(names):,} places, from each row to each column, for a tour.")
    places = read_names(names, note)
    return LoadedRequest({"problem": {"type": "tsp", "matrix": _mirrored(matrix, note)}}, places=list(places.values()))


def _column_titles(header: SheetRow, body: list[SheetRow]) -> list[str] | None:
    """Return the names over the columns after the first, if most of them are in the first column too."""
    side = {row.cells[0].casefold() for row in body} - {""}
    has_corner = header.cells[-1] or header.cells[0].casefold() not in side  # R writes no cell for the corner.
    titles = header.cells[1:] if has_corner else header.cells[:-1]
    named = [title for title in titles if title]
    shared = side & {title.casefold() for title in named}
    if len(shared) < 2 or 2 * len(shared) <= len(named):
        return None
    # The edges 1,2,3 and 2,3,5 and 3,1,4 have this shape too, and so have a,b,c and b,c,a.
    if len(named) == 2 and header.cells[0] and has_corner and any(map(looks_numeric, header.cells)):
        return None
    if looks_numeric(header.cells[0]) and len(shared) < max(len(named), len(body)):
        return None
    return titles if any(looks_numeric(cell) for row in body for cell in row.cells[1:]) else None


def _rows_by_name(header: SheetRow, titles: list[str], body: list[SheetRow], note: Note) -> dict[str, SheetRow]:
    """Pair each column with one row. Units, totals and footnotes are left out."""
    places = [title for title in titles if title and not TOTAL.fullmatch(title)]
    if repeated := [name for name, count in Counter(places).items() if count > 1]:
        raise Unreadable(f"Line {header.line} has two columns for {repeated[0][:60]!r}.")
    rows: dict[str, SheetRow] = {}
    for row in body:
        name = row.cells[0]
        if name in rows:
            raise Unreadable(f"Lines {rows[name].line} and {row.line} are both for {name[:60]!r}.")
        if name in places:
            if any(cell and not title for cell, title in zip(row.cells[1:], titles, strict=True)):
                raise Unreadable(f"Line {row.line} has a cell in a column with no name. Put 1,5 in quotation marks.")
            rows[name] = row
        elif row.cells == header.cells:
            continue
        elif not any(map(looks_numeric, row.cells[1:])) or TOTAL.fullmatch(name) or name.startswith("#"):
            note(f"Passed over line {row.line}, which holds no place's distances.")
        else:
            raise Unreadable(f"Line {row.line} is for {name[:60]!r}, but no column is. Both edges need the same names.")
    if missing := [name for name in places if name not in rows]:
        raise Unreadable(f"There is a column for {missing[0][:60]!r}, but no row. Both edges need the same names.")
    if totals := [title for title in titles if title and title not in rows]:
        note(f"Passed over the column {totals[0][:60]!r}.")
    return rows


def _mirrored(matrix: Matrix, note: Note) -> Matrix:
    """Complete a table that is filled on one side of its diagonal, as in a road atlas. It has no tour otherwise."""
    flipped = [list(column) for column in zip(*matrix, strict=True)]
    for full, empty in (matrix, flipped), (flipped, matrix):
        if len(matrix) > 2 and all(value is None for place, row in enumerate(empty) for value in row[:place]):
            note("Only one half of the table is filled, so each distance holds both ways.")
            return [full[place][:place] + empty[place][place:] for place in range(len(matrix))]
    return matrix
