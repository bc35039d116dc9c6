"""Reads the text of a TSPLIB file. Reinelt (1995), "TSPLIB 95"."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid, quote, suggest
from engine.optimisation.domains.tsp.legs import TOO_LONG, Legs
from engine.optimisation.domains.tsp.problem import TourInstance
from schemas.optimisation.fields import MOST_POINTS
from schemas.values import EXACT_INTEGERS, LARGEST_NUMBER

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
SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "FIXED_EDGES_SECTION", "DISPLAY_DATA_SECTION", "TOUR_SECTION")
KEYWORD_LINE = re.compile(r"([A-Za-z_]+)\s*:?\s*(.*)")


@dataclass
class TsplibEntry:
    """A keyword's line, and for a section the lines of numbers below it, each with its line number."""

    line: int
    value: str
    rows: list[tuple[int, str]] = field(default_factory=list)

    @property
    def word(self) -> str:
        return (self.value.upper().split() or [""])[0]  # Some files have a remark after it.

    def refuse(self, detail: str) -> Invalid:
        return Invalid(f"Line {self.line}: {detail}")


def read_tsplib(text: str, closed: bool) -> TourInstance:
    entries, warnings = split_entries(text, HEADERS, SECTIONS)
    if (kind := entries.get("TYPE")) and kind.word not in ("TSP", "ATSP"):
        raise kind.refuse(f"TYPE must be TSP or ATSP, not {quote(kind.value)}.")
    dimension = require(entries, "DIMENSION")
    if not re.fullmatch("[0-9]{1,9}", dimension.word) or not 1 <= int(dimension.word) <= MOST_POINTS:
        raise dimension.refuse(f"DIMENSION must be from 1 to {MOST_POINTS:,}, not {quote(dimension.value)}.")
    count = int(dimension.word)

    fixed = entries.get("FIXED_EDGES_SECTION", TsplibEntry(0, ""))
    if (edges := _read_edges(fixed, count)) and not closed:
        raise fixed.refuse('Fixed edges go with a closed tour. Leave out either this section or "closed": false.')
    weights = require(entries, "EDGE_WEIGHT_TYPE")
    if weights.word == "EXPLICIT":
        section = require(entries, "EDGE_WEIGHT_SECTION")
        matrix = read_matrix(section, require(entries, "EDGE_WEIGHT_FORMAT"), count)
        if edges and ((kind and kind.word == "ATSP") or not np.array_equal(matrix, matrix.T)):
            _leave_only(matrix, edges)
            edges = []
        legs = Legs(matrix, lambda: _as_written(section, matrix))
        return TourInstance("matrix", legs.lengths, closed, legs, _undirected(fixed, edges, count), tuple(warnings))

    if weights.word not in METRICS:
        hint = suggest(weights.word, [*METRICS, "EXPLICIT"])
        raise weights.refuse(f"There is no EDGE_WEIGHT_TYPE {quote(weights.value)}. {hint}")
    metric, axes = METRICS[weights.word]
    section = require(entries, "NODE_COORD_SECTION")
    points = read_coordinates(section, count, axes)
    if max(np.abs(points).max(), count * np.ptp(points, axis=0).sum()) >= EXACT_INTEGERS:
        raise section.refuse(f"These coordinates are too large. {TOO_LONG}.")
    if unused := entries.get("EDGE_WEIGHT_SECTION"):
        warnings.append(
            f"The EDGE_WEIGHT_SECTION on line {unused.line} was not read: with EDGE_WEIGHT_TYPE {weights.word}, "
            "distances come from the coordinates. To use it, make the type EXPLICIT."
        )
    if edges and kind and kind.word == "ATSP":
        raise fixed.refuse("The fixed edges of an ATSP have a direction, which needs EXPLICIT distances.")
    return TourInstance(metric, points, closed, None, _undirected(fixed, edges, count), tuple(warnings))


def split_entries(
    text: str, headers: tuple[str, ...], sections: tuple[str, ...]
) -> tuple[dict[str, TsplibEntry], list[str]]:
    """Return each keyword's entry, and any warnings."""
    entries: dict[str, TsplibEntry] = {}
    section: TsplibEntry | None = None
    lines = enumerate(map(str.strip, text.removeprefix("\ufeff").splitlines()), start=1)
    for number, line in lines:
        if not (match := KEYWORD_LINE.fullmatch(line)):
            if line and section is None:
                raise Invalid(f"Line {number}: Expected a keyword such as DIMENSION, not {quote(line)}.")
            if line and section:
                section.rows.append((number, line))
            continue
        keyword, entry = match[1].upper(), TsplibEntry(number, match[2])
        if keyword == "EOF":
            break
        if keyword not in headers + sections:
            raise entry.refuse(f"{quote(match[1])} is not supported. {suggest(keyword, headers + sections)}")
        if keyword in entries and keyword != "COMMENT":
            raise entry.refuse(f"{keyword} was already given on line {entries[keyword].line}.")
        entries[keyword] = entry
        section = entry if keyword in sections else None
        if section and entry.value:
            section.rows.append((number, entry.value))
    for number, line in lines:
        if (match := KEYWORD_LINE.fullmatch(line)) and match[1].upper() in sections:
            return entries, [f"The {match[1].upper()} on line {number} was not read: it comes after EOF."]
    return entries, []


def require(entries: dict[str, TsplibEntry], keyword: str) -> TsplibEntry:
    if keyword not in entries:
        raise Invalid(f"This file has no {keyword}. Send the whole text of a .tsp, .atsp or .vrp file.")
    return entries[keyword]


def read_numbers(section: TsplibEntry) -> NDArray[np.float64]:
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


def read_coordinates(section: TsplibEntry, count: int, axes: int) -> NDArray[np.float64]:
    for line, row in section.rows:
        if len(row.split()) != 1 + axes:
            raise Invalid(f"Line {line}: Expected a city's number and {axes} coordinates, not {quote(row)}.")
    if len(section.rows) != count:
        raise section.refuse(f"DIMENSION is {count:,}, but this section lists {len(section.rows):,} cities.")
    table = read_numbers(section).reshape(count, 1 + axes)
    unseen = set(range(count) if table[:, 0].min() == 0 else range(1, count + 1))
    for (line, _), city in zip(section.rows, table[:, 0].tolist(), strict=True):
        if city not in unseen:
            raise Invalid(f"Line {line}: Cities are numbered from 1 to {count:,}, each once, so not {city:g} here.")
        unseen.remove(city)
    return table[np.argsort(table[:, 0]), 1:]


def read_matrix(section: TsplibEntry, layout: TsplibEntry, count: int) -> NDArray[np.float64]:
    if layout.word != "FULL_MATRIX" and layout.word not in TRIANGLES:
        hint = suggest(layout.word, ["FULL_MATRIX", *TRIANGLES])
        raise layout.refuse(f"There is no EDGE_WEIGHT_FORMAT {quote(layout.value)}. {hint}")
    upper, diagonal = TRIANGLES.get(layout.word, (None, True))
    wanted = count * count if upper is None else count * (count + (1 if diagonal else -1)) // 2
    numbers = read_numbers(section)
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


def _as_written(section: TsplibEntry, matrix: NDArray[np.float64]) -> set[float]:
    """Return the numbers of a section that are still in its matrix, with integers exact."""
    words, kept = {word for _, row in section.rows for word in row.split()}, set(np.unique(matrix).tolist())
    return {int(word.lstrip("0") or 0) if word.isdecimal() else float(word) for word in words if float(word) in kept}


def _read_edges(section: TsplibEntry, count: int) -> list[tuple[int, int]]:
    """Read pairs of cities, up to a closing -1, and number the cities from 0."""
    numbers = read_numbers(section).tolist()
    if numbers[-1:] == [-1]:
        numbers.pop()
    for city in numbers:
        if not (city.is_integer() and 1 <= city <= count):
            raise section.refuse(f"A fixed edge joins two cities from 1 to {count:,}, so not {city:g}.")
    if len(numbers) % 2:
        raise section.refuse(f"A fixed edge joins two cities, and the last one here has only {numbers[-1]:g}.")
    edges = [(int(a) - 1, int(b) - 1) for a, b in zip(numbers[::2], numbers[1::2], strict=True)]
    for a, b in edges:
        if a == b:
            raise section.refuse(f"A fixed edge cannot join city {a + 1} to itself.")
    return edges


def _leave_only(matrix: NDArray[np.float64], edges: list[tuple[int, int]]) -> None:
    """Fix directed edges, by making every other leg out of their tails and into their heads a missing one."""
    for a, b in edges:
        length = matrix[a, b]
        matrix[a] = matrix[:, b] = np.nan
        matrix[a, b] = length
    np.fill_diagonal(matrix, 0)


def _undirected(section: TsplibEntry, edges: list[tuple[int, int]], count: int) -> list[tuple[int, int]]:
    """Return the distinct edges, once it is known that they form paths or one whole tour."""
    edges = sorted({(min(edge), max(edge)) for edge in edges})
    for city, degree in Counter(city for edge in edges for city in edge).most_common(1):
        if degree > 2:
            raise section.refuse(f"City {city + 1} has {degree} fixed edges, and a tour can use only two.")
    paths: dict[int, tuple[int, int]] = {}  # For each end of a path, its other end and how many cities it has.
    for a, b in edges:
        (first, before), (last, after) = paths.get(a, (a, 1)), paths.get(b, (b, 1))
        if first == b and before < count:
            raise section.refuse(f"The fixed edges close a loop through city {a + 1} that leaves other cities out.")
        paths[first], paths[last] = (last, before + after), (first, before + after)
    return edges
