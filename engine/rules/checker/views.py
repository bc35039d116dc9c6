"""Parts of arrays: rows, slices and the rows of ragged constants. A view names cells, and copies none."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid
from engine.rules import semantics, tree
from engine.rules.tree import Expression, Kind, Location, Number, Role


class ShapeMismatch(Invalid):
    """A number stands where an array is needed, or the reverse. Inside a def, that may depend on its arguments."""

    def __init__(self, at: Location, detail: str) -> None:
        super().__init__(at.describe(detail), *at.place)


@dataclass(frozen=True)
class Window:
    """A slice, whose bounds have been checked. Each is a number or a temporary."""

    start: Expression
    length: Expression


@dataclass(frozen=True)
class ArrayView:
    """The part of a variable that some leading indexes pick. `lets` must be evaluated before anything else in it."""

    at: Location
    variable: tree.Variable
    indexes: tuple[Expression, ...] = ()
    lets: tuple[tree.Let, ...] = ()
    window: Window | None = None  # On the first dimension that is left.

    @property
    def rank(self) -> int:
        return len(self.variable.shape) - len(self.indexes)

    @property
    def shape(self) -> tuple[int, ...] | None:
        """None if a length is known only at run time."""
        if not self.rank:
            return ()
        depth, length = len(self.indexes) + 1, self.length
        if not isinstance(length, Number) or any(self.variable.lengths[depth:]):
            return None
        return int(length.value), *self.variable.shape[depth:]

    @property
    def length(self) -> Expression:
        """It may evaluate the indexes, so pin them first."""
        if self.window:
            return self.window.length
        if lengths := self._row_lengths:
            return ArrayView(self.at, lengths, self.indexes).value()
        return number(self.at, self.variable.shape[len(self.indexes)])

    @property
    def _row_lengths(self) -> tree.Variable | None:
        return self.variable.lengths[len(self.indexes)] if self.variable.lengths else None

    def describe(self) -> str:
        return describe_shape(self.shape)

    def item(self, index: Expression, *, in_bounds: bool = False) -> ArrayView:
        """A `Read` checks an index against the whole dimension, which is not enough for a slice or a ragged row."""
        view = self
        if not in_bounds and (self.window or self._row_lengths):
            view = self.with_pinned_indexes()
            what = "slice" if self.window else "row"
            index = checked(index, view.length, f"Index {{}} is outside this {what} of {self.variable.name}.")
        if view.window:
            index = operation(view.window.start, "+", index)
        return ArrayView(self.at, self.variable, (*view.indexes, index), view.lets)

    def sliced(self, start: Expression, stop: Expression | None, length: int | None) -> ArrayView:
        """Return `view[start:stop]`. `length` is `stop - start`, if that is constant."""
        lets, view = self.pinned()
        at, outside = self.at, f"is outside {self.variable.name}. Unlike Python's, a slice is not clipped."
        if length is not None and length >= 0:
            limit = operation(view.length, "-", number(at, length - 1))
            start = pin(checked(start, limit, f"A slice of {length} from index {{}} {outside}"), lets)
            size: Expression = number(at, length)
        else:
            limit, detail = operation(view.length, "+", number(at, 1)), f"A slice with the bound {{}} {outside}"
            start = pin(checked(start, limit, detail), lets)
            stop = view.length if stop is None else pin(checked(stop, limit, detail), lets)
            size = pin(extreme("max", operation(stop, "-", start), number(at, 0)), lets)
        if view.window:
            start = pin(operation(view.window.start, "+", start), lets)
        return replace(view, lets=tuple(lets), window=Window(start, size))

    def cell(self, *indexes: Expression) -> tree.Read:
        """For a view with no `lets` and no `window`."""
        return tree.Read(self.at, self.variable.kind, self.variable, self.indexes + indexes)

    def value(self) -> Expression:
        """Read a view of one cell."""
        values = self.known_values()
        return with_lets(self.lets, self.cell()) if values is None else number(self.at, values.item())

    def pinned(self) -> tuple[list[tree.Let], ArrayView]:
        """Split into what is evaluated once, and a view that can then be used any number of times."""
        lets = list(self.lets)
        indexes = tuple(pin(index, lets) for index in self.indexes)
        return lets, replace(self, indexes=indexes, lets=())

    def with_pinned_indexes(self) -> ArrayView:
        lets, view = self.pinned()
        return replace(view, lets=tuple(lets))

    def statically_in_bounds(self) -> bool:
        pairs = zip(self.indexes, self.variable.shape, strict=False)
        return not self.lets and all(isinstance(index, Number) and 0 <= index.value < side for index, side in pairs)

    def known_values(self) -> NDArray[Any] | None:
        """Return the cells, if this is a rectangular part of a constant that constant indexes pick."""
        if self.variable.values is None or not self.statically_in_bounds() or (shape := self.shape) is None:
            return None
        values = np.asarray(self.variable.values[tuple(int(i.value) for i in self.indexes if isinstance(i, Number))])
        start = self.window.start if self.window else number(self.at, 0)
        if not isinstance(start, Number):
            return None
        return values[int(start.value) :][: shape[0]] if shape else values


def describe_shape(shape: Sequence[int] | None) -> str:
    if shape is None:
        return "an array whose length varies"
    return f"an array with shape {list(shape)}" if shape else "one number"


def temporary(kind: Kind, name: str = "") -> tree.Variable:
    return tree.Variable(name, kind, Role.BOUND)


def read(at: Location, variable: tree.Variable) -> tree.Read:
    return tree.Read(at, variable.kind, variable)


def number(at: Location, value: int | float) -> Number:
    if isinstance(value, float):
        return Number(at, Kind.REAL, value)
    return Number(at, Kind.INTEGER, int(value))


def pin(value: Expression, lets: list[tree.Let]) -> Expression:
    """Return an expression that is cheap and always gives the value that this one has now."""
    if isinstance(value, Number) or (
        isinstance(value, tree.Read) and value.variable.role in (Role.BOUND, Role.PARAMETER)
    ):
        return value
    lets.append(tree.Let(value.at, temporary(value.kind), value))
    return read(value.at, lets[-1].variable)


def with_lets(lets: Sequence[tree.Let], value: Expression) -> Expression:
    return tree.Reduce(value.at, value.kind, "sum", tuple(lets), value) if lets else value


def checked(value: Expression, limit: Expression, detail: str) -> Expression:
    if isinstance(value, Number) and isinstance(limit, Number) and 0 <= value.value < limit.value:
        return value
    return tree.Checked(value.at, Kind.INTEGER, value, limit, detail)


def operation(left: Expression, symbol: str, right: Expression) -> Expression:
    """Index arithmetic, folded where it can be."""
    if isinstance(right, Number):
        if right.value == (symbol in ("*", "//")) and symbol != "%":
            return left
        if isinstance(left, Number):
            with contextlib.suppress(semantics.Undefined):
                return number(left.at, semantics.operate(symbol, left.value, right.value))
    if symbol == "+" and isinstance(left, Number) and left.value == 0:
        return right
    return tree.Arithmetic(left.at, Kind.INTEGER, (left, right), (symbol,))


def extreme(function: str, *operands: Expression) -> Expression:
    """`min` or `max` of integers, folded where it can be."""
    values = [operand.value for operand in operands if isinstance(operand, Number)]
    if len(values) == len(operands):
        return number(operands[0].at, semantics.FUNCTIONS[function](values))
    return tree.Apply(operands[0].at, Kind.INTEGER, function, operands) if len(operands) > 1 else operands[0]
