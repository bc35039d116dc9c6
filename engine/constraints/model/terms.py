"""Expressions over a model's variables, with hash-consing (equal ones are one object) and constant folding."""

import math
import operator
import sys
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from engine.constraints.model.arithmetic import fold
from engine.constraints.model.operations import Op

LEAST, GREATEST = -(2**63), 2**63 - 1
GREATEST_REAL = sys.float_info.max
COMPARISONS = {Op.LESS: operator.lt, Op.AT_MOST: operator.le, Op.EQUAL: operator.eq, Op.UNEQUAL: operator.ne}
ROUNDINGS = (Op.TRUNCATE, Op.ROUND, Op.FLOOR, Op.CEIL)
REAL_FUNCTIONS = (Op.DIVIDE, Op.SIN, Op.COS, Op.SQRT, Op.EXP, Op.LOG, Op.TANH)
_LAZY = (Op.CHOICE, Op.ALL, Op.ANY, Op.ARRAY, Op.TO_REAL)  # A FAULT among their operands stays where it is.


@dataclass(slots=True, eq=False)
class Term:
    op: Op
    operands: tuple["Term", ...]
    factors: tuple[int, ...]  # Of a SUM.
    number: int  # A CONSTANT's integer, a VARIABLE's index, or what a SUM starts from.
    real: bool
    low: float
    high: float
    partial: bool  # Its own operation may fault.
    safe: bool  # Nothing in it can fault.
    fixed: bool  # It has no variables.
    weight: int  # The steps that it takes to evaluate.
    depth: int

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    @property
    def is_boolean(self) -> bool:
        return not self.real and self.low >= 0 and self.high <= 1

    def scope(self) -> list[int]:
        found, seen, pending = [], {self}, [self]
        while pending:
            term = pending.pop()
            if term.op is Op.VARIABLE:
                found.append(term.number)
            for operand in term.operands:
                if not operand.fixed and operand not in seen:
                    seen.add(operand)
                    pending.append(operand)
        return sorted(found)

    def as_view(self) -> tuple[int, int] | None:
        """Return (variable, offset) if this is one variable plus a constant."""
        if self.op is Op.VARIABLE:
            return self.number, 0
        if self.op is Op.SUM and self.safe and self.factors == (1,) and self.operands[0].op is Op.VARIABLE:
            return self.operands[0].number, self.number
        return None

    def is_linear_inequality(self) -> bool:
        if self.op not in (Op.LESS, Op.AT_MOST):
            return False
        parts = [part for side in self.operands for part in (side.operands if side.op is Op.SUM else (side,))]
        return all(part.op in (Op.VARIABLE, Op.CONSTANT) for part in parts) and len(set(parts)) == len(parts)


Value = Term | int | float


def in_order(roots: Sequence[Term], done: Container[Term] = ()) -> list[Term]:
    """List the terms in and below `roots`, bar those `done`, each after its operands."""
    listed: dict[Term, None] = {}
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        term, opened = pending.pop()
        if opened:
            listed[term] = None
        elif term not in listed and term not in done:
            pending.append((term, True))
            pending += [(operand, False) for operand in term.operands if operand not in listed]
    return list(listed)


def is_real(value: Value) -> bool:
    return value.real if isinstance(value, Term) else isinstance(value, float)


def is_safe(value: Value) -> bool:
    return not isinstance(value, Term) or value.safe


class TermFactory:
    """Makes terms from terms and plain numbers. No simplification hides a fault that Python would raise."""

    def __init__(self) -> None:
        self._interned: dict[tuple[object, ...], Term] = {}
        self.may_overflow = False  # An integer term may pass 64 bits, since this was last cleared.
        self.fault = Term(Op.FAULT, (), (), 0, False, 0, 0, True, False, True, 1, 1)

    def variable(self, index: int, low: int, high: int) -> Term:
        return Term(Op.VARIABLE, (), (), index, False, low, high, False, True, False, 1, 1)

    def term(self, value: Value) -> Term:
        if isinstance(value, Term):
            return value
        key = (value, isinstance(value, float))
        if key not in self._interned:
            number = 0 if isinstance(value, float) else int(value)
            self._interned[key] = Term(Op.CONSTANT, (), (), number, key[1], value, value, False, True, True, 1, 1)
        return self._interned[key]

    def _make(
        self,
        op: Op,
        values: Iterable[Value],
        low: float = 0,
        high: float = 1,
        *,
        real: bool = False,
        partial: bool = False,
        factors: tuple[int, ...] = (),
        number: int = 0,
    ) -> Term:
        operands = tuple(map(self.term, values))
        key = (op, operands, factors, number)
        if made := self._interned.get(key):
            return made
        if self.fault in operands and op not in _LAZY:
            return self.fault
        least, greatest = (-GREATEST_REAL, GREATEST_REAL) if real else (LEAST, GREATEST)
        if not least <= low <= high <= greatest:
            partial = True
            self.may_overflow |= not real and op not in ROUNDINGS
            low, high = (low if least <= low <= greatest else least), (high if least <= high <= greatest else greatest)
        safe, fixed, weight, depth = not partial, True, 1, 0
        for operand in operands:
            safe, fixed = safe and operand.safe, fixed and operand.fixed
            weight, depth = weight + operand.weight, max(depth, operand.depth)
        if op is Op.ARRAY and fixed:
            weight = 1
        elif op is Op.DISTINCT:
            weight += len(operands) ** 2 // 4
        elif op in (Op.CUMULATIVE, Op.CIRCUIT):
            weight += len(operands) * len(operands).bit_length()
        made = Term(op, operands, factors, number, real, low, high, partial, safe, fixed, weight, depth + 1)
        self._interned[key] = made
        return made

    # Numbers

    def to_real(self, value: Value) -> Value:
        if not isinstance(value, Term):
            return float(value)
        return value if value.real else self._make(Op.TO_REAL, [value], float(value.low), float(value.high), real=True)

    def _promoted(self, values: Sequence[Value]) -> Sequence[Value]:
        return list(map(self.to_real, values)) if any(map(is_real, values)) else values

    def total(self, parts: Sequence[tuple[int, Value]]) -> Value:
        """Add up factors times values, from the left. The factor of a float is 1 or -1."""
        first_real = next((index for index, (_, value) in enumerate(parts) if is_real(value)), None)
        if first_real is None:
            return self._linear(parts) if self._fits(parts) else self._sum_in_order(parts, real=False)
        start = [(1, self.total(parts[:first_real]))] if first_real else []
        reals = [(factor, self.to_real(value)) for factor, value in (*start, *parts[first_real:])]
        return self._sum_in_order(reals, real=True)

    def _fits(self, parts: Iterable[tuple[int, Value]]) -> bool:
        size = sum(abs(f) * max(1, v.magnitude if isinstance(v, Term) else abs(v)) for f, v in parts)
        return size <= GREATEST

    def _linear(self, parts: Sequence[tuple[int, Value]]) -> Value:
        number = 0
        factors: dict[Term, int] = {}
        for factor, value in parts:
            if not isinstance(value, Term):
                number += factor * int(value)
            elif value.op is Op.SUM and not value.partial:
                number += factor * value.number
                for inner, operand in zip(value.factors, value.operands, strict=True):
                    factors[operand] = factors.get(operand, 0) + factor * inner
            else:
                factors[value] = factors.get(value, 0) + factor
        merged = [(factor, term) for term, factor in factors.items() if factor or not term.safe]
        if not merged:
            return number
        if len(merged) == 1 and merged[0][0] == 1 and not number:
            return merged[0][1]
        if not self._fits([(1, number), *merged]):
            return self._sum_in_order(parts, real=False)
        low = number + sum(factor * (term.low if factor > 0 else term.high) for factor, term in merged)
        high = number + sum(factor * (term.high if factor > 0 else term.low) for factor, term in merged)
        kept, operands = zip(*merged, strict=True)
        return self._make(Op.SUM, operands, low, high, factors=kept, number=number)

    def _sum_in_order(self, parts: Sequence[tuple[int, Value]], *, real: bool) -> Value:
        factors = tuple(factor for factor, _ in parts)
        terms = [self.term(value) for _, value in parts]
        low: float = 0
        high: float = 0
        overflows = False
        for factor, term in zip(factors, terms, strict=True):
            least, greatest = sorted((factor * term.low, factor * term.high))
            low, high = low + least, high + greatest
            overflows |= not real and (min(low, least + (factor == -1)) < LEAST or high > GREATEST)
            overflows |= not real and greatest - (factor == -1) > GREATEST
        if all(term.op is Op.CONSTANT for term in terms):
            return self.fault if overflows or not math.isfinite(low) else low
        return self._make(Op.SUM, terms, low, high, real=real, partial=not real, factors=factors)

    def apply(self, op: Op, *values: Value) -> Value:
        """Apply a function of one or two numbers: any operation from ABS on."""
        if op is Op.TO_REAL:
            return self.to_real(values[0])
        if op in ROUNDINGS and not is_real(values[0]):
            return values[0]
        given = list(map(self.to_real, values)) if op in REAL_FUNCTIONS else self._promoted(values)
        real = is_real(given[0])
        if not any(isinstance(value, Term) for value in given):
            result = fold(op, *given)
            if result is not None and op in ROUNDINGS:
                result = int(result) if LEAST <= result <= GREATEST else None
            return self.fault if result is None else result
        if not real and len(given) == 2 and (simpler := self._simplified(op, *given)) is not None:
            return simpler
        terms = list(map(self.term, given))
        low, high, partial = _bounds(op, terms[0], terms[-1])
        return self._make(op, terms, low, high, real=real and op not in ROUNDINGS, partial=partial)

    def _simplified(self, op: Op, a: Value, b: Value) -> Value | None:
        """Rewrite a function of two integers in operations that propagate better."""
        if op is Op.PRODUCT and isinstance(a, int):
            return self.total([(a, b)])
        if not isinstance(b, int):
            if all(self.term(value).is_boolean and is_safe(value) for value in (a, b)):
                if op in (Op.PRODUCT, Op.BIT_AND, Op.BIT_OR):
                    return self.logic(Op.ANY if op is Op.BIT_OR else Op.ALL, [a, b])
                if op is Op.BIT_XOR:
                    return self.compare(Op.UNEQUAL, a, b)
            return None
        if op is Op.PRODUCT or (op is Op.SHIFT_LEFT and 0 <= b < 63):
            return self.total([(b if op is Op.PRODUCT else 1 << b, a)])
        if op is Op.SHIFT_RIGHT and 0 <= b < 63:
            return self.apply(Op.FLOOR_DIVIDE, a, 1 << b)
        if op is Op.BIT_AND and 0 <= b < GREATEST and b & (b + 1) == 0:
            return self.apply(Op.MODULO, a, b + 1)
        if op is Op.POWER and 1 <= b <= 4:
            return a if b == 1 else self.apply(Op.PRODUCT, *(self.apply(op, a, n) for n in (b // 2, b - b // 2)))
        return None

    def extreme(self, op: Op, values: Sequence[Value]) -> Value:
        """Return the MIN or MAX of one value or more."""
        pick = min if op is Op.MIN else max
        terms = list(dict.fromkeys(map(self.term, self._promoted(values))))
        low, high = pick(term.low for term in terms), pick(term.high for term in terms)
        if all(term.op is Op.CONSTANT for term in terms):
            return low
        return terms[0] if len(terms) == 1 else self._make(op, terms, low, high, real=terms[0].real)

    # Truth

    def compare(self, op: Op, left: Value, right: Value) -> Value:
        if not isinstance(left, Term) and not isinstance(right, Term):
            return int(COMPARISONS[op](left, right))
        a, b = map(self.term, self._promoted([left, right]))
        if a.safe and b.safe and (a.high < b.low or a.low > b.high):
            return int(COMPARISONS[op](a.low, b.low))
        if a.safe and b.safe and (a is b or (op is Op.AT_MOST and a.high == b.low)):
            return int(op in (Op.AT_MOST, Op.EQUAL))
        if a.is_boolean and b.op is Op.CONSTANT and (op, b.number) in ((Op.EQUAL, 1), (Op.UNEQUAL, 0)):
            return a
        return self._make(op, [a, b])

    def truth(self, value: Value) -> Value:
        """Return 1 for a value that counts as true, else 0."""
        return self.compare(Op.UNEQUAL, value, 0)

    def negation(self, value: Value) -> Value:
        if isinstance(value, Term):
            if value.op in (Op.EQUAL, Op.UNEQUAL):
                return self.compare(Op.UNEQUAL if value.op is Op.EQUAL else Op.EQUAL, *value.operands)
            if value.op in (Op.LESS, Op.AT_MOST):
                return self.compare(Op.AT_MOST if value.op is Op.LESS else Op.LESS, *reversed(value.operands))
        return self.compare(Op.EQUAL, value, 0)

    def logic(self, op: Op, values: Iterable[Value]) -> Value:
        """Return ALL or ANY of the values, reading no further than one that is sure to decide."""
        deciding = int(op is Op.ANY)
        kept: dict[Value, None] = {}
        for value in map(self.truth, values):
            if isinstance(value, Term):
                kept |= dict.fromkeys(value.operands if value.op is op else [value])
            elif value == deciding:
                if all(map(is_safe, kept)):
                    return deciding
                kept[deciding] = None
                break
        return self._make(op, kept) if len(kept) > 1 else next(iter(kept), 1 - deciding)

    def distinct(self, values: Sequence[Value]) -> Value:
        """Say whether integers are all different."""
        if not any(isinstance(value, Term) for value in values):
            return int(len(set(values)) == len(values))
        return self._make(Op.DISTINCT, values)

    def cumulative(
        self, starts: Sequence[Value], durations: Sequence[Value], uses: Sequence[Value], capacity: Value
    ) -> Value:
        """Say whether tasks never use more than the capacity at once. A negative amount makes it false."""
        signs = [self.compare(Op.AT_MOST, 0, amount) for amount in (*durations, *uses, capacity)]
        return self.logic(Op.ALL, [self._make(Op.CUMULATIVE, [*starts, *durations, *uses, capacity]), *signs])

    def circuit(self, successors: Sequence[Value]) -> Value:
        """Say whether following the successors leads through every index and back to the first."""
        return self._make(Op.CIRCUIT, successors) if successors else 1

    # Selection

    def choice(self, test: Value, yes: Value, no: Value) -> Value:
        test = self.truth(test)
        yes, no = self._promoted([yes, no])
        if not isinstance(test, Term):
            return yes if test else no
        if test.safe and isinstance(yes, int) and isinstance(no, int) and self._fits([(2, yes), (2, no)]):
            return self.total([(1, no), (yes - no, test)])
        a, b = self.term(yes), self.term(no)
        sound = [term for term in (a, b) if term is not self.fault] or [a]
        low, high = min(term.low for term in sound), max(term.high for term in sound)
        return self._make(Op.CHOICE, [test, a, b], low, high, real=a.real)

    def after(self, evaluated: Iterable[Value], value: Value) -> Value:
        """Return `value`, but fault if one of the `evaluated` does."""
        checks = [self.compare(Op.EQUAL, term, term) for term in evaluated if not is_safe(term)]
        return self.choice(self.logic(Op.ALL, checks), value, value) if checks else value

    def array(self, values: Sequence[Value]) -> Term:
        terms = list(map(self.term, values))
        low, high = min(term.low for term in terms), max(term.high for term in terms)
        return self._make(Op.ARRAY, terms, low, high, real=terms[0].real)

    def element(self, array: Term, index: Term) -> Term:
        outside = index.low < 0 or index.high >= len(array.operands)
        return self._make(Op.ELEMENT, [array, index], array.low, array.high, real=array.real, partial=outside)


def _bounds(op: Op, a: Term, b: Term) -> tuple[float, float, bool]:
    """Return what a function's values lie between, and whether it may fault other than by passing them."""
    by_zero = b.low <= 0 <= b.high
    if op is Op.ABS or (op is Op.PRODUCT and a is b):
        low, high = max(0, a.low, -a.high), a.magnitude
        return (low, high, False) if op is Op.ABS else (low * low, high * high, False)
    if op is Op.PRODUCT or (op is Op.DIVIDE and not by_zero):
        corners = [x * y if op is Op.PRODUCT else x / y for x in (a.low, a.high) for y in (b.low, b.high)]
        return min(corners), max(corners), False
    if op in ROUNDINGS:
        return math.floor(a.low), math.ceil(a.high), False
    if op in (Op.SIN, Op.COS, Op.TANH):
        return -1, 1, False
    if a.real:
        return -math.inf, math.inf, True
    if op is Op.FLOOR_DIVIDE:
        divisors = [y for y in (b.low, -1, 1, b.high) if y and b.low <= y <= b.high] or [1]
        corners = [x // y for x in (a.low, a.high) for y in divisors]
        return min(corners), max(corners), by_zero
    if op is Op.MODULO:
        return min(0, b.low + 1), max(0, b.high - 1), by_zero
    if op in (Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR):
        top = 1 << min(63, int(max(a.magnitude, b.magnitude)).bit_length())
        return (0 if min(a.low, b.low) >= 0 else -top), top - 1, False
    if op is Op.SHIFT_RIGHT:
        return min(0, a.low), max(0, a.high), b.low < 0
    most = min(max(0, int(b.high)), 64)
    size = max(1, int(a.magnitude) ** most) if op is Op.POWER else int(a.magnitude) << most
    return (0 if a.low >= 0 else -size), size, b.low < 0
