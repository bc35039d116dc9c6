"""Real arithmetic. `Reals` does it, and may be replaced to carry derivatives; `CheckedReals` adds the faults."""

import math

from llvmlite import ir

from engine.rules import semantics, tree
from engine.rules.llvm.builder import DOUBLE, LONG, FunctionBuilder, Value
from engine.rules.tree import Location

WIDE = ir.IntType(128)
INSTRUCTIONS = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
ROUNDINGS = {"int": "trunc", "round": "rint", "floor": "floor", "ceil": "ceil"}


class Reals:
    """A real is a plain double. A subclass may make it any LLVM `type`, such as a value with its derivatives.

    The operands are within each operation's domain. What a subclass needs at run time, such as a tape or a direction,
    it can find through `Context.WORKSPACE`.
    """

    type = DOUBLE

    def lift(self, builder: FunctionBuilder, double: Value) -> Value:
        """Make a real that does not vary."""
        return double

    def primal(self, builder: FunctionBuilder, real: Value) -> Value:
        """Return a real's value, as a double."""
        return real

    def read(self, builder: FunctionBuilder, variable: tree.Variable, index: Value, double: Value) -> Value:
        """Make a real of what was found in a variable in memory. `index` counts its cells, row after row."""
        return double

    def operate(self, builder: FunctionBuilder, symbol: str, left: Value, right: Value) -> Value:
        """One of `+ - * / % **`."""
        if symbol == "**":
            return builder.intrinsic("pow", left, right)
        if symbol == "%":
            return floor_divide(builder, left, right)[1]
        return getattr(builder, INSTRUCTIONS[symbol])(left, right)

    def apply(self, builder: FunctionBuilder, function: str, argument: Value) -> Value:
        """One of `- abs sqrt exp log sin cos tanh`."""
        if function == "-":
            return builder.fneg(argument)
        return builder.intrinsic("fabs" if function == "abs" else function, argument)


def floor_divide(builder: FunctionBuilder, left: Value, right: Value) -> tuple[Value, Value]:
    """Return `left // right` and `left % right` for doubles. The remainder is exact, and gives the quotient."""
    rest = builder.frem(left, right)
    signs_differ = builder.xor(builder.fcmp_ordered("<", rest, DOUBLE(0)), builder.fcmp_ordered("<", right, DOUBLE(0)))
    rounded_up = builder.and_(signs_differ, builder.fcmp_ordered("!=", rest, DOUBLE(0)))
    quotient = builder.fsub(builder.fdiv(builder.fsub(left, rest), right), builder.uitofp(rounded_up, DOUBLE))
    return builder.intrinsic("rint", quotient), builder.select(rounded_up, builder.fadd(rest, right), rest)


class CheckedReals:
    def __init__(self, builder: FunctionBuilder, reals: Reals) -> None:
        self.builder, self.reals = builder, reals

    def constant(self, value: float) -> Value:
        return self.reals.lift(self.builder, DOUBLE(float(value)))

    def of(self, number: Value) -> Value:
        """Make a real of a number of either kind."""
        if number.type != LONG:
            return number
        least, most = self.builder.range_of(number)
        return self.constant(least) if least == most else self.reals.lift(self.builder, self.double(number))

    def double(self, number: Value) -> Value:
        """Return the plain value of a number of either kind."""
        return self.builder.sitofp(number, DOUBLE) if number.type == LONG else self.reals.primal(self.builder, number)

    def operate(self, at: Location, symbol: str, left: Value, right: Value) -> Value:
        builder = self.builder
        if symbol in ("/", "//", "%"):
            builder.require(self._is(right, "!=", 0), at, semantics.DIVISION_BY_ZERO)
        if symbol == "**" and not (right.type == LONG and builder.range_of(right)[0] >= 0):
            builder.require(
                builder.or_(self._is(left, "!=", 0), self._is(right, ">=", 0)), at, semantics.DIVISION_BY_ZERO
            )
            exponent = self.double(right)
            whole = builder.fcmp_ordered("==", exponent, builder.intrinsic("floor", exponent))
            builder.require(builder.or_(self._is(left, ">=", 0), whole), at, semantics.outside_domain("**"))
        if symbol == "//":
            quotient, _ = floor_divide(builder, self.double(left), self.double(right))
            return self._finite(at, self.reals.lift(builder, quotient))
        return self._finite(at, self.reals.operate(builder, symbol, self.of(left), self.of(right)))

    def apply(self, at: Location, function: str, argument: Value) -> Value:
        if function in ROUNDINGS:
            return self._round(at, function, self.double(argument))
        if function == "float":
            return self.of(argument)
        if function in ("sqrt", "log"):
            inside = self._is(argument, ">=" if function == "sqrt" else ">", 0)
            self.builder.require(inside, at, semantics.outside_domain(function))
        result = self.reals.apply(self.builder, function, self.of(argument))
        return self._finite(at, result) if function == "exp" else result

    def compare_mixed(self, symbol: str, left: Value, right: Value) -> Value:
        """Compare an integer with a real. As in Python, an integer that no double holds is not rounded first."""
        builder, a, b = self.builder, self.double(left), self.double(right)
        rough = builder.fcmp_ordered(symbol, a, b)
        if max(map(abs, builder.range_of(left if left.type == LONG else right))) <= semantics.EXACT_INTEGERS:
            return rough
        # Where the doubles are equal they are whole, and at most 2**63.
        x, y = (builder.sext(each, WIDE) if each.type == LONG else None for each in (left, right))
        real = builder.select(equal := builder.fcmp_ordered("==", a, b), a, DOUBLE(0))
        size = builder.zext(builder.fptoui(builder.intrinsic("fabs", real), LONG), WIDE)
        whole = builder.select(builder.fcmp_ordered("<", real, DOUBLE(0)), builder.neg(size), size)
        return builder.select(
            equal, builder.icmp_signed(symbol, whole if x is None else x, whole if y is None else y), rough
        )

    def _round(self, at: Location, function: str, double: Value) -> Value:
        builder = self.builder
        whole = builder.intrinsic(ROUNDINGS[function], double)
        above = builder.fcmp_ordered(">=", whole, DOUBLE(-(2.0**63)))
        builder.require(builder.and_(above, builder.fcmp_ordered("<", whole, DOUBLE(2.0**63))), at, semantics.OVERFLOW)
        return builder.fptosi(whole, LONG)

    def _is(self, number: Value, comparison: str, bound: float) -> Value:
        return self.builder.fcmp_ordered(comparison, self.double(number), DOUBLE(bound))

    def _finite(self, at: Location, real: Value) -> Value:
        size = self.builder.intrinsic("fabs", self.double(real))
        self.builder.require(self.builder.fcmp_ordered("<", size, DOUBLE(math.inf)), at, semantics.OVERFLOW)
        return real
