"""What the variables of objectives and of constraint models have in common."""

from typing import Any

from engine.errors import Invalid, Place, within
from engine.rules.arrays import MOST_DIMENSIONS
from engine.rules.checker.scope import Scope
from schemas import base, values

INTEGER: base.JsonSchema = {"type": ["integer", "string"]}


def size() -> base.Field:
    shape = {"anyOf": [{"type": ["number", "string"]}, base.array_of(INTEGER)]}
    return base.Field("Makes it an array: a length, or one for each dimension.", shape)


def of() -> base.Field:
    return base.text("In place of `min` and `max`: a list in `names`. Its values are then written by name.")


def read_shape(scope: Scope, sent: Any, place: Place, most_cells: int) -> tuple[int, ...]:
    if not isinstance(sent, list):
        return (read_integer(scope, sent, place, 1, most_cells),)
    if not 1 <= len(sent) <= MOST_DIMENSIONS:
        raise Invalid(f"An array has 1 to {MOST_DIMENSIONS} dimensions, not {len(sent)}.", *place)
    return tuple(read_integer(scope, side, (*place, at), 1, most_cells) for at, side in enumerate(sent))


def read_integer(scope: Scope, sent: Any, place: Place, least: int, most: float) -> int:
    number = scope.constant_integer(sent, place) if isinstance(sent, str) else sent
    with within(*place):
        return values.integer(number, least, most)
