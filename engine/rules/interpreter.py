"""Constant evaluation: interprets an expression while checking, where compiling it would cost more than it saves."""

from collections.abc import Iterator, Mapping
from typing import Any

from numpy.typing import NDArray

from engine.errors import Fault
from engine.rules import semantics, tree
from engine.rules.semantics import Undefined, Value

MOST_STEPS = 500_000


class Interpreter:
    """Evaluates expressions that call no `def` and look at no board. Its `steps` are shared by all that it is asked."""

    def __init__(self, steps: int = MOST_STEPS, arithmetic: semantics.NumberSystem = semantics.FLOATS) -> None:
        self.arithmetic = arithmetic
        self.steps_left = steps
        self.bindings: dict[tree.Variable, Value] = {}
        self.arrays: Mapping[tree.Variable, NDArray[Any]] = {}  # The values of variables that are not constants.

    def evaluate(self, expression: tree.Expression, bindings: Mapping[tree.Variable, Value] | None = None) -> Value:
        """Return the value, given those of any scalars. Raises `Fault`, or `Invalid` if it is not constant."""
        self.bindings = dict(bindings or {})
        return self.value(expression)

    def value(self, node: tree.Expression) -> Value:
        self.step(node.at)
        try:
            value = self._compute(node)
        except Undefined as reason:
            raise Fault(node.at.describe(str(reason)), *node.at.place) from None
        return semantics.as_real(value) if node.kind is tree.Kind.REAL else int(value)

    def step(self, at: tree.Location) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise at.error("This takes too long to work out. Send its value as a constant.")

    def _compute(self, node: tree.Expression) -> Value:
        match node:
            case tree.Number():
                return node.value
            case tree.Read():
                return self._read(node)
            case tree.Arithmetic():
                value = self.value(node.operands[0])
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    value = self.arithmetic.operate(symbol, value, self.value(operand))
                return value
            case tree.Compare():
                left = self.value(node.operands[0])
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    if not self.arithmetic.operate(symbol, left, left := self.value(operand)):
                        return 0
                return 1
            case tree.Logic():
                for operand in node.operands:
                    if bool(value := self.value(operand)) == (node.operator == "or"):
                        break
                return value
            case tree.Choice():
                return self.value(node.if_true if self.value(node.condition) else node.if_false)
            case tree.Member():
                return self.value(node.item) in [self.value(option) for option in node.options]
            case tree.Checked():
                if not 0 <= (value := self.value(node.value)) < self.value(node.limit):
                    raise Undefined(node.detail.replace("{}", str(value)))
                return value
            case tree.Apply():
                return self.arithmetic.apply(node.function, *map(self.value, node.arguments))
            case tree.Reduce():
                return self._reduce(node)
        raise node.at.error("Only constants, operators and the functions of numbers can be used here.")

    def _read(self, node: tree.Read) -> Value:
        variable = node.variable
        if variable in self.bindings:
            return self.bindings[variable]
        if (array := self.arrays.get(variable, variable.values)) is None:
            raise node.at.error(f"Only constants can be used here, and {variable.name} is not one.")
        indexes = tuple(int(self.value(index)) for index in node.indexes)
        for index, length in zip(indexes, variable.shape, strict=True):
            if not 0 <= index < length:
                raise Undefined(semantics.outside_array(variable.name, length, index))
        value: Value = array[indexes].item()
        return value

    def _reduce(self, node: tree.Reduce) -> Value:
        default = None if node.default is None else self.value(node.default)
        values = (self.value(node.element) for _ in self.iterations(node.clauses))
        match node.function:
            case "any":
                return any(values)
            case "all":
                return all(values)
            case "all_different":
                return self.arithmetic.apply(node.function, *values)
            case "sum":
                total: Value = 0
                for value in values:
                    total = self.arithmetic.operate("+", total, value)
                return total
        best = (min if node.function == "min" else max)(values, default=default)
        if best is None:
            raise Undefined(semantics.nothing_to_choose(node.function))
        return best

    def iterations(self, clauses: tuple[tree.Clause, ...]) -> Iterator[None]:
        """Yield once for each iteration of the clauses, with their variables bound."""
        if not clauses:
            yield
            return
        clause, inner = clauses[0], clauses[1:]
        match clause:
            case tree.Filter():
                if self.value(clause.condition):
                    yield from self.iterations(inner)
            case tree.Let():
                self.bindings[clause.variable] = self.value(clause.value)
                yield from self.iterations(inner)
            case tree.Range():
                start, stop, step = (int(self.value(bound)) for bound in (clause.start, clause.stop, clause.step))
                if step == 0:
                    raise Fault(clause.at.describe(semantics.ZERO_STEP), *clause.at.place)
                for index in range(start, stop, step):
                    self.step(clause.at)
                    self.bindings[clause.variable] = index
                    yield from self.iterations(inner)
            case tree.GroupLoop():
                raise clause.at.error("group cannot be used here.")
