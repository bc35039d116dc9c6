"""Reads floats as the decimals that they were written as, so that 1.1 + 2.2 is 3.3."""

import functools
import math
from fractions import Fraction
from typing import Self

from engine.rules import semantics
from engine.rules.semantics import Value

MOST_DIGITS = 15  # A float keeps every decimal of this many digits.
MOST_PLACES = 9
LARGEST_GUESSED_DENOMINATOR = 10_000
MOST_BITS = 256  # Of a numerator or a denominator.
LARGEST_EXPONENT = 64


class Rounded(float):
    """The float nearest to a fraction, which it remembers."""

    fraction: Fraction

    def __new__(cls, fraction: Fraction) -> Self:
        number = super().__new__(cls, fraction)
        number.fraction = fraction
        return number


def fraction_of(value: Value) -> Fraction | None:
    """Return the number that was meant, or None for a float that is itself a result of rounding, such as pi."""
    if isinstance(value, Rounded):
        return value.fraction
    return _written(value) if isinstance(value, float) else Fraction(value)


@functools.lru_cache(maxsize=4_096)
def _written(value: float) -> Fraction | None:
    decimal = Fraction(repr(value))
    if float(f"{value:.{MOST_DIGITS}g}") == value:
        return decimal
    simple = decimal.limit_denominator(LARGEST_GUESSED_DENOMINATOR)  # A program sends 1 / 3 as 0.3333333333333333.
    if 10**MOST_PLACES % decimal.denominator == 0:
        return decimal
    return simple if float(simple) == value else None


def operate(symbol: str, left: Value, right: Value) -> Value:
    """Like `semantics.operate`, but without rounding where the result is a fraction of moderate size."""
    rough = semantics.operate(symbol, left, right)
    if not isinstance(rough, float):
        return rough
    a, b = fraction_of(left), fraction_of(right)
    if a is None or b is None or (symbol == "**" and (b.denominator > 1 or abs(b) > LARGEST_EXPONENT)):
        return rough
    exact = Fraction(a ** int(b) if symbol == "**" else semantics.OPERATORS[symbol](a, b))
    return Rounded(exact) if max(abs(exact.numerator), exact.denominator).bit_length() <= MOST_BITS else rough


def apply(function: str, *arguments: Value) -> Value:
    """Like `semantics.apply`, in the same way."""
    rough = semantics.apply(function, *arguments)
    fractions = [fraction for argument in arguments if (fraction := fraction_of(argument)) is not None]
    if len(fractions) < len(arguments) or (function in semantics.TO_REAL and function != "float"):
        return rough
    exact = fractions[0] if function == "float" else semantics.FUNCTIONS[function](*fractions)
    if isinstance(rough, float):
        return Rounded(Fraction(exact))
    return rough if abs(exact) > semantics.LARGEST_INTEGER else math.trunc(exact)


DECIMALS = semantics.NumberSystem(operate, apply)
