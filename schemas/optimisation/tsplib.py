"""Reads the text of a TSPLIB file. Reinelt (1995), "TSPLIB 95"."""

import re
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, suggest
from schemas.optimisation.fields import MOST_POINTS
from schemas.values import LARGEST_NUMBER

# For each EDGE_WEIGHT_TYPE that has coordinates: the engine's metric, and how many coordinates.
METRICS = {
    "EUC_2D": ("rounded", 2),
    "EUC_3D": ("rounded", 3),
    "CEIL_2D": ("rounded_up", 2),
    "ATT": ("pseudo_euclidean", 2),
    "MAN_2D": ("manhattan", 2),
    "MAN_3D": ("manhattan", 3),
    "MAX_2D": ("maximum", 2),
    "MAX_3D": ("maximum", 3),
    "GEO": ("geographical", 2),
}
# For each EDGE_WEIGHT_FORMAT that is a triangle: whether, read by rows, it is the upper one, and has the diagonal.
TRIANGLES = {
    "UPPER_ROW": (True, False),
    "LOWER_ROW": (False, False),
    "UPPER_DIAG_ROW": (True, True),
    "LOWER_DIAG_ROW": (False, True),
    "UPPER_COL": (False, False),
    "LOWER_COL": (True, False),
    "UPPER_DIAG_COL": (False, True),
    "LOWER_DIAG_COL": (True, True),
}
HEADERS = (
    "NAME",
    "TYPE",
    "COMMENT",
    "DIMENSION",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
)
SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION", "TOUR_SECTION")
KEYWORD_LINE = re.compile(r"([A-Za-z_]+)\s*:?\s*(.*)")


@dataclass
class Entry:
    """A keyword's line, and for a section the lines of numbers below it, each with its line number."""

    line: int
    value: str
    rows: list[tuple[int, str]] = field(default_factory=list)

    @property
    def word(self) -> str:
        return (self.value.upper().split() or [""])[0]  # Some files have a remark after it.

    def refuse(self, detail: str) -> Invalid:
        return Invalid(f"Line {self.line}: {detail}")


def read_tsplib(text: str) -> tuple[str, NDArray[np.float64]]:
    """Return the engine's name for the file's metric, and its coordinates or its matrix."""
    entries = _split(text)
    if (kind := entries.get("TYPE")) and kind.word not in ("TSP", "ATSP"):
        raise kind.refuse(f"TYPE must be TSP or ATSP, not {quote(kind.value)}.")
    dimension = _require(entries, "DIMENSION")
    if not re.fullmatch("[0-9]{1,9}", dimension.word) or not 1 <= int(dimension.word) <= MOST_POINTS:
        raise dimension.refuse(f"DIMENSION must be from 1 to {MOST_POINTS:,}, not {quote(dimension.value)}.")
    count = int(dimension.word)

    weights = _require(entries, "EDGE_WEIGHT_TYPE")
    if weights.word == "EXPLICIT":
        layout = _require(entries, "EDGE_WEIGHT_FORMAT")
        return "matrix", _read_matrix(_require(entries, "EDGE_WEIGHT_SECTION"), layout, count)
    if weights.word not in METRICS:
        hint = suggest(weights.word, [*METRICS, "EXPLICIT"])
        raise weights.refuse(f"There is no EDGE_WEIGHT_TYPE {quote(weights.value)}. {hint}")
    metric, axes = METRICS[weights.word]
    return metric, _read_coordinates(_require(entries, "NODE_COORD_SECTION"), count, axes)


def _split(text: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    section: Entry | None = None
    for number, line in enumerate(map(str.strip, text.removeprefix("\ufeff").splitlines()), start=1):
        if not (match := KEYWORD_LINE.fullmatch(line)):
            if line and section is None:
                raise Invalid(f"Line {number}: Expected a keyword such as DIMENSION, not {quote(line)}.")
            if line and section:
                section.rows.append((number, line))
            continue
        keyword, entry = match[1].upper(), Entry(number, match[2])
        if keyword == "EOF":
            break
        if keyword not in HEADERS + SECTIONS:
            raise entry.refuse(f"{quote(match[1])} is not supported. {suggest(keyword, HEADERS + SECTIONS)}")
        if keyword in entries and keyword != "COMMENT":
            raise entry.refuse(f"{keyword} was already given on line {entries[keyword].line}.")
        entries[keyword] = entry
        section = entry if keyword in SECTIONS else None
        if section and entry.value:
            section.rows.append((number, entry.value))
    return entries


def _require(entries: dict[str, Entry], keyword: str) -> Entry:
    if keyword not in entries:
        raise Invalid(f"This TSPLIB file has no {keyword}. Send the whole text of a .tsp or .atsp file.")
    return entries[keyword]


def _read_numbers(section: Entry) -> NDArray[np.float64]:
    """Read a section as one stream of numbers, going line by line only to find the place of a mistake."""
    if (numbers := _parse(" ".join(row for _, row in section.rows))) is not None:
        return numbers
    line, row = next((line, row) for line, row in section.rows if _parse(row) is None)
    word = next(word for word in row.split() if _parse(word) is None)
    raise Invalid(f"Line {line}: Expected a number of at most {LARGEST_NUMBER:g}, not {quote(word)}.")


def _parse(text: str) -> NDArray[np.float64] | None:
    try:
        numbers = np.array([float(word) for word in text.split()])
    except ValueError:
        return None
    return numbers if (np.abs(numbers) <= LARGEST_NUMBER).all() else None


def _read_coordinates(section: Entry, count: int, axes: int) -> NDArray[np.float64]:
    for line, row in section.rows:
        if len(row.split()) != 1 + axes:
            raise Invalid(f"Line {line}: Expected a city's number and {axes} coordinates, not {quote(row)}.")
    if len(section.rows) != count:
        raise section.refuse(f"DIMENSION is {count:,}, but this section lists {len(section.rows):,} cities.")
    table = _read_numbers(section).reshape(count, 1 + axes)
    unseen = set(range(count) if table[:, 0].min() == 0 else range(1, count + 1))
    for (line, _), city in zip(section.rows, table[:, 0].tolist(), strict=True):
        if city not in unseen:
            raise Invalid(f"Line {line}: Cities are numbered from 1 to {count:,}, each once, so not {city:g} here.")
        unseen.remove(city)
    return table[np.argsort(table[:, 0]), 1:]


def _read_matrix(section: Entry, layout: Entry, count: int) -> NDArray[np.float64]:
    if layout.word != "FULL_MATRIX" and layout.word not in TRIANGLES:
        hint = suggest(layout.word, ["FULL_MATRIX", *TRIANGLES])
        raise layout.refuse(f"There is no EDGE_WEIGHT_FORMAT {quote(layout.value)}. {hint}")
    upper, diagonal = TRIANGLES.get(layout.word, (None, True))
    wanted = count * count if upper is None else count * (count + (1 if diagonal else -1)) // 2
    numbers = _read_numbers(section)
    if len(numbers) != wanted:
        raise section.refuse(f"A {layout.word} of {count:,} cities has {wanted:,} numbers, not {len(numbers):,}.")

    if upper is None:
        matrix = numbers.reshape(count, count)
    else:
        triangle = np.tri(count, k=0 if diagonal else -1, dtype=np.bool_)
        matrix = np.zeros((count, count))
        matrix[triangle.T if upper else triangle] = numbers
        matrix = matrix + matrix.T
    np.fill_diagonal(matrix, 0)
    if matrix.min() < 0:
        raise section.refuse(f"A distance cannot be negative, and this section has {matrix.min():g}.")
    return matrix
