"""Checks numbers, names, indexes and operators."""

import ast
import contextlib
import dataclasses
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import quote, suggest
from engine.rules import algebra, semantics, syntax, tree
from engine.rules.arrays import MOST_DIMENSIONS
from engine.rules.checker.symbols import SymbolTable
from engine.rules.checker.views import ArrayView, ShapeMismatch, number
from engine.rules.semantics import Undefined
from engine.rules.tree import Expression, Kind, Location, Number, Role

SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


class OperatorChecker:
    """Checks one field or one function. `local` holds the names that hide those of the problem."""

    def __init__(
        self,
        symbols: SymbolTable,
        source: syntax.SourceMap,
        parameters: Sequence[tree.Variable] = (),
        may_write_state: bool = False,
    ) -> None:
        self.symbols = symbols
        self.source = source
        self.local: dict[str, tree.Variable | ArrayView] = {parameter.name: parameter for parameter in parameters}
        self.local_arrays: dict[str, ArrayView] = {}  # The locals that have turned out to be arrays.
        self.may_write_state = may_write_state
        self.writes_state = False
        self.depth = self.deepest = 0

    def call(self, node: ast.Call) -> Expression:
        raise NotImplementedError

    def membership(self, item: Expression, container: ast.expr) -> Expression:
        raise NotImplementedError

    def arrays_equal(self, left: ArrayView, right: ArrayView) -> Expression:
        raise NotImplementedError

    def calls(self, node: ast.Call, built_in: str) -> bool:
        return isinstance(node.func, ast.Name) and node.func.id == built_in and built_in not in self.symbols.definitions

    def arguments(self, node: ast.Call, *names: str, optional: int = 0) -> list[ast.expr]:
        if node.keywords or not len(names) - optional <= len(node.args) <= len(names):
            usage = f"{ast.unparse(node.func)}({', '.join(names)})"
            given = "arguments by name" if node.keywords else f"{len(node.args)} argument{'s' * (len(node.args) != 1)}"
            raise self.source.at(node).error(f"Call it as {usage}, not with {given}.")
        return node.args

    # Limits

    def descend(self, at: Location, levels: int = 1) -> None:
        self.depth += levels
        self.deepest = max(self.deepest, self.depth)
        self.symbols.nodes_left -= 1
        if self.depth > syntax.DEEPEST_NESTING:
            raise at.error(syntax.TOO_DEEP)
        if self.symbols.nodes_left < 0:
            raise at.error("These rules are too intricate to compile. Mix integers and floats in fewer ways.")

    @contextlib.contextmanager
    def nested(self, at: Location) -> Iterator[None]:
        depth = self.depth
        self.descend(at)
        yield
        self.depth = depth

    def note_write(self, at: Location, what: str) -> None:
        if not self.may_write_state:
            raise at.error(f"{what}, which only a `do` may.")
        self.writes_state = True

    # What a node must be

    def number(self, node: ast.expr) -> Expression:
        return _as_number(self.value(node))

    def integer(self, node: ast.expr, what: str) -> Expression:
        checked = self.number(node)
        if checked.kind is Kind.REAL:
            raise checked.at.error(f"{what} must be an integer, and this is a float. Use // or int(…).")
        return checked

    def array(self, node: ast.expr, what: str, dimensions: int | None = None) -> ArrayView:
        checked = self.value(node)
        if not isinstance(checked, ArrayView):
            raise ShapeMismatch(checked.at, f"Expected {what}, not a number.")
        if dimensions not in (None, checked.rank):
            raise checked.at.error(f"Expected {what}, not {checked.describe()}.")
        return checked

    def constant_table(self, node: ast.expr, dimensions: int, what: str) -> NDArray[np.int64]:
        view = self.array(node, what, dimensions)
        values = view.known_values()
        if values is None or view.variable.kind is Kind.REAL:
            raise view.at.error(f"Expected {what}.")
        return values

    # Nodes

    def value(self, node: ast.expr) -> Expression | ArrayView:
        at = self.source.at(node)
        with self.nested(at):
            match node:
                case ast.Constant():
                    return self._literal(node.value, at)
                case ast.Name():
                    return self._name(node.id, at)
                case ast.Subscript():
                    return self._subscript(node, at)
                case ast.Tuple() | ast.List():
                    return self._list(node.elts, at)
                case ast.BinOp():
                    return self._chain(node, at)
                case ast.UnaryOp():
                    return self._unary(node, at)
                case ast.Compare():
                    return self._compare(node, at)
                case ast.BoolOp():
                    operands = tuple(map(self.number, node.values))
                    operator = "and" if isinstance(node.op, ast.And) else "or"
                    return tree.Logic(at, tree.common_kind(*operands), operator, operands)
                case ast.IfExp():
                    condition, if_true, if_false = map(self.number, (node.test, node.body, node.orelse))
                    return tree.Choice(at, tree.common_kind(if_true, if_false), condition, if_true, if_false)
                case ast.Call():
                    return self.call(node)
        raise syntax.not_in_the_language(node, at)

    def _literal(self, value: Any, at: Location) -> Number:
        if not isinstance(value, int | float):
            what = "A string" if isinstance(value, str | bytes) else repr(value)
            raise at.error(f"{what} is not part of the rules language, whose values are numbers.")
        if abs(value) > semantics.LARGEST_INTEGER if isinstance(value, int) else math.isinf(value):
            raise at.error("This number is too large: integers and floats have 64 bits.")
        return number(at, value)

    def named(self, name: str, at: Location) -> ArrayView | None:
        """Return what a name stands for. A number is a view of one cell."""
        found = self.local.get(name) or self.symbols.variables.get(name) or self.symbols.implicit.get(name)
        if isinstance(found, tree.Variable) and found.role is Role.LOCAL:
            found = self.local_arrays.get(name, found)
        if isinstance(found, ArrayView):
            return dataclasses.replace(found, at=at)
        return None if found is None else ArrayView(at, found)

    def _name(self, name: str, at: Location) -> Expression | ArrayView:
        view = self.named(name, at)
        if view is None:
            if name == "pi":
                return number(at, math.pi)
            if name in self.symbols.definitions:
                raise at.error(f"{name} is a function. Call it: {name}(…).")
            known = [*self.local, *self.symbols.variables, *self.symbols.implicit, "True", "False"]
            raise at.error(f"There is no name {quote(name)}. {suggest(name, known)}")
        if view.variable.role is Role.OUTPUT:
            self.note_write(at, f"This uses {name}")
        return view if view.rank else view.value()

    def _subscript(self, node: ast.Subscript, at: Location) -> Expression | ArrayView:
        view = self.subscripted(node, at)
        return view if view.rank else view.value()

    def subscripted(self, node: ast.Subscript, at: Location) -> ArrayView:
        array = self.value(node.value)
        if not isinstance(array, ArrayView):
            raise ShapeMismatch(at, "One index too many: what stands before the last brackets is already a number.")
        if isinstance(node.slice, ast.Tuple):
            raise at.error("Give each index its own brackets: a[r][c].")
        array = dataclasses.replace(array, at=at)
        if isinstance(node.slice, ast.Slice):
            return self._slice(array, node.slice, at)
        return array.item(self.integer(node.slice, "An index"))

    def _slice(self, array: ArrayView, node: ast.Slice, at: Location) -> ArrayView:
        if node.step:
            raise at.error("A slice cannot have a step. Use reversed(…), or loop over a range with a step.")
        start = self.integer(node.lower, "A bound of a slice") if node.lower else number(at, 0)
        stop = self.integer(node.upper, "A bound of a slice") if node.upper else None
        return array.sliced(start, stop, algebra.constant_difference(stop or array.length, start))

    def _list(self, items: list[ast.expr], at: Location) -> ArrayView:
        """A list of constants is a constant array without a name."""
        rows: list[NDArray[Any]] = []
        for item in map(self.value, items):
            row = np.array(item.value) if isinstance(item, Number) else None
            row = item.known_values() if isinstance(item, ArrayView) else row
            if row is None:
                raise item.at.error("A list written out here may hold only constants. Give it a name first.")
            if row.ndim == MOST_DIMENSIONS or (rows and row.shape != rows[0].shape):
                raise item.at.error(f"An array is rectangular, and has at most {MOST_DIMENSIONS} dimensions.")
            self.symbols.nodes_left -= row.size
            self.descend(at, 0)
            rows.append(row)
        values = np.array(rows, dtype=None if rows else np.int64)
        if values.tolist() != [row.tolist() for row in rows]:
            raise at.error(
                "An integer here would be rounded: a list with a decimal in it holds floats, exact up to 2**53."
            )
        return ArrayView(at, tree.constant("the list", values))

    def _chain(self, node: ast.BinOp, at: Location) -> Expression:
        steps: list[ast.BinOp] = []
        first: ast.expr = node
        while isinstance(first, ast.BinOp):
            steps.append(first)
            first = first.left
        return self.arithmetic(at, self.number(first), [(step.op, step.right) for step in reversed(steps)])

    def arithmetic(self, at: Location, first: Expression, steps: list[tuple[ast.operator, ast.expr]]) -> Expression:
        operands, operators, kind = [first], list[str](), first.kind
        for operator, node in steps:
            symbol, operand = self._symbol(operator, at), self.number(node)
            if symbol == "**" and isinstance(operand, Number) and operand.value < 0:
                operand = number(operand.at, float(operand.value))  # As in Python, 2 ** -1 is a float.
            if symbol == "/" or operand.kind is Kind.REAL:
                kind = Kind.REAL
            if symbol in semantics.BITWISE and kind is Kind.REAL:
                raise at.error(f"The operator {symbol} takes integers, not floats.")
            if not operators and isinstance(operands[0], Number) and isinstance(operand, Number):
                with contextlib.suppress(Undefined):
                    operands[0] = number(at, self.symbols.arithmetic.operate(symbol, operands[0].value, operand.value))
                    continue
            operands.append(operand)
            operators.append(symbol)
        return tree.Arithmetic(at, kind, tuple(operands), tuple(operators)) if operators else operands[0]

    def _unary(self, node: ast.UnaryOp, at: Location) -> Expression:
        if isinstance(node.op, ast.Invert):
            raise syntax.not_in_the_language(node.op, at)
        operand = self.number(node.operand)
        if isinstance(node.op, ast.UAdd):
            return operand
        if isinstance(node.op, ast.Not):
            return self.applied(at, Kind.INTEGER, "not", operand)
        return self.applied(at, operand.kind, "-", operand)

    def _compare(self, node: ast.Compare, at: Location) -> Expression:
        left = self.value(node.left)
        if isinstance(left, ArrayView) and len(node.ops) == 1 and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            same = self.arrays_equal(left, self.array(node.comparators[0], "an array to compare with"))
            return same if isinstance(node.ops[0], ast.Eq) else self.applied(at, Kind.INTEGER, "not", same)
        first = _as_number(left)
        if any(isinstance(operator, ast.In | ast.NotIn) for operator in node.ops):
            if len(node.ops) > 1:
                raise at.error("`in` cannot be chained with other comparisons. Join them with `and`.")
            found = self.membership(first, node.comparators[0])
            return found if isinstance(node.ops[0], ast.In) else self.applied(at, Kind.INTEGER, "not", found)
        operators = tuple(self._symbol(operator, at) for operator in node.ops)
        return tree.Compare(at, Kind.INTEGER, (first, *map(self.number, node.comparators)), operators)

    def _symbol(self, operator: ast.AST, at: Location) -> str:
        if type(operator) not in SYMBOLS:
            raise syntax.not_in_the_language(operator, at)
        return SYMBOLS[type(operator)]

    def applied(self, at: Location, kind: Kind, function: str, *arguments: Expression) -> Expression:
        values = [argument.value for argument in arguments if isinstance(argument, Number)]
        if len(values) == len(arguments):
            with contextlib.suppress(Undefined):
                value = self.symbols.arithmetic.apply(function, *values)
                return number(at, semantics.as_real(value) if kind is Kind.REAL else value)
        return tree.Apply(at, kind, function, arguments)


def _as_number(checked: Expression | ArrayView) -> Expression:
    if isinstance(checked, ArrayView):
        needed = len(checked.variable.shape)
        indexes = f"{needed} index{'es' if needed > 1 else ''}"
        detail = f"Expected a number, but {checked.variable.name} is an array that takes {indexes}."
        raise ShapeMismatch(checked.at, detail)
    return checked
