import itertools
import random

import pytest

from tests.optimisation import problems
from tests.support import refusal, result

pytestmark = pytest.mark.usefixtures("patience")

TRIANGLE = "NAME: t\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n3 0 4\nEOF\n"
KEPT = {
    "UPPER": lambda row, column: row < column,
    "LOWER": lambda row, column: row > column,
    "UPPER_DIAG": lambda row, column: row <= column,
    "LOWER_DIAG": lambda row, column: row >= column,
}


def length(text):
    return result({"type": "tsp", "tsplib": text})["objective"]


def explicit(layout, size, numbers):
    head = f"DIMENSION: {size}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n"
    return head + "".join(f"{number}{' ' if place % 4 else chr(10)}" for place, number in enumerate(numbers))


@pytest.mark.parametrize(
    ("kind", "far", "leg"),
    [
        ("EUC_2D", "1.5 2", 3),  # Halves round up.
        ("EUC_2D", "1e1 1", 10),
        ("CEIL_2D", "10 1", 11),
        ("ATT", "10 0", 4),
        ("MAN_2D", "3.2 -4.2", 7),
        ("MAX_2D", "3.2 -4.6", 5),
        ("EUC_3D", "2 3 6", 7),
        ("MAN_3D", "2 3 6", 11),
        ("MAX_3D", "2 3 6", 6),
        ("GEO", "0 1.30", 167),  # A degree and a half is 166.98 km.
        ("GEO", "-0.59 0", 110),  # Degrees are truncated, not rounded.
    ],
)
def test_distance_rules(kind, far, leg):
    origin = " ".join("0" for _ in far.split())
    assert length(f"DIMENSION: 2\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n1 {origin}\n2 {far}") == 2 * leg


@pytest.mark.parametrize(("part", "by"), list(itertools.product(KEPT, ["ROW", "COL"])))
def test_triangles(part, by):
    matrix = problems.square(random.Random(1), 7, symmetric=True)
    cells = [cell if by == "ROW" else cell[::-1] for cell in itertools.product(range(7), repeat=2)]
    text = explicit(f"{part}_{by}", 7, [matrix[row][column] for row, column in cells if KEPT[part](row, column)])
    assert result({"type": "tsp", "tsplib": text}) == result({"type": "tsp", "matrix": matrix})


def test_a_full_matrix_runs_from_row_to_column_and_its_diagonal_is_ignored():
    found = result({"type": "tsp", "tsplib": explicit("FULL_MATRIX", 3, [-1, 9, 1, 1, 9999, 9, 9, 1, 0])})
    assert (found["solution"], found["objective"]) == ([0, 2, 1], 3)


def test_files_as_they_come():
    assert length("\ufeff" + TRIANGLE.lower().replace("\n", "\r\n\r\n").replace(" ", "\t")) == 12
    assert length(TRIANGLE.replace(":", " :").replace("TSP", "TSP (a remark)").removesuffix("EOF\n")) == 12
    assert length(TRIANGLE.replace("EOF", "DISPLAY_DATA_SECTION\n1 9 9\n2 8 8\n3 7 7\nEOF\nanything")) == 12
    reordered = {"type": "tsp", "tsplib": TRIANGLE.replace("1 0 0\n2 3 0", "2 3 0\n1 0 0"), "closed": False}
    assert result(reordered)["objective"] == 8


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("", "no DIMENSION"),
        ("1 2 3", "Line 1: Expected a keyword"),
        (TRIANGLE.replace("3 0 4\nEOF\n", ""), "lists 2 cities"),
        (TRIANGLE.replace("3 0 4\nEOF\n", "3 0"), "Line 8"),
        (TRIANGLE.replace("3 0 4", "3 0 nan"), "Line 8"),
        (TRIANGLE.replace("3 0 4", "2 0 4"), "each once"),
        (TRIANGLE.replace("EUC_2D", "EUC2D"), "EUC_2D"),
        (TRIANGLE.replace("TSP", "CVRP"), "TSP or ATSP"),
        (TRIANGLE.replace(": 3", ": " + "9" * 5000), "DIMENSION must be"),
        (TRIANGLE.replace("EOF", "EDGE_DATA_SECTION\n1 2\n-1"), "not supported"),
        (explicit("UPPER_ROW", 2_000_000, [1, 2]), "numbers, not 2"),
        (explicit("UPPER_ROW", 3, [1, -2, 3]), "negative"),
    ],
)
def test_bad_files_are_refused(text, hint):
    pointer, detail = refusal({"type": "tsp", "tsplib": text})
    assert pointer == "/problem/tsplib" and hint in detail
