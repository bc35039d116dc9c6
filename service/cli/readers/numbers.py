"""Reads a column of numbers as people write them: `1,5`, `1.234,50`, `1 200`, `12 km`, `$3`."""

import math
import re
import unicodedata
from collections.abc import Sequence

from service.cli.readers.text import Unreadable

AMOUNT = re.compile(
    r"(?P<before>[$€£¥₹]|[A-Z]{3} )?\s*"
    r"(?P<sign>[-+]?)(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?\.?)(?P<exponent>[eE][-+]?[0-9]+)?"
    r"\s*(?P<after>[$€£¥₹]|[^\W\d_]{1,10})?"
)
PLAIN = re.compile(r"[0-9]{1,15}")


def _spelling(decimal: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{grouping}'’\s][0-9]{{2,3}})*[{grouping}'’\s][0-9]{{3}}"
    return re.compile(rf"(?:{grouped}|[0-9]*)(?:[{decimal}][0-9]*)?")


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}  # By decimal mark.


def _match(cell: str) -> re.Match[str] | None:
    return AMOUNT.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-"))


def looks_numeric(cell: str) -> bool:
    return _match(cell) is not None


def read_weights(cells: Sequence[str], lines: Sequence[int], decimal: str | None, separator: str) -> list[float]:
    """Read a whole column, since one cell such as `1,5` settles what another such as `1,234` means."""
    if all(map(PLAIN.fullmatch, cells)):
        return list(map(int, cells))
    amounts = [_amount(cell, line) for cell, line in zip(cells, lines, strict=True)]
    _check_units(amounts, lines)
    mark = decimal or _decimal_mark(amounts, lines, separator)
    return [_value(amount, line, mark) for amount, line in zip(amounts, lines, strict=True)]


def _amount(cell: str, line: int) -> re.Match[str]:
    if not cell:
        raise Unreadable(f"Line {line} has no weight. Give every edge one, or pick two columns with --columns.")
    amount = _match(cell)
    if amount is None:
        raise Unreadable(f"Line {line}: the weight {cell[:60]!r} is not a number.")
    return amount


def _check_units(amounts: Sequence[re.Match[str]], lines: Sequence[int]) -> None:
    units = [(amount["before"] or amount["after"] or "").strip() for amount in amounts]
    for amount, unit, line in zip(amounts, units, lines, strict=True):
        if unit != units[0]:
            raise Unreadable(
                f"The weights are not in one unit: line {lines[0]} has {amounts[0][0]!r} and line {line} has "
                f"{amount[0]!r}. Write them all alike."
            )


def _decimal_mark(amounts: Sequence[re.Match[str]], lines: Sequence[int], separator: str) -> str:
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
        raise Unreadable(f"The weights mix decimal points and commas: {' and '.join(proofs.values())}.")
    if proofs:
        return next(iter(proofs))
    # Spreadsheets separate by semicolons where the comma is the decimal mark, and there 1.234 may be 1234.
    if doubt := doubts.get(",") or (separator == ";" and doubts.get(".")):
        raise Unreadable(f"{doubt} may be a fraction or thousands. Say which with --decimal , or --decimal .")
    return "."


def _value(amount: re.Match[str], line: int, mark: str) -> float:
    if not SPELLINGS[mark].fullmatch(amount["digits"]):
        raise Unreadable(f"Line {line}: the weight {amount[0][:60]!r} is not a number with {mark!r} as decimal mark.")
    digits = re.sub(f"[^0-9{mark}]", "", amount["digits"]).replace(mark, ".")
    value = float(amount["sign"] + digits + (amount["exponent"] or ""))
    if value < 0 or math.isinf(value):
        raise Unreadable(f"Line {line}: a weight must be finite, and zero or more, not {amount[0][:60]!r}.")
    return value
