"""Cryptarithms and sudoku."""

from typing import Any

from engine.constraints.domains.cryptarithm import Cryptarithm, read_equation
from engine.constraints.domains.sudoku import SIDES, Sudoku
from engine.errors import Invalid, quote
from schemas import base, values
from schemas.base import array_of
from schemas.constraints.family import ConstraintSchema, solution_fields

LONGEST_GRID_TEXT = 1_000
RULING = "|-+\ufeff"


class CryptarithmSchema(ConstraintSchema):
    """An equation in which each letter stands for a different digit, and no number has a leading zero."""

    kind = "cryptarithm"
    interface = "ConstraintModel"
    result_fields = solution_fields({"type": "object", "additionalProperties": {"type": "integer"}})

    equation = base.Field(
        "Words joined by `+`, `-` and `*`, with one `=`: `SEND + MORE = MONEY`. A digit stands for itself.",
        {"type": "string"},
        lambda sent: read_equation(values.text(sent)),
        required=True,
    )

    def build(self, fields: dict[str, Any]) -> Cryptarithm:
        return Cryptarithm(fields["equation"])


def _read_grid(sent: Any) -> list[int]:
    if isinstance(sent, str):
        return _read_grid_text(sent)
    if not isinstance(sent, list) or len(sent) not in SIDES:
        raise Invalid(f"Expected 81 characters, or 4, 9, 16 or 25 rows of numbers, not {quote(sent)}.")
    side = len(sent)

    def read_cell(cell: Any) -> int:
        return 0 if cell is None else values.integer(cell, 0, side)

    return [cell for row in values.each(sent, lambda row: values.each(row, read_cell, side)) for cell in row]


def _read_grid_text(text: str) -> list[int]:
    cells = []
    for index, character in enumerate(text[:LONGEST_GRID_TEXT]):
        if character in ".0123456789":
            cells.append(0 if character == "." else int(character))
        elif not character.isspace() and character not in RULING:
            raise Invalid(f"Character {index + 1}: expected a digit, or . for an empty cell, not {quote(character)}.")
    if len(text) > LONGEST_GRID_TEXT or not (len(cells) == 81 or (len(cells) == 16 and max(cells) <= 4)):
        found = f"{len(text):,} characters" if len(text) > LONGEST_GRID_TEXT else len(cells)
        raise Invalid(f"A grid in text has 81 cells (or 16, up to 4), not {found}. Send a larger one as rows.")
    return cells


class SudokuSchema(ConstraintSchema):
    """A grid to fill so that each row, column and box holds each number once."""

    kind = "sudoku"
    interface = "ConstraintModel"
    result_fields = solution_fields(array_of(array_of({"type": "integer"})))

    grid = base.Field(
        "81 characters with `.` or `0` for an empty cell, or 4, 9, 16 or 25 rows of numbers with 0 or null.",
        {"anyOf": [{"type": "string"}, array_of(array_of({"type": ["integer", "null"], "minimum": 0, "maximum": 25}))]},
        _read_grid,
        required=True,
    )

    def build(self, fields: dict[str, Any]) -> Sudoku:
        return Sudoku(fields["grid"])
