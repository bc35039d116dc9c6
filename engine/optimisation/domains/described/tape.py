"""Automatic differentiation in reverse mode: the half that is compiled into a caller's expression.

Each real carries the number of its node. Each operation appends a node to a tape: which nodes it read, and its partial
derivative by each. One sweep back along the tape (in evaluator.py) then gives the gradient, at a small multiple of
the cost of the expression however many variables there are. Griewank and Walther (2008), "Evaluating Derivatives".

Node 0 stands for everything constant, and node i + 1 for cell i.
"""

from llvmlite import ir

from engine.rules import tree
from engine.rules.layout import MemoryLayout
from engine.rules.llvm.builder import DOUBLE, LONG, POINTER, Context, FunctionBuilder, Value
from engine.rules.llvm.reals import Reals

PLAIN = Reals()
ONE, ZERO = DOUBLE(1.0), DOUBLE(0.0)
STEEPEST = 1e100  # In place of an infinite slope, such as a square root's at 0, so that 0 times it is 0.

# `Tape` and `TapeNode` in evaluator.pxd. Every field has 8 bytes.
COUNT, CAPACITY, NODES = range(3)
NODE_FIELDS = 5


class TapedReals(Reals):
    type = ir.LiteralStructType([DOUBLE, LONG])

    def __init__(self, layout: MemoryLayout) -> None:
        self.layout = layout

    def lift(self, builder: FunctionBuilder, double: Value) -> Value:
        return self._pair(builder, double, LONG(0))

    def primal(self, builder: FunctionBuilder, real: Value) -> Value:
        return builder.extract_value(real, 0)

    def node(self, builder: FunctionBuilder, real: Value) -> Value:
        return builder.extract_value(real, 1)

    def read(self, builder: FunctionBuilder, variable: tree.Variable, index: Value, double: Value) -> Value:
        cells = self.layout.cells[variable]
        return self._pair(builder, double, builder.add(index, LONG(1 + cells.offset // cells.storage.size)))

    def operate(self, builder: FunctionBuilder, symbol: str, left: Value, right: Value) -> Value:
        x, y = self.primal(builder, left), self.primal(builder, right)
        value = PLAIN.operate(builder, symbol, x, y)
        match symbol:
            case "+":
                by_x, by_y = ONE, ONE
            case "-":
                by_x, by_y = ONE, DOUBLE(-1.0)
            case "*":
                by_x, by_y = y, x
            case "/":
                by_x, by_y = builder.fdiv(ONE, y), builder.fneg(builder.fdiv(value, y))
            case "%":
                by_x, by_y = ONE, builder.fdiv(builder.fsub(value, x), y)
            case _:
                by_x = _bounded(builder, builder.fmul(y, builder.intrinsic("pow", x, builder.fsub(y, ONE))))
                by_x = builder.select(builder.fcmp_ordered("==", y, ZERO), ZERO, by_x)
                varies = builder.icmp_signed("!=", self.node(builder, right), LONG(0))
                has_slope = builder.and_(varies, builder.fcmp_ordered(">", x, ZERO))
                by_y = builder.select(has_slope, builder.fmul(value, builder.intrinsic("log", x)), ZERO)
        return self._record(builder, value, self.node(builder, left), by_x, self.node(builder, right), by_y)

    def apply(self, builder: FunctionBuilder, function: str, argument: Value) -> Value:
        x = self.primal(builder, argument)
        value = PLAIN.apply(builder, function, x)
        match function:
            case "-":
                slope = DOUBLE(-1.0)
            case "abs":
                slope = builder.select(builder.fcmp_ordered("==", x, ZERO), ZERO, builder.intrinsic("copysign", ONE, x))
            case "sqrt":
                slope = _bounded(builder, builder.fdiv(DOUBLE(0.5), value))
            case "exp":
                slope = value
            case "log":
                slope = builder.fdiv(ONE, x)
            case "sin":
                slope = builder.intrinsic("cos", x)
            case "cos":
                slope = builder.fneg(builder.intrinsic("sin", x))
            case "tanh":
                slope = builder.fsub(ONE, builder.fmul(value, value))
            case _:
                raise NotImplementedError(function)
        return self._record(builder, value, self.node(builder, argument), slope, LONG(0), ZERO)

    def _record(self, builder: FunctionBuilder, value: Value, *fields: Value) -> Value:
        """Append a node. A full tape goes on counting over its last node, so that its owner can make enough room."""
        tape = builder.get(builder.field(Context.WORKSPACE), POINTER)
        number = builder.sub(builder.increase(builder.element(tape, LONG, COUNT), LONG(1)), LONG(1))
        last = builder.sub(builder.get(builder.element(tape, LONG, CAPACITY)), LONG(1))
        first_field = builder.mul(builder.intrinsic("smin", number, last), LONG(NODE_FIELDS))
        node = builder.element(builder.get(builder.element(tape, LONG, NODES), POINTER), LONG, first_field)
        for index, field in enumerate((*fields, ZERO)):
            builder.store(field, builder.element(node, LONG, index))
        return self._pair(builder, value, number)

    def _pair(self, builder: FunctionBuilder, double: Value, node: Value) -> Value:
        return builder.insert_value(builder.insert_value(self.type(ir.Undefined), double, 0), node, 1)


def _bounded(builder: FunctionBuilder, slope: Value) -> Value:
    return builder.intrinsic("maxnum", builder.intrinsic("minnum", slope, DOUBLE(STEEPEST)), DOUBLE(-STEEPEST))
