"""Reads a list of edges into a graph problem."""

from collections.abc import Sequence
from typing import Any

from service.cli.readers.sheets.edge_columns import NO_EDGES, WEIGHT_WORDS, EdgeColumns, find_layout
from service.cli.readers.sheets.headers import unused_columns, words
from service.cli.readers.sheets.names import read_names
from service.cli.readers.sheets.numbers import NumberFormat, SheetCell, check_not_negative, read_lengths
from service.cli.readers.sheets.records import find_records
from service.cli.readers.sheets.table import Sheet, SheetRow
from service.cli.readers.source import FileOptions, LoadedRequest
from service.cli.readers.text import Note, Unreadable

# As a graph's `oneway` has it: 1 is forward only, -1 backward only, 0 both ways, and None as the other edges go.
DIRECTIONS: dict[str, int | None] = {
    "": None,
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "x", "ja", "wahr", "oui", "vrai", "sí", "si"), 1),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "nein", "falsch", "non", "faux"), 0),
    **dict.fromkeys(("-1", "-1.0", "−1", "reverse"), -1),
}


def read_edge_list(table: Sheet, options: FileOptions, note: Note) -> LoadedRequest:
    layout = find_layout(table.rows, options.columns, note)
    rows = find_records(layout.header, layout.body, layout.ends, layout.used, "one end of its edge", note)
    if not rows:
        raise Unreadable(NO_EDGES)

    sources, targets = ([row.cells[end] for row in rows] for end in layout.ends)
    nodes = read_names([*sources, *targets], note)
    edges: dict[str, Sequence[Any]] = {
        "source": [nodes[name] for name in sources],
        "target": [nodes[name] for name in targets],
    }
    if layout.weight is not None:
        edges |= _read_weights(
            rows, layout.weight, layout.reverse, NumberFormat(options.decimal, table.separator), note
        )
    if layout.oneway is not None:
        edges["oneway"] = [_read_direction(row.cells[layout.oneway], row.line) for row in rows]
    problem = {"type": "graph", "edges": edges} | {name: name for name in ("oneway", "reverse_weight") if name in edges}
    settled = layout.used + (_other_weights(layout) if options.columns else [])
    return LoadedRequest({"problem": problem}, warnings=unused_columns(layout.header, rows, settled))


def _read_weights(
    rows: list[SheetRow], forward: int, backward: int | None, notation: NumberFormat, note: Note
) -> dict[str, Sequence[float | None]]:
    cells = [SheetCell(row.cells[forward], row.line) for row in rows]
    for cell in cells:
        if not cell.text:
            raise Unreadable(f"Line {cell.line} has no weight. Give every edge one, or pick two --columns.")
    reverse = [] if backward is None else [SheetCell(row.cells[backward], row.line) for row in rows]
    values = read_lengths(cells + reverse, "weight", notation, note)
    if reverse:  # A negative weight then closes its direction.
        return {"weight": values[: len(rows)], "reverse_weight": values[len(rows) :]}
    check_not_negative(values, cells, "weight")
    return {"weight": values}


def _read_direction(text: str, line: int) -> int | None:
    if text.casefold() not in DIRECTIONS:
        raise Unreadable(f"Line {line}: one-way is yes, no, or -1 for backward only, not {text[:60]!r}.")
    return DIRECTIONS[text.casefold()]


def _other_weights(layout: EdgeColumns) -> list[int]:
    """Return the columns that someone who picked the weight has decided against."""
    titles = layout.header.cells if layout.header else []
    return [column for column, title in enumerate(titles) if words(title) and words(title) <= WEIGHT_WORDS]
