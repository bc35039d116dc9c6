"""Checks what loops and generators run over, and the names that they bind."""

import ast
import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from engine.rules import semantics, tree
from engine.rules.checker.operators import OperatorChecker
from engine.rules.checker.views import ArrayView, ShapeMismatch, extreme, number, operation, pin, read, temporary
from engine.rules.tree import Expression, Kind, Location, Number

ORTHOGONAL_STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0))
MOST_STEPS = 24

# What each iteration of a loop yields: a number, a part of an array, or several of these.
Item = Expression | ArrayView | tuple["Item", ...]
# Where statements can be emitted: makes an array of an expression that is a new list, and returns None for any other.
ArrayBuilder = Callable[[ast.expr], ArrayView | None]


@dataclass(frozen=True)
class Indexable:
    """Something to loop over whose items can be had in any order, once `lets` have been evaluated."""

    lets: list[tree.Let]
    length: Expression
    item: Callable[[Expression], Item]
    longest: int | None = None

    def loop(self, at: Location) -> tuple[list[tree.Clause], Item]:
        counting = over(at, self.length, self.longest)
        return [*self.lets, counting], self.item(read(at, counting.variable))


class LoopChecker(OperatorChecker):
    def loop(self, node: ast.expr, build: ArrayBuilder | None = None) -> tuple[list[tree.Clause], Item]:
        """Check what follows `in`: return the clauses that run through it, and what each iteration gives."""
        at = self.source.at(node)
        if isinstance(node, ast.Call) and self.calls(node, "range"):
            counter = temporary(Kind.INTEGER)
            return [tree.Range(at, counter, *self.range_bounds(node))], read(at, counter)
        if isinstance(node, ast.Call) and self.calls(node, "group"):
            group = self._group(node, at)
            return [group], (read(at, group.row), read(at, group.column))
        return self._indexable(node, build).loop(at)

    @contextlib.contextmanager
    def comprehension(self, node: ast.GeneratorExp | ast.ListComp) -> Iterator[tuple[tree.Clause, ...]]:
        """Yield the clauses, with their names in scope for the element to be checked."""
        outer, clauses = self.local, list[tree.Clause]()
        self.local = dict(outer)
        for part in node.generators:
            if part.is_async:
                raise self.source.at(part.target).error("`async` is not part of the rules language.")
            loop, item = self.loop(part.iter)
            clauses += loop
            names = self.symbols.loop_names[loop[-1]] = []
            for name, value in self.unpack(part.target, item):
                if isinstance(value, ArrayView):
                    self.local[name.id] = value
                elif isinstance(value, tree.Read) and value.variable.role is tree.Role.BOUND:
                    self.local[name.id] = value.variable
                else:
                    self.local[name.id] = variable = temporary(value.kind, name.id)
                    clauses.append(tree.Let(value.at, variable, value))
                names.append((name.id, bound if isinstance(bound := self.local[name.id], tree.Variable) else None))
            clauses += [tree.Filter(self.source.at(test), self.number(test)) for test in part.ifs]
        self.descend(self.source.at(node), len(clauses))
        yield tuple(clauses)
        self.depth -= len(clauses)
        self.local = outer

    def range_bounds(self, node: ast.Call) -> tuple[Expression, Expression, Expression]:
        at = self.source.at(node)
        given = self.arguments(node, "start", "stop", "step", optional=2)
        bounds = [self.integer(bound, "Each bound of a range") for bound in given]
        if len(bounds) == 1:
            return number(at, 0), bounds[0], number(at, 1)
        return bounds[0], bounds[1], bounds[2] if len(bounds) == 3 else number(at, 1)

    def _indexable(self, node: ast.expr, build: ArrayBuilder | None) -> Indexable:
        at = self.source.at(node)
        if isinstance(node, ast.Call):
            with self.nested(at):
                if self.calls(node, "range"):
                    return self._range(node, at)
                if self.calls(node, "list"):
                    return self._indexable(self.arguments(node, "array")[0], build)
                if self.calls(node, "reversed"):
                    inner = self._indexable(self.arguments(node, "array")[0], build)
                    last = operation(inner.length, "-", number(at, 1))
                    return replace(inner, item=lambda index: inner.item(operation(last, "-", index)))
                if self.calls(node, "enumerate"):
                    return self._enumerate(node, at, build)
                if self.calls(node, "zip"):
                    return self._zip(node, at, build)
        return items_of((build and build(node)) or self.array(node, "a range or an array"))

    def _range(self, node: ast.Call, at: Location) -> Indexable:
        lets: list[tree.Let] = []
        start, stop, step = (pin(bound, lets) for bound in self.range_bounds(node))
        if isinstance(step, Number) and step.value == 0:
            raise at.error(semantics.ZERO_STEP)
        steps = operation(number(at, 0), "-", operation(operation(start, "-", stop), "//", step))  # Rounds up.
        length = pin(extreme("max", steps, number(at, 0)), lets)
        return Indexable(lets, length, lambda index: operation(start, "+", operation(index, "*", step)))

    def _enumerate(self, node: ast.Call, at: Location, build: ArrayBuilder | None) -> Indexable:
        if [word.arg for word in node.keywords] == ["start"]:
            node = ast.copy_location(ast.Call(node.func, [*node.args, node.keywords[0].value], []), node)
        array, *start = self.arguments(node, "array", "start", optional=1)
        inner = self._indexable(array, build)
        first = pin(self.integer(start[0], "The start"), inner.lets) if start else number(at, 0)
        return replace(inner, item=lambda index: (operation(index, "+", first), inner.item(index)))

    def _zip(self, node: ast.Call, at: Location, build: ArrayBuilder | None) -> Indexable:
        parts = [self._indexable(part, build) for part in self.arguments(node, *["array"] * max(2, len(node.args)))]
        lets = [let for part in parts for let in part.lets]
        length = pin(extreme("min", *(part.length for part in parts)), lets)
        longest = min((part.longest for part in parts if part.longest is not None), default=None)
        return Indexable(lets, length, lambda index: tuple(part.item(index) for part in parts), longest)

    def board_cell(self, board: ast.expr, row: ast.expr, column: ast.expr) -> tree.Read:
        view = self.array(board, "a two-dimensional array", 2)
        if view.variable.kind is Kind.REAL:
            raise view.at.error("A board holds integers, not floats.")
        if view.window or view.variable.lengths:
            raise view.at.error("A board is a whole rectangular array, not a slice or a part of a ragged one.")
        return view.cell(self.integer(row, "A row"), self.integer(column, "A column"))

    def _group(self, node: ast.Call, at: Location) -> tree.GroupLoop:
        given = self.arguments(node, "board", "row", "column", "steps", optional=1)
        cell = self.board_cell(*given[:3])
        rows, columns = cell.variable.shape[-2:]
        self.symbols.group_cells_left -= rows * columns
        if self.symbols.group_cells_left < 0:
            raise at.error("group is written too often, or on too large a board. Put it in one function.")
        steps: Iterable[tuple[int, int]] = ORTHOGONAL_STEPS
        if len(given) == 4:
            what = f"a constant list of up to {MOST_STEPS} steps, each [rows, columns]"
            table = self.constant_table(given[3], 2, what)
            if table.shape[1] != 2 or len(table) > MOST_STEPS:
                raise self.source.at(given[3]).error(f"Expected {what}.")
            steps = [(down, right) for down, right in table.tolist() if abs(down) < rows and abs(right) < columns]
        return tree.GroupLoop(at, temporary(Kind.INTEGER), temporary(Kind.INTEGER), cell, tuple(steps))

    def unpack(self, target: ast.expr, item: Item) -> list[tuple[ast.Name, Expression | ArrayView]]:
        """Pair the names after `for` with what they stand for in each iteration."""
        at = self.source.at(target)
        if isinstance(target, ast.Tuple | ast.List):
            pairs = zip(target.elts, spread(item, len(target.elts), at), strict=True)
            return [pair for part, value in pairs for pair in self.unpack(part, value)]
        if not isinstance(target, ast.Name):
            raise at.error("A loop takes a name, or several with commas between.")
        if isinstance(item, tuple):
            raise at.error(f"Each iteration gives {len(item)} values. Name them all, with commas between.")
        return [(target, item)]


def items_of(view: ArrayView) -> Indexable:
    lets, view = view.pinned()

    def item(index: Expression) -> Item:
        part = view.item(index, in_bounds=True)
        return part if part.rank else part.cell()

    return Indexable(lets, pin(view.length, lets), item, view.variable.shape[len(view.indexes)])


def cells_of(view: ArrayView) -> tuple[list[tree.Clause], Expression]:
    """Return the loops over every cell of an array, row after row, and the cell."""
    clauses: list[tree.Clause] = []
    item: Item = view
    while isinstance(item, ArrayView):
        loop, item = items_of(item).loop(view.at)
        clauses += loop
    assert isinstance(item, Expression)
    return clauses, item


def spread(item: Item, count: int, at: Location) -> list[Item]:
    """Return the `count` items of a row. A view must have been pinned."""
    if isinstance(item, tree.Read) and item.variable.size == 0:
        return [number(at, 0)] * count  # An empty list has no rows to disagree.
    if isinstance(item, tuple):
        if len(item) == count:
            return list(item)
        found = f"{len(item)}"
    elif isinstance(item, ArrayView):
        if isinstance(item.length, Number) and item.length.value == count:
            parts = [item.item(number(at, index), in_bounds=True) for index in range(count)]
            return [part if part.rank else part.cell() for part in parts]
        found = item.describe()
    else:
        found = "one number"
    raise ShapeMismatch(at, f"Expected {count} number{'s' * (count != 1)} to unpack, not {found}.")


def over(at: Location, length: Expression, longest: int | None = None) -> tree.Range:
    return tree.Range(at, temporary(Kind.INTEGER), number(at, 0), length, number(at, 1), longest)
