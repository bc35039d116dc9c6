"""Exact arithmetic on decimals and quotients, by multiplying through to integers."""

import contextlib
import dataclasses
import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from engine.constraints.model.operations import Op
from engine.constraints.model.terms import COMPARISONS, ROUNDINGS, Term, TermFactory, Value, is_real
from engine.rules.decimals import Rounded, fraction_of

LARGEST = 2**62
LARGEST_POWER = 62


@dataclass(frozen=True, slots=True)
class Ratio:
    """`numerator / (scale * divisor)`, in integers. The denominator is positive, and any fault is in `numerator`."""

    numerator: Value
    scale: int = 1
    divisor: Value = 1  # Or a term.


class Irrational(Exception):
    """A value is no ratio of integers."""


class TooLarge(Irrational):
    """A ratio would need integers of more than 64 bits."""


class RationalTermFactory(TermFactory):
    """Keeps a `Ratio` beside each real term that has one, and compares, rounds and divides those instead.

    The real term is then one division, so what does need a float, such as a square root, gets the nearest.
    """

    def __init__(self) -> None:
        super().__init__()
        self.ratios: dict[Term, Ratio] = {}
        self.rounds: type[Irrational] | None = None  # Why floats were used, since this was last cleared.

    def ratio(self, value: Value) -> Ratio:
        if isinstance(value, Term) and value.op is Op.CONSTANT:
            value = value.low
        if not isinstance(value, Term):
            if (fraction := fraction_of(value)) is None:
                raise Irrational
            return Ratio(self._checked(fraction.numerator), _scale(fraction.denominator))
        if not value.real:
            return Ratio(value)
        if value.op is Op.TO_REAL:
            return Ratio(value.operands[0])
        if value not in self.ratios:
            raise Irrational
        return self.ratios[value]

    def scaled(self, value: Value) -> tuple[Value, int | None]:
        """Return a whole multiple of a real value and the multiplier, or else the value itself and None."""
        with contextlib.suppress(Irrational):
            if (ratio := self.ratio(value)).divisor == 1:
                return ratio.numerator, ratio.scale
        return value, None

    def _exactly(self, values: Sequence[Value], compute: Callable[[list[Ratio]], Value]) -> Value | None:
        try:
            return compute(list(map(self.ratio, values)))
        except Irrational as reason:
            if self.rounds is not TooLarge:
                self.rounds = type(reason)
            return None

    # The operations of `TermFactory`

    def term(self, value: Value) -> Term:
        if isinstance(value, Rounded) and fraction_of(float(value)) != value.fraction:  # Not to be taken for its float.
            key = (value.fraction, Rounded)
            return self._interned.setdefault(
                key, dataclasses.replace(super().term(float(value)), low=value, high=value)
            )
        return super().term(value)

    def to_real(self, value: Value) -> Value:
        if isinstance(value, int):
            return Rounded(Fraction(value))
        return value if isinstance(value, float) else super().to_real(value)

    def total(self, parts: Sequence[tuple[int, Value]]) -> Value:
        def add(ratios: list[Ratio]) -> Value:
            numerators, scale, divisor = self._over_one_denominator(ratios)
            numerator = self._sum(
                [(factor, numerator) for (factor, _), numerator in zip(parts, numerators, strict=True)]
            )
            return self._real(Ratio(numerator, scale, divisor))

        values = [value for _, value in parts]
        exact = self._exactly(values, add) if any(map(is_real, values)) else None
        return super().total(parts) if exact is None else exact

    def apply(self, op: Op, *values: Value) -> Value:
        exact = None
        if op in (Op.SIN, Op.COS, Op.SQRT, Op.EXP, Op.LOG, Op.TANH):
            self.rounds = self.rounds or Irrational
        elif op is Op.DIVIDE or (op is not Op.TO_REAL and any(map(is_real, values))):
            exact = self._exactly(values, lambda ratios: self._function(op, ratios[0], ratios[-1]))
        return super().apply(op, *values) if exact is None else exact

    def extreme(self, op: Op, values: Sequence[Value]) -> Value:
        def pick(ratios: list[Ratio]) -> Value:
            numerators, scale, divisor = self._over_one_denominator(ratios)
            return self._real(Ratio(self.extreme(op, numerators), scale, divisor))

        exact = self._exactly(values, pick) if any(map(is_real, values)) else None
        return super().extreme(op, values) if exact is None else exact

    def compare(self, op: Op, left: Value, right: Value) -> Value:
        exact: Value | None = None
        if not isinstance(left, Term) and not isinstance(right, Term):
            a, b = fraction_of(left), fraction_of(right)
            exact = None if a is None or b is None else int(COMPARISONS[op](a, b))
        if exact is None and (is_real(left) or is_real(right)):
            exact = self._exactly([left, right], lambda both: self.compare(op, *self._over_one_denominator(both)[0]))
        return super().compare(op, left, right) if exact is None else exact

    def choice(self, test: Value, yes: Value, no: Value) -> Value:
        def choose(ratios: list[Ratio]) -> Value:
            numerators, scale, divisor = self._over_one_denominator(ratios)
            return self._real(Ratio(self.choice(test, *numerators), scale, divisor))

        varies = isinstance(test, Term) and (is_real(yes) or is_real(no))
        exact = self._exactly([yes, no], choose) if varies else None
        return super().choice(test, yes, no) if exact is None else exact

    def array(self, values: Sequence[Value]) -> Term:
        array = super().array(values)

        def scale_up(ratios: list[Ratio]) -> Value:
            numerators, scale, divisor = self._over_one_denominator(ratios)
            self.ratios[array] = Ratio(self.array(numerators), scale, divisor)
            return array

        if array.real:
            self._exactly(values, scale_up)
        return array

    def element(self, array: Term, index: Term) -> Term:
        if ratio := self.ratios.get(array):
            return self.term(
                self._real(Ratio(super().element(self.term(ratio.numerator), index), ratio.scale, ratio.divisor))
            )
        if array.real:
            self.rounds = self.rounds or Irrational
        return super().element(array, index)

    # Ratios

    def _real(self, ratio: Ratio) -> Value:
        if ratio.numerator is self.fault:
            return super().to_real(self.fault)
        denominator = self._product(ratio.scale, ratio.divisor)
        if isinstance(ratio.numerator, int) and isinstance(denominator, int):
            return Rounded(Fraction(ratio.numerator, denominator))
        if denominator == 1:
            return self.to_real(ratio.numerator)
        quotient = self.term(super().apply(Op.DIVIDE, ratio.numerator, denominator))
        self.ratios[quotient] = ratio
        return quotient

    def _function(self, op: Op, a: Ratio, b: Ratio) -> Value:
        if op in ROUNDINGS:
            return self._rounded(op, a.numerator, self._product(a.scale, a.divisor))
        match op:
            case Op.ABS:
                return self._real(Ratio(self.apply(op, a.numerator), a.scale, a.divisor))
            case Op.PRODUCT:
                return self._real(self._times(a, b))
            case Op.DIVIDE:
                return self._real(self._times(a, self._reciprocal(b)))
            case Op.FLOOR_DIVIDE | Op.MODULO:
                numerators, scale, divisor = self._over_one_denominator([a, b])
                whole = self.apply(op, *numerators)
                return self._real(Ratio(whole, scale, divisor) if op is Op.MODULO else Ratio(whole))
            case Op.POWER if isinstance(b.numerator, int) and (b.scale, b.divisor) == (1, 1):
                if 0 < abs(b.numerator) <= LARGEST_POWER:
                    factors = [a if b.numerator > 0 else self._reciprocal(a)] * abs(b.numerator)
                    return self._real(functools.reduce(self._times, factors))
        raise Irrational

    def _rounded(self, op: Op, numerator: Value, denominator: Value) -> Value:
        def floor(dividend: Value, divisor: Value) -> Value:
            return dividend if divisor == 1 else self.apply(Op.FLOOR_DIVIDE, dividend, divisor)

        if op is Op.FLOOR or (op is Op.TRUNCATE and self.term(numerator).low >= 0):
            return floor(numerator, denominator)
        if op is Op.ROUND:  # Half up, and then back down from a tie that gave an odd number.
            raised, twice = self._sum([(2, numerator), (1, denominator)]), self._product(2, denominator)
            rest = self.apply(Op.MODULO, raised, self._product(2, twice))
            return self._sum([(1, floor(raised, twice)), (-1, self.compare(Op.EQUAL, rest, twice))])
        ceiling = self._sum([(-1, floor(self._sum([(-1, numerator)]), denominator))])
        return (
            ceiling
            if op is Op.CEIL
            else self.choice(self.compare(Op.LESS, numerator, 0), ceiling, floor(numerator, denominator))
        )

    def _times(self, a: Ratio, b: Ratio) -> Ratio:
        (x, x_scale), (y, y_scale) = _cancelled(a.numerator, b.scale), _cancelled(b.numerator, a.scale)
        return Ratio(self._product(x, y), _scale(x_scale * y_scale), self._product(a.divisor, b.divisor))

    def _reciprocal(self, ratio: Ratio) -> Ratio:
        numerator, denominator = ratio.numerator, self._product(ratio.scale, ratio.divisor)
        if isinstance(numerator, int):
            return (
                Ratio(self._product(1 if numerator > 0 else -1, denominator), abs(numerator))
                if numerator
                else Ratio(self.fault)
            )
        negative = self.choice(self.compare(Op.LESS, numerator, 0), -1, self.fault)
        sign = self.choice(self.compare(Op.LESS, 0, numerator), 1, negative)
        size = self.term(numerator)
        if size.low <= 0 or not size.safe:
            size = self.term(self.extreme(Op.MAX, [self.apply(Op.ABS, self._checked(numerator)), 1]))
        return Ratio(self._product(sign, denominator), 1, size if size.high > 1 else 1)

    def _over_one_denominator(self, ratios: Sequence[Ratio]) -> tuple[list[Value], int, Value]:
        scale = 1
        for each in {ratio.scale for ratio in ratios}:
            scale = _scale(math.lcm(scale, each))
        divisors = [each for each in dict.fromkeys(ratio.divisor for ratio in ratios) if each != 1]
        divisor = functools.reduce(self._product, divisors or [1])
        others: dict[Value, Value] = {
            own: functools.reduce(self._product, [each for each in divisors if each is not own] or [1])
            for own in divisors
        }
        numerators = [
            self._product(scale // ratio.scale, self._product(ratio.numerator, others.get(ratio.divisor, divisor)))
            for ratio in ratios
        ]
        return numerators, scale, divisor

    # Integers, which must not overflow where the caller's own numbers would not

    def _product(self, a: Value, b: Value) -> Value:
        if a == 1 or b == 1:
            return b if a == 1 else a
        if _size(a) * _size(b) > LARGEST:
            raise TooLarge
        return self.apply(Op.PRODUCT, a, b)

    def _sum(self, parts: Sequence[tuple[int, Value]]) -> Value:
        if sum(abs(factor) * _size(value) for factor, value in parts) > LARGEST:
            raise TooLarge
        return self.total(parts)

    def _checked(self, value: Value) -> Value:
        if _size(value) > LARGEST:
            raise TooLarge
        return value


def _size(value: Value) -> float:
    return max(1, value.magnitude if isinstance(value, Term) else abs(value))


def _scale(scale: int) -> int:
    if scale > LARGEST:
        raise TooLarge
    return scale


def _cancelled(numerator: Value, scale: int) -> tuple[Value, int]:
    if not isinstance(numerator, int):
        return numerator, scale
    common = math.gcd(numerator, scale)
    return numerator // common, scale // common
