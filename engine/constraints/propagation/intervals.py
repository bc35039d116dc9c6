"""Arithmetic on intervals of floats."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.constraints.model.arithmetic import on_integers, on_reals
    from engine.constraints.model.operations import Op
    from engine.native import INFINITY, fabs, floor

    Interval: Any
    Node: Any
    # Inlined from intervals.pxd.
    between: Callable[[cython.double, cython.double], Interval]
    is_point: Callable[[Interval], cython.bint]
    magnitude: Callable[[Interval], cython.double]
    scaled: Callable[[Interval, cython.double], Interval]
    hull: Callable[[Interval, Interval], Interval]
else:
    from cython.cimports.engine.constraints.model.arithmetic import on_integers, on_reals
    from cython.cimports.engine.constraints.model.operations import Op
    from cython.cimports.engine.native import INFINITY, fabs, floor

ROUNDING = cython.declare(cython.const[cython.double], 2.0**-50)  # More than the relative error of one operation.
TINY = cython.declare(cython.const[cython.double], 1e-150)  # Covers underflow.


def apply(node: cython.pointer[Node], a: Interval, b: Interval) -> Interval:
    """Enclose a function of one or two numbers."""
    op: cython.int = node.op
    if is_point(a) and is_point(b):
        value = on_reals(op, a.low, b.low)
        if not node.real and op < Op.TO_REAL:
            faulted: cython.bint = False
            first = cython.cast(cython.longlong, a.low)
            value = on_integers(op, first, cython.cast(cython.longlong, b.low), cython.address(faulted))
        return between(value, value)
    if op == Op.ABS or (op == Op.PRODUCT and node.operands[0] == node.operands[1]):
        a = between(max(0, a.low, -a.high), magnitude(a))
        return a if op == Op.ABS else corners(op, a, a)
    if op == Op.PRODUCT or (op == Op.DIVIDE and (b.low > 0 or b.high < 0)):
        return corners(op, a, b)
    if op == Op.FLOOR_DIVIDE and not node.real and (b.low > 0 or b.high < 0):
        quotient = corners(Op.DIVIDE, a, b)
        return between(floor(quotient.low), floor(quotient.high))
    if op == Op.POWER and a.low >= 1 and b.low >= 0:
        return loosened(corners(op, a, b), 0)
    if op >= Op.TO_REAL:
        result = between(on_reals(op, a.low, 0), on_reals(op, a.high, 0))
        return loosened(result, 0) if op in (Op.EXP, Op.LOG, Op.TANH) else result
    return between(node.low, node.high)


def corners(op: cython.int, a: Interval, b: Interval) -> Interval:
    """Enclose a function whose extremes are at the ends of its operands."""
    p, q = on_reals(op, a.low, b.low), on_reals(op, a.high, b.low)
    r, s = (p, q) if is_point(b) else (on_reals(op, a.low, b.high), on_reals(op, a.high, b.high))
    if p != p or q != q or r != r or s != s:
        return between(-INFINITY, INFINITY)
    return between(min(p, q, r, s), max(p, q, r, s))


def error_of(size: cython.double) -> cython.double:
    """Return the most that rounding does to an operation on numbers of total `size`."""
    return size * ROUNDING + TINY


def loosened(a: Interval, size: cython.double) -> Interval:
    """Allow for the rounding of the bounds themselves, and of numbers of total `size` that went into them."""
    return between(a.low - error_of(size + fabs(a.low)), a.high + error_of(size + fabs(a.high)))
