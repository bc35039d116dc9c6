"""Reads a graph's numbers, which GraphML and spreadsheets often save as text."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.columns import reals
from engine.paths.problem import EXACT_BELOW
from schemas import values
from schemas.values import LARGEST_NUMBER

DECIMAL = re.compile(r"\s*[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?\s*")
INTEGER = re.compile(r"\s*\+?[0-9]+\s*")


def read_number(value: Any, minimum: float | None = None, maximum: float | None = None) -> float:
    """An integer beyond 2^53 is rounded here. A query is refused if its answer rests on one."""
    is_decimal = isinstance(value, str) and DECIMAL.fullmatch(value)
    if is_decimal or (type(value) is int and EXACT_BELOW < abs(value) <= LARGEST_NUMBER):
        value = float(value)
    return values.number(value, minimum, maximum)


def read_numbers(column: list[Any], minimum: float | None, null: float) -> NDArray[np.float64]:
    """`null` is what a null stands for."""
    if (array := reals(column, -LARGEST_NUMBER if minimum is None else minimum, LARGEST_NUMBER)) is not None:
        return array
    return np.array(values.each(column, lambda value: null if value is None else read_number(value, minimum)))


def holds_number(value: Any) -> bool:
    """Say whether a value is a number, or the text of one, or has one anywhere inside."""
    if isinstance(value, dict | list):
        return any(map(holds_number, value.values() if isinstance(value, dict) else value))
    return type(value) in (int, float) or (isinstance(value, str) and DECIMAL.fullmatch(value) is not None)


def integer_total(numbers: Iterable[Any]) -> float:
    """Add up those that were written as integers."""
    return sum(
        float(value) for value in numbers if type(value) is int or (isinstance(value, str) and INTEGER.fullmatch(value))
    )
