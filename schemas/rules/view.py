"""A game's `view`."""

import re
from collections.abc import Callable
from typing import Any

from engine.errors import Invalid, quote, within
from schemas import base, values
from schemas.rules import described, fields

LONGEST_LABEL, LONGEST_SYMBOL = 64, 8
MOST_CLICKS = 8
COLOUR = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}|[a-zA-Z]{3,20}")

read_label = described.text_up_to(LONGEST_LABEL)


def labels(description: str) -> base.Field:
    shape = base.array_of({"type": "string", "maxLength": LONGEST_LABEL})
    return base.Field(description, shape, lambda value: values.each(value, read_label))


def _table(description: str, shape: base.JsonSchema, read: Callable[[Any], Any]) -> base.Field:
    def read_all(value: Any) -> dict[str, Any]:
        if len(values.mapping(value)) > described.MOST_ITEMS:
            raise Invalid(f"There may be {described.MOST_ITEMS:,} of these, not {len(value):,}.")
        table = {}
        for key, item in value.items():
            with within(key):
                table[key] = read(item)
        return table

    return base.Field(description, {"type": "object", "additionalProperties": shape}, read_all)


def _read_colour(value: Any) -> str:
    if not COLOUR.fullmatch(colour := values.text(value)):
        raise Invalid(f'Expected a colour such as "#b22222" or "white", not {quote(value)}.')
    return colour


def _read_squares(value: Any) -> list[list[Any]]:
    if len(values.sequence(value)) > MOST_CLICKS:
        raise Invalid(f"A move takes at most {MOST_CLICKS} clicks.")
    return values.each(value, lambda square: values.sequence(square, 2))


class PieceSchema(base.Schema):
    symbol = described.short_text("What is drawn in the cell.", LONGEST_SYMBOL, required=True)
    colour = base.Field("A CSS colour, by name or as #rgb or #rrggbb.", {"type": "string"}, _read_colour)


class WallsSchema(base.Schema):
    across = base.text("An array of state. Where it is not 0, there is a wall below that cell.")
    down = base.text("The same, for a wall to the right of the cell.")


PIECE = PieceSchema()


class ViewSchema(base.Schema):
    board = base.text("The two-dimensional array of state that is the board.")
    cells = base.choice("How its cells look.", ("squares", "checkered", "hexagons", "points"), default="squares")
    first_row = base.choice("Where row 0 is drawn.", ("top", "bottom"), default="top")
    pieces = _table(
        "How each value of a cell is drawn, by number or name. Others are blank.", PIECE.json_schema(), PIECE.check
    )
    outside = base.text("The value of the cells that are no part of the board, by number or name.")
    rows = labels("A label for each row.")
    columns = labels("A label for each column.")
    walls = base.nested("Walls between cells.", WallsSchema())
    labels = _table("The state to show beside the board, each with its caption.", {"type": "string"}, read_label)
    clicks = _table(
        'For each action, the squares to click in order, as [["r", "c"], ["r + 1", "c"]].',
        base.array_of(base.array_of(fields.EXPRESSION, 2)),
        _read_squares,
    )
