"""Checks expressions that build a list: displays, comprehensions, `array(…)`, `*` and `+`.

No list exists at run time. One is either evaluated into a constant, or lowered to the stores that fill an array.
"""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.rules import tree
from engine.rules.arrays import MOST_DIMENSIONS
from engine.rules.checker.calls import CallChecker
from engine.rules.checker.loops import Item, items_of, over
from engine.rules.checker.views import ArrayView, ShapeMismatch, describe_shape, number, operation, pin, read
from engine.rules.interpreter import Interpreter
from engine.rules.tree import Expression, Kind, Location, Number

LIST_FUNCTIONS = ("array", "list", "range", "reversed", "enumerate", "zip")


@dataclass(frozen=True)
class Segment:
    """Consecutive items of a list: one for each iteration of the clauses."""

    clauses: tuple[tree.Clause, ...]
    item: Built

    def loops(self) -> Iterator[tuple[tree.Range, range]]:
        for clause in self.clauses:
            match clause:
                case tree.Let():
                    continue
                case tree.Range(start=Number(value=int(a)), stop=Number(value=int(b)), step=Number(value=int(c))) if c:
                    yield clause, range(a, b, c)
                case _:
                    raise ShapeMismatch(
                        clause.at, "An array has a constant length. Make one with array(…), and fill it."
                    )

    @property
    def count(self) -> int:
        return math.prod(_length(values) for _, values in self.loops())

    def position(self, at: Location) -> Expression:
        """Return the number of the present iteration, from 0."""
        position: Expression = number(at, 0)
        for loop, values in self.loops():
            order = operation(operation(read(at, loop.variable), "-", loop.start), "//", loop.step)
            position = operation(operation(position, "*", number(at, _length(values))), "+", order)
        return position


@dataclass(frozen=True)
class ListValue:
    at: Location
    segments: tuple[Segment, ...]

    @property
    def written_items(self) -> list[Built] | None:
        """The items, if each is written out."""
        return None if any(each.clauses for each in self.segments) else [each.item for each in self.segments]


Built = Expression | ArrayView | ListValue


class ListChecker(CallChecker):
    def built(self, node: ast.expr) -> Built:
        """Like `value`, where a new list may stand."""
        if isinstance(node, ast.Name | ast.Subscript) or not self._is_list(node):
            return self.value(node)
        with self.nested(at := self.source.at(node)):
            match node:
                case ast.List() | ast.Tuple():
                    return display(at, *map(self.built, node.elts))
                case ast.ListComp():
                    with self.comprehension(node) as clauses:
                        item = self.built(node.elt)
                    return ListValue(at, (Segment(clauses, item),))
                case ast.BinOp(op=ast.Add()):
                    return ListValue(at, self._segments(node.left) + self._segments(node.right))
                case ast.BinOp():
                    items, times = (node.left, node.right) if self._is_list(node.left) else (node.right, node.left)
                    return self._repeated(self._segments(items), self.integer(times, "A count"), at)
                case ast.Call() if self.calls(node, "array"):
                    return self._zeros(node, at)
            loop, each = self.loop(node)
            return ListValue(at, (Segment(tuple(loop), _from_item(each, at)),))

    def _is_list(self, node: ast.expr) -> bool:
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
            if self._is_list(node.right):
                return True
            node = node.left
        indexes = 0
        while isinstance(node, ast.Subscript):
            indexes += not isinstance(node.slice, ast.Slice)
            node = node.value
        match node:
            case ast.Name():
                return (view := self.named(node.id, self.source.at(node))) is not None and view.rank > indexes
            case ast.Call():
                return not indexes and any(self.calls(node, name) for name in LIST_FUNCTIONS)
        return not indexes and isinstance(node, ast.List | ast.Tuple | ast.ListComp)

    def _segments(self, node: ast.expr) -> tuple[Segment, ...]:
        value = self.built(node)
        if isinstance(value, Expression):
            raise ShapeMismatch(value.at, "Expected a list to join to the other, not a number.")
        return as_list(value).segments

    def _repeated(self, segments: tuple[Segment, ...], times: Expression, at: Location) -> ListValue:
        match segments:
            case [Segment(clauses=(), item=Expression() as item)]:
                lets: list[tree.Let] = []
                item = pin(item, lets)
                return ListValue(at, (Segment((*lets, over(at, times)), item),))
        if any(isinstance(node, tree.Call) for node in tree.reachable(*nodes_in(ListValue(at, segments)))):
            raise at.error("A list that is repeated cannot call a function. Give the list a name first.")
        if len(segments) == 1:
            return ListValue(at, (Segment((over(at, times), *segments[0].clauses), segments[0].item),))
        if not isinstance(times, Number):
            raise at.error("A list of several items can be repeated only a constant number of times.")
        self.symbols.nodes_left -= max(0, int(times.value)) * sum(1 for _ in nodes_in(ListValue(at, segments)))
        self.descend(at, 0)
        return ListValue(at, segments * int(times.value) if segments else ())

    def _zeros(self, node: ast.Call, at: Location) -> Built:
        sides = self.arguments(node, *["length"] * min(max(1, len(node.args)), MOST_DIMENSIONS))
        value: Built = number(at, 0)
        for side in reversed([self.integer(side, "A length") for side in sides]):
            value = ListValue(at, (Segment((over(at, side),), value),))
        return value


def display(at: Location, *items: Built) -> ListValue:
    return ListValue(at, tuple(Segment((), item) for item in items))


def as_list(value: ArrayView | ListValue) -> ListValue:
    if isinstance(value, ListValue):
        return value
    clauses, item = items_of(value).loop(value.at)
    return ListValue(value.at, (Segment(tuple(clauses), _from_item(item, value.at)),))


def _from_item(item: Item, at: Location) -> Built:
    return display(at, *(_from_item(part, at) for part in item)) if isinstance(item, tuple) else item


def _length(values: range) -> int:
    return max(0, -((values.start - values.stop) // values.step))  # `len` cannot pass 63 bits.


def shape_of(value: Built) -> tuple[int, ...]:
    if isinstance(value, Expression):
        return ()
    if isinstance(value, ArrayView):
        if value.shape is None:
            raise ShapeMismatch(value.at, "An array has a constant length, and the length of this one varies.")
        return value.shape
    first, *others = [shape_of(segment.item) for segment in value.segments] or [()]
    for other in others:
        if other != first:
            detail = f"An array is rectangular, but here {describe_shape(other)} follows {describe_shape(first)}."
            raise ShapeMismatch(value.at, detail)
    return sum(segment.count for segment in value.segments), *first


def cells_in(value: Built) -> Iterator[Expression]:
    """Yield an expression for each kind of cell."""
    if isinstance(value, Expression):
        yield value
    else:
        for segment in as_list(value).segments:
            yield from cells_in(segment.item)


def kind_of(value: Built) -> Kind:
    return tree.common_kind(*cells_in(value))


def nodes_in(value: Built) -> Iterator[tree.Node]:
    if isinstance(value, Expression):
        yield value
    else:
        for segment in as_list(value).segments:
            yield from segment.clauses
            yield from nodes_in(segment.item)


def evaluate(value: Built, interpreter: Interpreter) -> Any:
    """Return the number, or the nested lists, of a value over constants."""
    if isinstance(value, Expression):
        number = interpreter.value(value)
        return float(number) if isinstance(number, float) else number  # Not a `Rounded`, which no reader takes.
    interpreter.step(value.at)
    if isinstance(value, ArrayView) and (known := value.known_values()) is not None and value.rank == 1:
        interpreter.steps_left -= known.size // 16
        return known.tolist()
    return [
        evaluate(segment.item, interpreter)
        for segment in as_list(value).segments
        for _ in interpreter.iterations(segment.clauses)
    ]
