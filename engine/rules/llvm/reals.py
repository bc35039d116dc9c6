"""Real arithmetic. `Reals` does it, and may be replaced to carry derivatives; `CheckedReals` adds the faults."""

import math

from llvmlite import ir

from engine.rules import semantics, tree
from engine.rules.llvm.writer import DOUBLE, LONG, Value, Writer
from engine.rules.tree import Position

WIDE = ir.IntType(128)
INSTRUCTIONS = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
ROUNDINGS = {"int": "trunc", "round": "rint", "floor": "floor", "ceil": "ceil"}


class Reals:
    """A real is a plain double. A subclass may make it any LLVM `type`, such as a value with its derivatives.

    The operands are within each operation's domain. What a subclass needs at run time, such as a tape or a direction,
    it can find through `Context.WORKSPACE`.
    """

    type = DOUBLE

    def lift(self, writer: Writer, double: Value) -> Value:
        """Make a real that does not vary."""
        return double

    def primal(self, writer: Writer, real: Value) -> Value:
        """Return a real's value, as a double."""
        return real

    def read(self, writer: Writer, variable: tree.Variable, index: Value, double: Value) -> Value:
        """Make a real of what was found in a variable in memory. `index` counts its cells, row after row."""
        return double

    def operate(self, writer: Writer, symbol: str, left: Value, right: Value) -> Value:
        """One of `+ - * / % **`."""
        if symbol == "**":
            return writer.intrinsic("pow", left, right)
        if symbol == "%":
            return floor_divide(writer, left, right)[1]
        return getattr(writer, INSTRUCTIONS[symbol])(left, right)

    def apply(self, writer: Writer, function: str, argument: Value) -> Value:
        """One of `- abs sqrt exp log sin cos tanh`."""
        if function == "-":
            return writer.fneg(argument)
        return writer.intrinsic("fabs" if function == "abs" else function, argument)


def floor_divide(writer: Writer, left: Value, right: Value) -> tuple[Value, Value]:
    """Return `left // right` and `left % right` for doubles. The remainder is exact, and gives the quotient."""
    rest = writer.frem(left, right)
    signs_differ = writer.xor(writer.fcmp_ordered("<", rest, DOUBLE(0)), writer.fcmp_ordered("<", right, DOUBLE(0)))
    rounded_up = writer.and_(signs_differ, writer.fcmp_ordered("!=", rest, DOUBLE(0)))
    quotient = writer.fsub(writer.fdiv(writer.fsub(left, rest), right), writer.uitofp(rounded_up, DOUBLE))
    return writer.intrinsic("rint", quotient), writer.select(rounded_up, writer.fadd(rest, right), rest)


class CheckedReals:
    def __init__(self, writer: Writer, reals: Reals) -> None:
        self.writer, self.reals = writer, reals

    def constant(self, value: float) -> Value:
        return self.reals.lift(self.writer, DOUBLE(float(value)))

    def of(self, number: Value) -> Value:
        """Make a real of a number of either kind."""
        if number.type != LONG:
            return number
        least, most = self.writer.span(number)
        return self.constant(least) if least == most else self.reals.lift(self.writer, self.double(number))

    def double(self, number: Value) -> Value:
        """Return the plain value of a number of either kind."""
        return self.writer.sitofp(number, DOUBLE) if number.type == LONG else self.reals.primal(self.writer, number)

    def operate(self, at: Position, symbol: str, left: Value, right: Value) -> Value:
        writer = self.writer
        if symbol in ("/", "//", "%"):
            writer.require(self._is(right, "!=", 0), at, semantics.DIVISION_BY_ZERO)
        if symbol == "**" and not (right.type == LONG and writer.span(right)[0] >= 0):
            writer.require(
                writer.or_(self._is(left, "!=", 0), self._is(right, ">=", 0)), at, semantics.DIVISION_BY_ZERO
            )
            exponent = self.double(right)
            whole = writer.fcmp_ordered("==", exponent, writer.intrinsic("floor", exponent))
            writer.require(writer.or_(self._is(left, ">=", 0), whole), at, semantics.outside_domain("**"))
        if symbol == "//":
            quotient, _ = floor_divide(writer, self.double(left), self.double(right))
            return self._finite(at, self.reals.lift(writer, quotient))
        return self._finite(at, self.reals.operate(writer, symbol, self.of(left), self.of(right)))

    def apply(self, at: Position, function: str, argument: Value) -> Value:
        if function in ROUNDINGS:
            return self._round(at, function, self.double(argument))
        if function == "float":
            return self.of(argument)
        if function in ("sqrt", "log"):
            inside = self._is(argument, ">=" if function == "sqrt" else ">", 0)
            self.writer.require(inside, at, semantics.outside_domain(function))
        result = self.reals.apply(self.writer, function, self.of(argument))
        return self._finite(at, result) if function == "exp" else result

    def compare_mixed(self, symbol: str, left: Value, right: Value) -> Value:
        """Compare an integer with a real. As in Python, an integer that no double holds is not rounded first."""
        writer, a, b = self.writer, self.double(left), self.double(right)
        rough = writer.fcmp_ordered(symbol, a, b)
        if max(map(abs, writer.span(left if left.type == LONG else right))) <= semantics.EXACT_INTEGERS:
            return rough
        # Where the doubles are equal they are whole, and at most 2**63.
        x, y = (writer.sext(each, WIDE) if each.type == LONG else None for each in (left, right))
        real = writer.select(equal := writer.fcmp_ordered("==", a, b), a, DOUBLE(0))
        size = writer.zext(writer.fptoui(writer.intrinsic("fabs", real), LONG), WIDE)
        whole = writer.select(writer.fcmp_ordered("<", real, DOUBLE(0)), writer.neg(size), size)
        return writer.select(
            equal, writer.icmp_signed(symbol, whole if x is None else x, whole if y is None else y), rough
        )

    def _round(self, at: Position, function: str, double: Value) -> Value:
        writer = self.writer
        whole = writer.intrinsic(ROUNDINGS[function], double)
        above = writer.fcmp_ordered(">=", whole, DOUBLE(-(2.0**63)))
        writer.require(writer.and_(above, writer.fcmp_ordered("<", whole, DOUBLE(2.0**63))), at, semantics.OVERFLOW)
        return writer.fptosi(whole, LONG)

    def _is(self, number: Value, comparison: str, bound: float) -> Value:
        return self.writer.fcmp_ordered(comparison, self.double(number), DOUBLE(bound))

    def _finite(self, at: Position, real: Value) -> Value:
        size = self.writer.intrinsic("fabs", self.double(real))
        self.writer.require(self.writer.fcmp_ordered("<", size, DOUBLE(math.inf)), at, semantics.OVERFLOW)
        return real
