"""Splits delimited text into rows of tidy cells."""

import csv
import io
import re
import unicodedata
from typing import NamedTuple

from service.cli.readers.text import Unreadable

SEPARATORS = ("\t", ";", "|", ",")  # The comma is last because it also turns up inside names and numbers.
SAMPLE_CHARACTERS = 20_000
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[ \t]*(?=\n)', re.IGNORECASE)  # Excel's own first line.
TEXT_FORMULA = re.compile(r'="(.*)"')  # How exports keep a spreadsheet from dropping leading zeros.
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\u00ad"))


class SheetRow(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class Sheet(NamedTuple):
    rows: list[SheetRow]  # Those that hold anything, all of one length and with no empty column.
    separator: str


def read_table(text: str) -> Sheet:
    if hint := SEPARATOR_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = _separator(text[:SAMPLE_CHARACTERS])
    rows = _split(text, separator, strict=True)
    if not rows:
        raise Unreadable("Every cell is empty.")
    width = max(len(row.cells) for row in rows)
    for row in rows:
        row.cells.extend([""] * (width - len(row.cells)))
    used = [column for column in range(width) if any(row.cells[column] for row in rows)]
    if len(used) < width:
        rows = [SheetRow(row.line, [row.cells[column] for column in used]) for row in rows]
    return Sheet(rows, separator)


def tidy(cell: str) -> str:
    """Remove the differences that nobody can see: stray spaces, and the two ways to store an accent."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(INVISIBLE))
    cell = " ".join(cell.split())
    return formula[1] if cell.startswith("=") and (formula := TEXT_FORMULA.fullmatch(cell)) else cell


def _separator(sample: str) -> str:
    def rows_split(separator: str) -> int:
        rows = _split(sample, separator, strict=False)
        # In "a,\tb" the tab is only padding.
        return sum(row.filled > 1 and not row.cells[0].endswith(SEPARATORS) for row in rows)

    counts = {separator: rows_split(separator) for separator in SEPARATORS}
    lines = sum(1 for line in sample.split("\n") if line.strip() and not line.startswith("#"))
    most = max(counts.values())
    if most <= 1 < lines - 1 and rows_split(" ") > 2 * most:
        return " "
    return next((separator for separator, count in counts.items() if 2 * count > most), " ")


def _split(text: str, separator: str, *, strict: bool) -> list[SheetRow]:
    if separator != "\t":
        text = text.replace("\t", " ")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows: list[SheetRow] = []
    line = 1
    try:
        for cells in reader:
            if strict and reader.line_num > line and any(separator in cell and "\n" in cell for cell in cells):
                _check_quotes_close(text, line)
            if any(tidied := [tidy(cell) for cell in cells]):
                rows.append(SheetRow(line, tidied))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise Unreadable(f"Line {line} cannot be read ({error}). Is a quotation mark left open?") from None
    return rows


def _check_quotes_close(text: str, line: int) -> None:
    if text.count('"') % 2:
        raise Unreadable(f"Line {line} opens a quotation mark that is never closed.")
