"""Readers of single JSON values and of whole arrays. Each returns the value or raises `Invalid` with its place."""

import math
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.columns import reals
from engine.errors import Invalid, quote, suggest

T = TypeVar("T")

LARGEST_INTEGER = 2**63 - 1
EXACT_INTEGERS = 2**53  # A float holds every integer up to this.
# Far enough below the largest float that sums and products of a caller's numbers stay finite.
LARGEST_NUMBER = 1e100


def integer(value: Any, minimum: float | None = None, maximum: float | None = None) -> int:
    """`3.0` is an integer; `true` is not."""
    if type(value) is not int and not (type(value) is float and value.is_integer()):
        raise Invalid(f"Expected an integer, not {quote(value)}.")
    _check_range(value, minimum, maximum, LARGEST_INTEGER)
    return int(value)


def number(value: Any, minimum: float | None = None, maximum: float | None = None, *, exact: bool = True) -> float:
    """If `exact`, an integer that no float holds is refused rather than rounded."""
    if type(value) not in (int, float) or value != value:
        raise Invalid(f"Expected a number, not {quote(value)}.")
    _check_range(value, minimum, maximum, LARGEST_NUMBER)
    if exact and float(value) != value:
        raise Invalid(
            f"{quote(value)} is an integer beyond 2^53, and would be rounded. Use a larger unit, or write "
            f"{float(value)!r} if that is near enough."
        )
    return float(value)


def _check_range(value: float, minimum: float | None, maximum: float | None, largest: float) -> None:
    if value < (minimum := -largest if minimum is None else minimum):
        raise Invalid(f"Must be at least {minimum:,}, not {quote(value)}.")
    if value > (maximum := largest if maximum is None else maximum):
        raise Invalid(f"Must be at most {maximum:,}, not {quote(value)}.")


def boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise Invalid(f"Expected true or false, not {quote(value)}.")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise Invalid(f"Expected a string, not {quote(value)}.")
    return value


def choice(value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise Invalid(f"{quote(value)} is not one of the choices. {suggest(value, choices)}")
    return value


def mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Invalid(f"Expected an object, not {quote(value)}.")
    return value


def without_nulls(value: Any) -> dict[str, Any]:
    """Read an object in which null counts as left out, even under a name that only another kind of object has."""
    return {name: item for name, item in mapping(value).items() if item is not None}


def sequence(value: Any, length: int | None = None) -> list[Any]:
    if not isinstance(value, list) or length not in (None, len(value)):
        raise Invalid(f"Expected a list{'' if length is None else f' of {length}'}, not {quote(value)}.")
    return value


def each(value: Any, read: Callable[[Any], T], length: int | None = None) -> list[T]:
    """Read every item of a list."""
    items: list[T] = []
    sequence(value, length)
    try:
        for item in value:
            items.append(read(item))
    except Invalid as error:
        error.move_below(len(items))
        raise
    return items


def numbers(
    value: Any, length: int | None = None, minimum: float | None = None, *, gaps: bool = False, exact: bool = True
) -> NDArray[np.float64]:
    """Read a list of numbers all at once, going item by item only to find the place of a mistake.

    With `gaps`, null is read as NaN. Unless `exact`, an integer may be rounded, which the caller must then deal with.
    """
    array = reals(sequence(value, length), -LARGEST_NUMBER if minimum is None else minimum, LARGEST_NUMBER, gaps)
    if array is None or (exact and (np.abs(array) >= EXACT_INTEGERS).any()):
        read = each(value, lambda item: math.nan if gaps and item is None else number(item, minimum, exact=exact))
        return np.array(read, dtype=np.float64)
    return array


def table(
    value: Any, columns: int | None = None, minimum: float | None = None, *, gaps: bool = False, exact: bool = True
) -> NDArray[np.float64]:
    """Read rows of `numbers`, each `columns` long or else as long as the first."""
    rows = sequence(value)
    if columns is None:
        columns = len(rows[0]) if rows and isinstance(rows[0], list) else None
    if set(map(type, rows)) <= {list} and set(map(len, rows)) <= {columns}:
        try:
            cells = numbers([cell for row in rows for cell in row], minimum=minimum, gaps=gaps, exact=exact)
            return cells.reshape(len(rows), columns or 0)
        except Invalid:
            pass  # Found again below, with its row and column.
    return np.array(each(rows, lambda row: numbers(row, columns, minimum, gaps=gaps, exact=exact)))
