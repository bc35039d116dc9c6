"""Numbers as the caller wrote them: 0.1 is a tenth, not the float nearest to it."""

import decimal
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from engine.optimisation.problem import EXACT_INTEGERS

MOST_DECIMALS = 9  # That are tried on the whole array at once.
SURE_DIGITS = 10**15  # No two decimals with fewer digits than this are the same float.
EVERY_DIGIT = decimal.Context(prec=decimal.MAX_PREC)


def as_written(number: float) -> Fraction:
    return Fraction(decimal.Decimal(repr(number)))


def exact_sum(numbers: Iterable[float]) -> decimal.Decimal:
    with decimal.localcontext(EVERY_DIGIT):
        return sum((decimal.Decimal(repr(number)) for number in numbers), decimal.Decimal())


def in_whole_units(
    written: Sequence[float], chosen: NDArray[np.intp], numbers: NDArray[np.float64]
) -> tuple[NDArray[np.float64], Fraction] | None:
    """Return the `chosen` numbers as whole multiples, below 2^53, of the largest unit they share, and that unit.

    `numbers` is `written` as floats. Returns None if they have too many digits.
    """
    numbers = numbers[chosen]
    for decimals in range(MOST_DECIMALS + 1):
        scaled = np.round(numbers * 10**decimals)
        if scaled.max(initial=0) < SURE_DIGITS and (scaled / 10**decimals == numbers).all():
            divisor = int(np.gcd.reduce(scaled.astype(np.int64))) or 1
            return scaled / divisor, Fraction(divisor, 10**decimals)

    unit, largest, exact = Fraction(0), Fraction(0), []
    for index in chosen.tolist():
        exact.append(number := as_written(written[index]))
        unit = Fraction(math.gcd(unit.numerator, number.numerator), math.lcm(unit.denominator, number.denominator))
        largest = max(largest, number)
        if largest and largest >= unit * EXACT_INTEGERS:
            return None
    return np.array([float(number / unit) for number in exact]), unit
