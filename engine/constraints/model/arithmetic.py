"""Python's arithmetic on 64-bit integers and on floats."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.constraints.model.operations import Op
    from engine.native import NAN, ceil, cos, exp, fabs, floor, fmod, isfinite, log, pow, rint, sin, sqrt, tanh
else:
    from cython.cimports.engine.constraints.model.operations import Op
    from cython.cimports.engine.native import ceil, cos, exp, fabs, floor, isfinite, log, pow, sin, sqrt, tanh
    from cython.cimports.libc.math import NAN, fmod, rint

SURELY_FITS = cython.declare(cython.const[cython.double], 9e18)


def add(a: cython.longlong, b: cython.longlong, faulted: cython.pointer[cython.bint]) -> cython.longlong:
    total = a + b
    if (a ^ total) & (b ^ total) < 0:
        faulted[0] = True
    return total


def multiply(a: cython.longlong, b: cython.longlong, faulted: cython.pointer[cython.bint]) -> cython.longlong:
    product = a * b
    rough = cython.cast(cython.double, a) * b
    # A product that has wrapped round is a multiple of 2**64 away from the rough one.
    if fabs(rough) > SURELY_FITS and fabs(rough - product) > SURELY_FITS:
        faulted[0] = True
    return product


def on_integers(
    op: cython.int, a: cython.longlong, b: cython.longlong, faulted: cython.pointer[cython.bint]
) -> cython.longlong:
    """Apply a function of one or two integers. Where it has no value, set `faulted`."""
    if op == Op.ABS:
        return multiply(a, -1, faulted) if a < 0 else a
    if op == Op.PRODUCT:
        return multiply(a, b, faulted)
    if op == Op.BIT_AND:
        return a & b
    if op == Op.BIT_OR:
        return a | b
    if op == Op.BIT_XOR:
        return a ^ b
    if op == Op.POWER and b >= 0:
        return power(a, b, faulted)
    if op == Op.SHIFT_RIGHT and b >= 0:
        return a >> min(b, 63)
    if op == Op.SHIFT_LEFT and b >= 0 and (a == 0 or (b < 64 and (a << b) >> b == a)):
        return a << min(b, 63)
    if op in (Op.FLOOR_DIVIDE, Op.MODULO) and b != 0:
        if b == -1:  # The processor traps on the least integer over -1.
            return 0 if op == Op.MODULO else multiply(a, -1, faulted)
        remainder = a % b
        rounded_up: cython.bint = remainder != 0 and (remainder < 0) != (b < 0)
        return remainder + rounded_up * b if op == Op.MODULO else a // b - rounded_up
    faulted[0] = True
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def power(base: cython.longlong, exponent: cython.longlong, faulted: cython.pointer[cython.bint]) -> cython.longlong:
    result: cython.longlong = 1
    while exponent:
        if exponent & 1:
            result = multiply(result, base, faulted)
        exponent >>= 1
        if exponent:
            base = multiply(base, base, faulted)
    return result


def on_reals(op: cython.int, a: cython.double, b: cython.double) -> cython.double:
    """Apply a function of one or two floats. Where it has no value, the result is not finite."""
    if op == Op.ABS:
        return fabs(a)
    if op == Op.PRODUCT:
        return a * b
    if op == Op.DIVIDE:
        return a / b
    if op in (Op.FLOOR_DIVIDE, Op.MODULO):
        remainder = fmod(a, b)
        rounded_up: cython.bint = remainder != 0 and (remainder < 0) != (b < 0)
        return remainder + rounded_up * b if op == Op.MODULO else rint((a - remainder) / b) - rounded_up
    if op == Op.POWER:
        return pow(a, b)
    if op == Op.SIN:
        return sin(a)
    if op == Op.COS:
        return cos(a)
    if op == Op.SQRT:
        return sqrt(a)
    if op == Op.EXP:
        return exp(a)
    if op == Op.LOG:
        return log(a)
    if op == Op.TANH:
        return tanh(a)
    if op == Op.ROUND:
        return rint(a)
    if op == Op.FLOOR or (op == Op.TRUNCATE and a >= 0):
        return floor(a)
    if op in (Op.CEIL, Op.TRUNCATE):
        return ceil(a)
    return a if op == Op.TO_REAL else NAN


def fold(op: cython.int, a: Any, b: Any = 0) -> Any:
    """Apply a function to constants, both integers or both floats. None stands for a fault."""
    faulted: cython.bint = False
    if isinstance(a, int):
        whole = on_integers(op, a, b, cython.address(faulted))
        return None if faulted else int(whole)
    real = on_reals(op, a, b)
    return float(real) if isfinite(real) else None
