"""Reads a column of numbers as people write them: `1,5`, `1.234,50`, `1 200`, `12 km`, `$3`, `0:05`, `33.9° S`."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from service.cli.readers.text import Note, Unreadable

AMOUNT = re.compile(
    r"(?P<before>[$€£¥₹]|[A-Z]{3} )?\s*"
    r"(?P<sign>[-+]?)(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?\.?)(?P<exponent>[eE][-+]?[0-9]+)?"
    r"\s*(?P<after>[$€£¥₹]|[^\W\d_]{1,10})?"
)
PLAIN = re.compile(r"[0-9]{1,15}")
DURATION = re.compile(r"(?P<parts>[0-9]{1,9}(?::[0-5][0-9]){1,2})(?:[.,](?P<fraction>[0-9]{1,9}))?")
DEGREES = re.compile(r"(?P<before>[A-Z]?) ?(?P<number>[-+]?[0-9]*[.,]?[0-9]+(?:[eE][-+][0-9]+)?)[ °]*(?P<after>[A-Z]?)")
HEMISPHERES = {"latitude": ("N", "S", 90), "longitude": ("E", "W", 360)}


class SheetCell(NamedTuple):
    text: str
    line: int


class NumberFormat(NamedTuple):
    decimal: str | None  # The decimal mark, if the user named it.
    separator: str


def _spelling(decimal: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{grouping}'’\s][0-9]{{2,3}})*[{grouping}'’\s][0-9]{{3}}"
    return re.compile(rf"(?:{grouped}|[0-9]*)(?:[{decimal}][0-9]*)?")


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}  # By decimal mark.


def _match(cell: str) -> re.Match[str] | None:
    return AMOUNT.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-"))


def looks_numeric(cell: str) -> bool:
    return bool(_match(cell) or DURATION.fullmatch(cell))


def read_lengths(cells: Sequence[SheetCell], noun: str, notation: NumberFormat, note: Note) -> list[float | None]:
    """Read numbers or durations, with None for an empty cell."""
    filled = [cell for cell in cells if cell.text]
    if any(":" in cell.text and DURATION.fullmatch(cell.text) for cell in filled):
        values = iter(_read_durations(filled, noun, note))
    else:
        values = iter(read_numbers(filled, noun, notation))
    return [next(values) if cell.text else None for cell in cells]


def check_not_negative(values: Sequence[float | None], cells: Sequence[SheetCell], noun: str) -> None:
    for value, cell in zip(values, cells, strict=True):
        if value is not None and value < 0:
            raise Unreadable(f"Line {cell.line}: a {noun} must be zero or more, not {cell.text[:60]!r}.")


def read_numbers(cells: Sequence[SheetCell], noun: str, notation: NumberFormat) -> list[float]:
    """Read many cells together, since one such as `1,5` settles what another such as `1,234` means."""
    if all(PLAIN.fullmatch(cell.text) for cell in cells):
        return [int(cell.text) for cell in cells]
    amounts = [_amount(cell, noun) for cell in cells]
    lines = [cell.line for cell in cells]
    _check_units(amounts, lines, noun)
    mark = notation.decimal or _decimal_mark(amounts, lines, notation.separator, noun)
    return [_value(amount, line, mark, noun) for amount, line in zip(amounts, lines, strict=True)]


def read_degrees(cell: SheetCell, axis: str) -> float:
    """Read a latitude or a longitude. It has no thousands, so either mark is the decimal one."""
    positive, negative, limit = HEMISPHERES[axis]
    if match := DEGREES.fullmatch(cell.text.replace("−", "-")):
        value, side = float(match["number"].replace(",", ".")), match["before"] + match["after"]
        if abs(value) <= limit and (not side or side in (positive, negative) and value >= 0):
            return -value if side == negative else value
    raise Unreadable(
        f"Line {cell.line}: a {axis} is in decimal degrees from -{limit} to {limit}, such as -33.9 or 33.9° "
        f"{negative}, not {cell.text[:60]!r}."
    )


def _read_durations(cells: Sequence[SheetCell], noun: str, note: Note) -> list[float]:
    """Count in the last part's unit, so that it does not matter whether 1:30 is hours or minutes."""
    sample = next(cell for cell in cells if DURATION.fullmatch(cell.text))
    values = []
    for cell in cells:
        match = DURATION.fullmatch(cell.text)
        if cell.text != "0" and (not match or cell.text.count(":") != sample.text.count(":")):
            raise Unreadable(
                f"The {noun}s are not in one unit: line {sample.line} has {sample.text!r} and line {cell.line} has "
                f"{cell.text[:60]!r}. Write them all alike."
            )
        values.append(_duration(match) if match else 0)
    unit = "seconds: 0:01:30 is 90" if sample.text.count(":") == 2 else "their last part: 1:30 is 90"
    note(f"Durations are counted in {unit}.")
    return values


def _duration(match: re.Match[str]) -> float:
    whole: int = sum(int(part) * 60**place for place, part in enumerate(reversed(match["parts"].split(":"))))
    return float(f"{whole}.{match['fraction']}") if match["fraction"] else whole


def _amount(cell: SheetCell, noun: str) -> re.Match[str]:
    amount = _match(cell.text)
    if amount is None:
        raise Unreadable(f"Line {cell.line}: the {noun} {cell.text[:60]!r} is not a number.")
    return amount


def _check_units(amounts: Sequence[re.Match[str]], lines: Sequence[int], noun: str) -> None:
    units = [(amount["before"] or amount["after"] or "").strip() for amount in amounts]
    for amount, unit, line in zip(amounts, units, lines, strict=True):
        if unit != units[0]:
            raise Unreadable(
                f"The {noun}s are not in one unit: line {lines[0]} has {amounts[0][0]!r} and line {line} has "
                f"{amount[0]!r}. Write them all alike."
            )


def _decimal_mark(amounts: Sequence[re.Match[str]], lines: Sequence[int], separator: str, noun: str) -> str:
    proofs: dict[str, str] = {}
    doubts: dict[str, str] = {}
    for amount, line in zip(amounts, lines, strict=True):
        digits = amount["digits"]
        if marks := [mark for mark in SPELLINGS if mark in digits]:
            fitting = [mark for mark, spelling in SPELLINGS.items() if spelling.fullmatch(digits)]
            if len(fitting) == 1:
                proofs.setdefault(fitting[0], f"line {line} has {amount[0]!r}")
            elif fitting:
                doubts.setdefault(marks[0], f"Line {line}: {amount[0]!r}")
    if len(proofs) > 1:
        raise Unreadable(f"The {noun}s mix decimal points and commas: {' and '.join(proofs.values())}.")
    if proofs:
        return next(iter(proofs))
    # Spreadsheets separate by semicolons where the comma is the decimal mark, and there 1.234 may be 1234.
    if doubt := doubts.get(",") or (separator == ";" and doubts.get(".")):
        raise Unreadable(f"{doubt} may be a fraction or thousands. Say which with --decimal , or --decimal .")
    return "."


def _value(amount: re.Match[str], line: int, mark: str, noun: str) -> float:
    if not SPELLINGS[mark].fullmatch(amount["digits"]):
        raise Unreadable(f"Line {line}: the {noun} {amount[0][:60]!r} is not a number with {mark!r} as decimal mark.")
    digits = re.sub(f"[^0-9{mark}]", "", amount["digits"]).replace(mark, ".")
    value = float(amount["sign"] + digits + (amount["exponent"] or ""))
    if math.isinf(value):
        raise Unreadable(f"Line {line}: the {noun} {amount[0][:60]!r} is too large.")
    return value
