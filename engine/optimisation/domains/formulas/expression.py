"""Formulas as they are shown: simplified, with short constants, and spelt in the rules language."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# In the order of columns.h.
OPERATIONS = (
    "constant",
    "input",
    "+",
    "-",
    "*",
    "/",
    "**",
    "square",
    "sqrt",
    "exp",
    "log",
    "sin",
    "cos",
    "tanh",
    "abs",
)
BINARY = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "**": np.power}
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "**": 4}
NEGATION, ATOM = 3, 5
DIGITS_TRIED = (1, 2, 3, 4, 6, 9, 12)


class Operation(NamedTuple):
    name: str
    operands: tuple[Any, ...]


Expr = Operation | str | float  # A string is an input.


def of(name: str, *operands: Expr) -> Operation:
    return Operation(name, operands)


def from_genes(genes: Sequence[tuple[int, int, float]], names: Sequence[str], allowed: Collection[str]) -> Expr:
    stack: list[Expr] = []
    for op, column, value in genes:
        name = OPERATIONS[op]
        if name in ("constant", "input"):
            stack.append(value if name == "constant" else names[column])
        elif name == "square":
            stack[-1] = of("**", stack[-1], 2.0) if "**" in allowed else of("*", stack[-1], stack[-1])
        else:
            count = 2 if name in BINARY else 1
            stack[-count:] = [of(name, *stack[-count:])]
    return stack[0]


def nodes(expr: Expr) -> Iterator[Expr]:
    yield expr
    for operand in expr.operands if isinstance(expr, Operation) else ():
        yield from nodes(operand)


def size(expr: Expr) -> int:
    return sum(1 for _ in nodes(expr))


def mean_squared_error(expr: Expr, inputs: Mapping[str, NDArray[np.float64]], outputs: NDArray[np.float64]) -> float:
    """It is infinite if the expression would fault on any row."""

    def evaluate(expr: Expr) -> Any:
        if isinstance(expr, Operation):
            return (BINARY.get(expr.name) or getattr(np, expr.name))(*map(evaluate, expr.operands))
        return inputs[expr] if isinstance(expr, str) else expr

    try:
        with np.errstate(all="raise", under="ignore"):
            error = float(np.mean(np.square(evaluate(expr) - outputs)))
    except FloatingPointError:
        return math.inf
    return error if math.isfinite(error) else math.inf


def spell(expr: Expr, least: int = 0) -> str:
    """Write it with the brackets that keep its order of evaluation, and those that a precedence of `least` needs."""
    if isinstance(expr, str):
        return expr
    if isinstance(expr, float):
        # A whole base stays a float, since an integer has no negative powers.
        text = repr(expr + 0.0) if least == ATOM else repr(expr + 0.0).removesuffix(".0")
        precedence = NEGATION if expr < 0 else ATOM
    elif expr.name in BINARY:
        precedence, is_power = PRECEDENCE[expr.name], expr.name == "**"
        left = spell(expr.operands[0], precedence + is_power)
        text = f"{left} {expr.name} {spell(expr.operands[1], NEGATION if is_power else precedence + 1)}"
    else:
        return f"{expr.name}({spell(expr.operands[0])})"
    return text if precedence >= least else f"({text})"


# Simplification


def simplified(expr: Expr) -> Expr:
    """Gather the constants and the like parts of each sum and product."""
    if not isinstance(expr, Operation):
        return expr
    expr = of(expr.name, *map(simplified, expr.operands))
    if expr.name == "**" and expr.operands[1] in (0, 1):
        return expr.operands[0] if expr.operands[1] else 1.0
    if expr.name not in ("+", "-", "*", "/"):
        return expr
    return min((_sum(_terms(expr, 1.0, distribute)) for distribute in (True, False)), key=size)


def _terms(expr: Expr, weight: float, distribute: bool) -> Counter[Any]:
    """Map each product, as its factors and their powers, to its coefficient."""
    terms: Counter[Any] = Counter()
    if isinstance(expr, Operation) and expr.name in ("+", "-"):
        terms.update(_terms(expr.operands[0], weight, distribute))
        terms.update(_terms(expr.operands[1], weight if expr.name == "+" else -weight, distribute))
        return terms
    powers: Counter[Expr] = Counter()
    weight *= _factorise(expr, 1, powers)
    factors = tuple(sorted(((factor, power) for factor, power in powers.items() if power), key=_reading_order))
    match factors:
        case ((Operation(name="+" | "-") as inner, 1),) if distribute:
            return _terms(inner, weight, distribute)
    terms.update({factors: weight})
    return terms


def _reading_order(pair: tuple[Expr, int]) -> tuple[int, str]:
    return size(pair[0]), spell(pair[0])


def _factorise(expr: Expr, power: int, powers: Counter[Expr]) -> float:
    """Count the factors of a product in `powers`, and return its constant."""
    if isinstance(expr, float) and (expr or power > 0):
        return expr if power > 0 else 1 / expr
    if isinstance(expr, Operation) and expr.name in ("*", "/"):
        left, right = expr.operands
        return _factorise(left, power, powers) * _factorise(right, power if expr.name == "*" else -power, powers)
    if isinstance(expr, Operation) and expr.name in ("+", "-"):
        negated = _terms(expr, -1.0, distribute=False)
        if min(negated.values()) > 0:  # Its minus signs can go to the product.
            powers[_sum(negated)] += power
            return -1.0
    powers[expr] += power
    return 1.0


def _product(weight: float, factors: Sequence[tuple[Expr, int]]) -> Expr:
    above = [factor for factor, power in factors for _ in range(power)]
    below = [factor for factor, power in factors for _ in range(-power)]
    multiply: Callable[[Expr, Expr], Expr] = functools.partial(of, "*")
    numerator = functools.reduce(multiply, above if weight == 1 and above else [weight, *above])
    return of("/", numerator, functools.reduce(multiply, below)) if below else numerator


def _sum(terms: Counter[Any]) -> Expr:
    """A positive term goes first, so that the others can be subtracted, and otherwise the constant goes last."""
    ordered = sorted((pair for pair in terms.items() if pair[1]), key=lambda pair: (pair[1] < 0, not pair[0]))
    if not ordered:
        return 0.0
    total = _product(float(ordered[0][1]), ordered[0][0])
    for factors, weight in ordered[1:]:
        total = of("+" if weight > 0 else "-", total, _product(abs(float(weight)), factors))
    return total


def with_short_constants(expr: Expr, is_good_enough: Callable[[Expr], bool]) -> Expr:
    """Round each constant in turn, to zero or to as few digits as will do."""
    for index, value in enumerate([node for node in nodes(expr) if isinstance(node, float)]):
        for shorter in dict.fromkeys([0.0, *(float(f"{value:.{digits}g}") for digits in DIGITS_TRIED)]):
            if shorter == value or is_good_enough(candidate := _with_constant(expr, index, shorter)):
                expr = expr if shorter == value else candidate
                break
    return expr


def _with_constant(expr: Expr, index: int, value: float) -> Expr:
    places = iter(range(size(expr)))

    def copy(part: Expr) -> Expr:
        if isinstance(part, Operation):
            return of(part.name, *map(copy, part.operands))
        return value if isinstance(part, float) and next(places) == index else part

    return copy(expr)
