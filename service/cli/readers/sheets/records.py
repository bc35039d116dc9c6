"""Tells a sheet's records from the other rows that people put in it."""

import re
from collections.abc import Sequence

from service.cli.readers.sheets.numbers import looks_numeric
from service.cli.readers.sheets.table import SheetRow
from service.cli.readers.text import Note, Unreadable

TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt)\b.*", re.IGNORECASE)


def find_records(
    header: SheetRow | None, body: list[SheetRow], pair: Sequence[int], used: Sequence[int], lacking: str, note: Note
) -> list[SheetRow]:
    """Leave out comments, repeated headers, units, totals and footnotes.

    Any other row must fill both columns of `pair`, or is refused for `lacking` something.
    """
    one, other = pair
    titled = [column for column, title in enumerate(header.cells) if title] if header else []
    width = max([*titled, *used]) + 1
    last = max((row.line for row in body if row.cells[one] and row.cells[other]), default=0)
    records: list[SheetRow] = []
    for row in body:
        first = next(cell for cell in row.cells if cell)
        whole = row.cells[one] and row.cells[other]
        if (header and row.cells == header.cells) or first.startswith("# ") or (first[0] == "#" and not whole):
            continue
        is_footnote = row.line > last and row.filled == 1
        is_units = not records and not (row.cells[one] or row.cells[other] or looks_numeric(first))
        if not whole and (is_footnote or is_units or TOTAL.fullmatch(first)):
            note(f"Passed over line {row.line}, which is no record: {first[:60]!r}.")
        elif not whole:
            raise Unreadable(f"Line {row.line} lacks {lacking}. Fill it in, or remove the line.")
        elif width < len(row.cells) and row.cells[width][:1].isdecimal() and width - 1 in used:
            raise Unreadable(
                f"Line {row.line} has more cells than the others. If {row.cells[width - 1]},{row.cells[width]} is one "
                "number, or a name holds a comma, put it in quotation marks."
            )
        else:
            records.append(row)
    return records
