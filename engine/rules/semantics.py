"""What the operators and functions mean on Python numbers, and how a fault is worded."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

Value = int | float

SMALLEST_INTEGER, LARGEST_INTEGER = -(2**63), 2**63 - 1
SMALLEST_CELL, LARGEST_CELL = -(2**31), 2**31 - 1
EXACT_INTEGERS = 2**53  # A float holds every integer up to this.
MOST_ITERATIONS = 1_000_000

OVERFLOW = "The result overflows: it is too large to hold."
DIVISION_BY_ZERO = "Division by zero."
NEGATIVE_SHIFT = "A shift cannot be negative."
NEGATIVE_POWER = "An integer cannot be raised to a negative power that varies. Make the base a float."
ZERO_STEP = "The step of a range cannot be 0."
TOO_MANY_ITERATIONS = f"More than {MOST_ITERATIONS:,} loop turns in one evaluation."


def outside_domain(function: str) -> str:
    return f"The number is outside the domain of {function}."


def outside_array(name: str, length: int, index: object) -> str:
    allowed = f"0 to {length - 1}" if length else "nothing, for it is empty"
    return f"Index {index} is outside {name}, which takes {allowed}."


def nothing_to_choose(function: str) -> str:
    return f"There is no {function} of nothing. Give it a default: {function}(…, default=0)."


def is_undefined(detail: str) -> bool:
    """Say whether a fault is of arithmetic that has no value, rather than a mistake such as a wrong index."""
    return detail in (OVERFLOW, DIVISION_BY_ZERO, NEGATIVE_SHIFT) or detail in map(
        outside_domain, ("log", "sqrt", "**")
    )


class Undefined(Exception):
    """An operation has no value. The message says why."""


def as_real(value: Value) -> float:
    return value if isinstance(value, float) else float(value)


def _power(base: Any, exponent: Any) -> Value:
    if isinstance(base, float) or isinstance(exponent, float):
        if base == 0 and exponent < 0:
            raise ZeroDivisionError
        return math.pow(base, exponent)
    if exponent < 0:
        raise Undefined(NEGATIVE_POWER)
    if abs(base) > 1 and exponent > 64:
        raise OverflowError
    return int(base**exponent)


def _shift(count: int) -> int:
    if count < 0:
        raise Undefined(NEGATIVE_SHIFT)
    return min(count, 64)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": _power,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda bits, count: bits << _shift(count),
    ">>": lambda bits, count: bits >> _shift(count),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
BITWISE = ("&", "|", "^", "<<", ">>")

TO_INTEGER: dict[str, Callable[..., Any]] = {"int": int, "round": round, "floor": math.floor, "ceil": math.ceil}
TO_REAL: dict[str, Callable[..., Any]] = {
    "float": float,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
    "tanh": math.tanh,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "-": operator.neg,
    "not": operator.not_,
    "abs": abs,
    "min": min,
    "max": max,
    "all_different": lambda *numbers: len(set(numbers)) == len(numbers),
    **TO_INTEGER,
    **TO_REAL,
}


def operate(symbol: str, left: Value, right: Value) -> Value:
    """Return `left symbol right` for an arithmetic operator or a comparison, or raise `Undefined`."""
    return _attempt(symbol, OPERATORS[symbol], left, right)


def apply(function: str, *arguments: Value) -> Value:
    """Return the value of one of `FUNCTIONS`, or raise `Undefined`."""
    return _attempt(function, FUNCTIONS[function], *arguments)


class NumberSystem(NamedTuple):
    """How constants are worked out: in floats, or in `decimals`."""

    operate: Callable[[str, Value, Value], Value]
    apply: Callable[..., Value]


FLOATS = NumberSystem(operate, apply)


def _attempt(name: str, operation: Callable[..., Any], *arguments: Value) -> Value:
    try:
        result = operation(*arguments)
    except ZeroDivisionError:
        raise Undefined(DIVISION_BY_ZERO) from None
    except OverflowError:
        raise Undefined(OVERFLOW) from None
    except ValueError:
        raise Undefined(outside_domain(name)) from None
    if isinstance(result, float) and math.isfinite(result):
        return result
    if SMALLEST_INTEGER <= result <= LARGEST_INTEGER:
        return int(result)
    raise Undefined(OVERFLOW)
