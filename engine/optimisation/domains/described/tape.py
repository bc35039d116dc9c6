"""Automatic differentiation in reverse mode: the half that is compiled into a caller's expression.

Each real carries the number of its node. Each operation appends a node to a tape: which nodes it read, and its partial
derivative by each. One sweep back along the tape (in judge.py) then gives the whole gradient, at a small multiple of
the cost of the expression however many variables there are. Griewank and Walther (2008), "Evaluating Derivatives".

Node 0 stands for everything constant, and node i + 1 for cell i.
"""

from llvmlite import ir

from engine.rules import tree
from engine.rules.layout import Layout
from engine.rules.llvm.reals import Reals
from engine.rules.llvm.writer import DOUBLE, LONG, POINTER, Context, Value, Writer

PLAIN = Reals()
ONE, ZERO = DOUBLE(1.0), DOUBLE(0.0)
STEEPEST = 1e100  # In place of an infinite slope, such as a square root's at 0, so that 0 times it is 0.

# `Tape` and `Node` in judge.pxd. Every field has 8 bytes.
COUNT, CAPACITY, NODES = range(3)
NODE_FIELDS = 5


class TapedReals(Reals):
    type = ir.LiteralStructType([DOUBLE, LONG])

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def lift(self, writer: Writer, double: Value) -> Value:
        return self._pair(writer, double, LONG(0))

    def primal(self, writer: Writer, real: Value) -> Value:
        return writer.extract_value(real, 0)

    def node(self, writer: Writer, real: Value) -> Value:
        return writer.extract_value(real, 1)

    def read(self, writer: Writer, variable: tree.Variable, index: Value, double: Value) -> Value:
        cells = self.layout.cells[variable]
        return self._pair(writer, double, writer.add(index, LONG(1 + cells.offset // cells.storage.size)))

    def operate(self, writer: Writer, symbol: str, left: Value, right: Value) -> Value:
        x, y = self.primal(writer, left), self.primal(writer, right)
        value = PLAIN.operate(writer, symbol, x, y)
        match symbol:
            case "+":
                by_x, by_y = ONE, ONE
            case "-":
                by_x, by_y = ONE, DOUBLE(-1.0)
            case "*":
                by_x, by_y = y, x
            case "/":
                by_x, by_y = writer.fdiv(ONE, y), writer.fneg(writer.fdiv(value, y))
            case "%":
                by_x, by_y = ONE, writer.fdiv(writer.fsub(value, x), y)
            case _:
                by_x = _bounded(writer, writer.fmul(y, writer.intrinsic("pow", x, writer.fsub(y, ONE))))
                by_x = writer.select(writer.fcmp_ordered("==", y, ZERO), ZERO, by_x)
                varies = writer.icmp_signed("!=", self.node(writer, right), LONG(0))
                has_slope = writer.and_(varies, writer.fcmp_ordered(">", x, ZERO))
                by_y = writer.select(has_slope, writer.fmul(value, writer.intrinsic("log", x)), ZERO)
        return self._record(writer, value, self.node(writer, left), by_x, self.node(writer, right), by_y)

    def apply(self, writer: Writer, function: str, argument: Value) -> Value:
        x = self.primal(writer, argument)
        value = PLAIN.apply(writer, function, x)
        match function:
            case "-":
                slope = DOUBLE(-1.0)
            case "abs":
                slope = writer.select(writer.fcmp_ordered("==", x, ZERO), ZERO, writer.intrinsic("copysign", ONE, x))
            case "sqrt":
                slope = _bounded(writer, writer.fdiv(DOUBLE(0.5), value))
            case "exp":
                slope = value
            case "log":
                slope = writer.fdiv(ONE, x)
            case "sin":
                slope = writer.intrinsic("cos", x)
            case "cos":
                slope = writer.fneg(writer.intrinsic("sin", x))
            case "tanh":
                slope = writer.fsub(ONE, writer.fmul(value, value))
            case _:
                raise NotImplementedError(function)
        return self._record(writer, value, self.node(writer, argument), slope, LONG(0), ZERO)

    def _record(self, writer: Writer, value: Value, *fields: Value) -> Value:
        """Append a node. A full tape goes on counting over its last node, so that its owner can make enough room."""
        tape = writer.get(writer.field(Context.WORKSPACE), POINTER)
        number = writer.sub(writer.increase(writer.element(tape, LONG, COUNT), LONG(1)), LONG(1))
        last = writer.sub(writer.get(writer.element(tape, LONG, CAPACITY)), LONG(1))
        first_field = writer.mul(writer.intrinsic("smin", number, last), LONG(NODE_FIELDS))
        node = writer.element(writer.get(writer.element(tape, LONG, NODES), POINTER), LONG, first_field)
        for index, field in enumerate((*fields, ZERO)):
            writer.store(field, writer.element(node, LONG, index))
        return self._pair(writer, value, number)

    def _pair(self, writer: Writer, double: Value, node: Value) -> Value:
        return writer.insert_value(writer.insert_value(self.type(ir.Undefined), double, 0), node, 1)


def _bounded(writer: Writer, slope: Value) -> Value:
    return writer.intrinsic("maxnum", writer.intrinsic("minnum", slope, DOUBLE(STEEPEST)), DOUBLE(-STEEPEST))
