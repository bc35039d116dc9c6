"""Checks the built-in functions, generators, and what loops run over."""

import ast
from collections.abc import Iterable

from engine.errors import quote, suggest
from engine.rules import semantics, tree
from engine.rules.checker.operators import OperatorChecker, statically_in_bounds
from engine.rules.checker.symbols import ArrayView, number, read, temporary
from engine.rules.tree import Expression, Kind, Location

REDUCTIONS = ("sum", "any", "all", "min", "max")
OF_ONE_NUMBER = ("abs", *semantics.TO_INTEGER, *semantics.TO_REAL)
BUILT_IN = (*REDUCTIONS, *OF_ONE_NUMBER, "len", "inside", "count", "line")
ORTHOGONAL_STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0))
MOST_STEPS = 24

# What each iteration of a loop yields: a number, a part of an array, or a group's row and column.
Item = Expression | ArrayView | tuple[Expression, ...]


class CallChecker(OperatorChecker):
    def call_defined(self, name: str, node: ast.Call) -> Expression:
        raise NotImplementedError

    def calls(self, node: ast.Call, built_in: str) -> bool:
        return isinstance(node.func, ast.Name) and node.func.id == built_in and built_in not in self.symbols.definitions

    def call(self, node: ast.Call) -> Expression:
        at = self.source.at(node)
        if not isinstance(node.func, ast.Name):
            self.value(node.func)
            raise at.error("Only a function can be called, by its name.")
        name = node.func.id
        if name in self.symbols.definitions:
            return self.call_defined(name, node)
        if name in REDUCTIONS or (name == "all_different" and self.symbols.has_all_different):
            return self._reduction(name, node, at)
        if name in OF_ONE_NUMBER:
            argument = self.number(*self.arguments(node, "x"))
            kind = argument.kind if name == "abs" else Kind.REAL if name in semantics.TO_REAL else Kind.INTEGER
            return self.applied(at, kind, name, argument)
        match name:
            case "len":
                return self._length(self.array(self.arguments(node, "array")[0], "an array"))
            case "inside":
                return self._inside(node, at)
            case "count":
                array, value = self.arguments(node, "array", "value")
                return self._count(self.array(array, "an array"), self.number(value), at)
            case "line":
                return tree.Line(at, Kind.INTEGER, self._board_cell(*self.arguments(node, "board", "row", "column")))
            case "range" | "group":
                raise at.error(f"{name}(…) is for looping over, as in `for … in {name}(…)`.")
            case "all_different":
                raise at.error("all_different is only for problems of type constraints.")
        raise at.error(f"There is no function {quote(name)}. {suggest(name, [*self.symbols.definitions, *BUILT_IN])}")

    def arguments(self, node: ast.Call, *names: str, optional: int = 0) -> list[ast.expr]:
        if node.keywords or not len(names) - optional <= len(node.args) <= len(names):
            usage = f"{ast.unparse(node.func)}({', '.join(names)})"
            given = "arguments by name" if node.keywords else f"{len(node.args)} argument{'s' * (len(node.args) != 1)}"
            raise self.source.at(node).error(f"Call it as {usage}, not with {given}.")
        return node.args

    # Arrays and boards

    def _length(self, view: ArrayView) -> Expression:
        length = number(view.at, view.shape[0])
        if statically_in_bounds(view) or 0 in view.shape:
            return length
        first_cell = view.cell(*(number(view.at, 0) for _ in view.shape))
        return tree.Choice(view.at, Kind.INTEGER, first_cell, length, length)  # Read only in case it faults.

    def _inside(self, node: ast.Call, at: Location) -> Expression:
        view = self.array(node.args[0], "an array") if node.args else None
        shape = view.shape if view else (0, 0)
        usage = ["row", "column"] if len(shape) == 2 else ["index"] * len(shape)
        indexes = [self.integer(index, "An index") for index in self.arguments(node, "array", *usage)[1:]]
        tests = tuple(
            tree.Compare(at, Kind.INTEGER, (number(at, 0), index, number(at, length)), ("<=", "<"))
            for index, length in zip(indexes, shape, strict=True)
        )
        return tree.Logic(at, Kind.INTEGER, "and", tests) if len(tests) > 1 else tests[0]

    def _count(self, view: ArrayView, value: Expression, at: Location) -> Expression:
        lets, view = view.pinned()
        sought = tree.Let(at, temporary(value.kind), value)
        loops = [over(at, length) for length in view.shape]
        cell = view.cell(*(read(at, loop.variable) for loop in loops))
        return tree.Reduce(at, Kind.INTEGER, "sum", (*lets, sought, *loops), equal(cell, read(at, sought.variable)))

    def _board_cell(self, board: ast.expr, row: ast.expr, column: ast.expr) -> tree.Read:
        view = self.array(board, "a two-dimensional array", 2)
        if view.variable.kind is Kind.REAL:
            raise view.at.error("A board holds integers, not floats.")
        return view.cell(self.integer(row, "A row"), self.integer(column, "A column"))

    def membership(self, item: Expression, container: ast.expr) -> Expression:
        at = item.at
        if isinstance(container, ast.Tuple | ast.List | ast.Set):
            return tree.Member(at, Kind.INTEGER, item, tuple(map(self.number, container.elts)))
        sought = tree.Let(at, temporary(item.kind), item)
        clauses, element = self._numbers(container)
        return tree.Reduce(at, Kind.INTEGER, "any", (sought, *clauses), equal(element, read(at, sought.variable)))

    # Reductions

    def _reduction(self, name: str, node: ast.Call, at: Location) -> Expression:
        default = None
        if name in ("min", "max") and len(node.args) == 1 and [word.arg for word in node.keywords] == ["default"]:
            default = self.number(node.keywords[0].value)
        elif name in ("min", "max", "all_different") and not node.keywords:
            listed = node.args
            if len(listed) == 1 and isinstance(listed[0], ast.Tuple | ast.List):
                listed = listed[0].elts
            if len(listed) > 1:
                numbers = [self.number(argument) for argument in listed]
                kind = Kind.INTEGER if name == "all_different" else tree.common_kind(*numbers)
                return self.applied(at, kind, name, *numbers)
        if default is None:
            self.arguments(node, "array or generator")
        clauses, element = self._numbers(node.args[0])
        kind = tree.common_kind(element, default or element) if name in ("sum", "min", "max") else Kind.INTEGER
        return tree.Reduce(at, kind, name, tuple(clauses), element, default)

    def _numbers(self, node: ast.expr) -> tuple[list[tree.Clause], Expression]:
        """Check a generator, a range or a one-dimensional array: return its clauses, and what each iteration gives."""
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            return self._generator(node)
        clauses, item = self.loop(node)
        if not isinstance(item, Expression):
            raise self.source.at(node).error("Expected a generator or a one-dimensional array. This has more.")
        return clauses, item

    def _generator(self, node: ast.GeneratorExp | ast.ListComp) -> tuple[list[tree.Clause], Expression]:
        outer, clauses = self.local, list[tree.Clause]()
        self.local = dict(outer)
        for part in node.generators:
            if part.is_async:
                raise self.source.at(part.target).error("`async` is not part of the rules language.")
            loop, item = self.loop(part.iter)
            clauses += loop
            for name, value in self.unpack(part.target, item):
                if isinstance(value, ArrayView):
                    self.local[name.id] = value
                elif isinstance(value, tree.Read) and value.variable.role is tree.Role.BOUND:
                    self.local[name.id] = value.variable
                else:
                    self.local[name.id] = variable = temporary(value.kind, name.id)
                    clauses.append(tree.Let(value.at, variable, value))
            clauses += [tree.Filter(self.source.at(test), self.number(test)) for test in part.ifs]
        self.descend(self.source.at(node), len(clauses))
        element = self.number(node.elt)
        self.depth -= len(clauses)
        self.local = outer
        return clauses, element

    # Loops

    def loop(self, node: ast.expr) -> tuple[list[tree.Clause], Item]:
        """Check what follows `in`: return the clauses that run through it, and what each iteration gives."""
        at = self.source.at(node)
        if isinstance(node, ast.Call) and self.calls(node, "range"):
            counter = temporary(Kind.INTEGER)
            return [tree.Range(at, counter, *self.range_bounds(node))], read(at, counter)
        if isinstance(node, ast.Call) and self.calls(node, "group"):
            group = self._group(node, at)
            return [group], (read(at, group.row), read(at, group.column))
        lets, view = self.array(node, "a range or an array").pinned()
        loop = over(at, view.shape[0])
        part = ArrayView(at, view.variable, (*view.indexes, read(at, loop.variable)))
        return [*lets, loop], part if part.shape else part.cell()

    def range_bounds(self, node: ast.Call) -> tuple[Expression, Expression, Expression]:
        at = self.source.at(node)
        given = self.arguments(node, "start", "stop", "step", optional=2)
        bounds = [self.integer(bound, "Each bound of a range") for bound in given]
        if len(bounds) == 1:
            return number(at, 0), bounds[0], number(at, 1)
        return bounds[0], bounds[1], bounds[2] if len(bounds) == 3 else number(at, 1)

    def _group(self, node: ast.Call, at: Location) -> tree.GroupLoop:
        given = self.arguments(node, "board", "row", "column", "steps", optional=1)
        cell = self._board_cell(*given[:3])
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
        if isinstance(target, ast.Name) and not isinstance(item, tuple):
            return [(target, item)]
        parts = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        names = [part for part in parts if isinstance(part, ast.Name)]
        if len(names) < len(parts):
            raise at.error("A loop takes a name, or several with commas between.")
        return list(zip(names, self.spread(item, len(names), at), strict=True))

    def spread(self, item: Item, count: int, at: Location) -> list[Expression]:
        """Return the `count` numbers of a row."""
        if isinstance(item, tree.Read) and item.variable.size == 0:
            return [number(at, 0)] * count  # An empty list has no rows to disagree.
        if isinstance(item, ArrayView) and item.shape == (count,):
            return [item.cell(number(at, index)) for index in range(count)]
        if isinstance(item, tuple) and len(item) == count:
            return list(item)
        shape = list(item.shape) if isinstance(item, ArrayView) else [len(item)] if isinstance(item, tuple) else None
        found = f"an array with shape {shape}" if shape else "one number"
        raise at.error(f"Expected {count} number{'s' * (count != 1)} to unpack, not {found}.")


def over(at: Location, length: int) -> tree.Range:
    return tree.Range(at, temporary(Kind.INTEGER), number(at, 0), number(at, length), number(at, 1))


def equal(left: Expression, right: Expression) -> tree.Compare:
    return tree.Compare(left.at, Kind.INTEGER, (left, right), ("==",))
