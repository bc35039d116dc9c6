"""Reads a CSV edge list, as spreadsheets save it, into a graph problem."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from service.cli.readers.columns import Layout, find_layout
from service.cli.readers.numbers import looks_numeric, read_weights
from service.cli.readers.table import Row, read_table
from service.cli.readers.text import Note, Unreadable

INTEGER_NAME = re.compile(r"(0|-?[1-9][0-9]{0,14})(\.0)?")  # 007 stays a name; pandas writes 7 as 7.0.
TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt)\b.*", re.IGNORECASE)


def read_edge_list(text: str, columns: Sequence[str] | None, decimal: str | None, note: Note) -> dict[str, Any]:
    rows, separator = read_table(text)
    layout = find_layout(rows, columns, note)
    edges = _edge_rows(layout, note)
    source, target, *weight = ([row.cells[column] for row in edges] for column in layout.columns)

    names = dict.fromkeys([*source, *target])
    _note_lookalikes(list(names), note)
    table: dict[str, Sequence[Any]] = {"source": source, "target": target}
    if all(map(INTEGER_NAME.fullmatch, names)):
        table = {end: [int(name.removesuffix(".0")) for name in column] for end, column in table.items()}
    if weight:
        table["weight"] = read_weights(weight[0], [row.line for row in edges], decimal, separator)
    return {"type": "graph", "edges": table}


def _edge_rows(layout: Layout, note: Note) -> list[Row]:
    """Leave out comments, repeated headers, units, totals and footnotes. Any other row must be a whole edge."""
    header, body, (source, target, *_) = layout
    named = [column for column, name in enumerate(header.cells) if name] if header else []
    width = max([*named, *layout.columns]) + 1
    last_edge = max((row.line for row in body if row.cells[source] and row.cells[target]), default=0)
    edges: list[Row] = []
    for row in body:
        first = next(cell for cell in row.cells if cell)
        whole = row.cells[source] and row.cells[target]
        if (header and row.cells == header.cells) or first.startswith("# ") or (first[0] == "#" and not whole):
            continue
        is_footnote = row.line > last_edge and row.filled == 1
        is_units = not edges and not (row.cells[source] or row.cells[target] or looks_numeric(first))
        if not whole and (is_footnote or is_units or TOTAL.fullmatch(first)):
            note(f"Passed over line {row.line}, which is no edge: {first[:60]!r}.")
        elif not whole:
            raise Unreadable(f"Line {row.line} lacks one end of its edge. Fill it in, or remove the line.")
        elif width < len(row.cells) and row.cells[width][:1].isdecimal() and width - 1 in layout.columns:
            raise Unreadable(
                f"Line {row.line} has more cells than the others. If {row.cells[width - 1]},{row.cells[width]} is one "
                "number, or a name holds a comma, put it in quotation marks."
            )
        else:
            edges.append(row)
    if not edges:
        raise Unreadable("There are no edges here. Each row needs two nodes, as in: Bern,Chur,9")
    return edges


def _note_lookalikes(names: list[str], note: Note) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if len(name) > 1 and (other := seen.setdefault(unicodedata.normalize("NFKC", name).casefold(), name)) != name:
            note(f"{other!r} and {name!r} look alike, but are two nodes.")
            return
