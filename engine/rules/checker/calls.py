"""Checks the built-in functions."""

import ast

from engine.errors import quote, suggest
from engine.rules import semantics, tree
from engine.rules.checker.loops import LoopChecker, cells_of, over
from engine.rules.checker.views import ArrayView, ShapeMismatch, number, pin, read, temporary, with_lets
from engine.rules.tree import Expression, Kind, Location

REDUCTIONS = ("sum", "any", "all", "min", "max")
OF_ONE_NUMBER = ("abs", *semantics.TO_INTEGER, *semantics.TO_REAL)
FOR_LOOPS = ("range", "group", "enumerate", "reversed", "zip")
BUILT_IN = (*REDUCTIONS, *OF_ONE_NUMBER, *FOR_LOOPS, "len", "inside", "count", "line", "array", "list", "divmod")


class CallChecker(LoopChecker):
    def call_defined(self, name: str, node: ast.Call) -> Expression:
        raise NotImplementedError

    def call(self, node: ast.Call) -> Expression:
        at = self.source.at(node)
        if not isinstance(node.func, ast.Name):
            self.value(node.func)
            raise at.error("Only a function can be called, by its name.")
        name = node.func.id
        if name in self.symbols.definitions:
            return self.call_defined(name, node)
        if name in self.symbols.externals:
            return self.symbols.externals[name](self, node)
        if name in REDUCTIONS or (name == "all_different" and self.symbols.has_all_different):
            return self._reduction(name, node, at)
        if name in OF_ONE_NUMBER:
            argument = self.number(*self.arguments(node, "x"))
            kind = argument.kind if name == "abs" else Kind.REAL if name in semantics.TO_REAL else Kind.INTEGER
            return self.applied(at, kind, name, argument)
        if name in FOR_LOOPS:
            raise at.error(f"{name}(…) is for looping over, as in `for … in {name}(…)`.")
        match name:
            case "len":
                return self._length(self.array(self.arguments(node, "array")[0], "an array"))
            case "inside":
                return self._inside(node, at)
            case "count":
                array, value = self.arguments(node, "array", "value")
                return self._count(self.array(array, "an array"), self.number(value), at)
            case "line":
                return tree.Line(at, Kind.INTEGER, self.board_cell(*self.arguments(node, "board", "row", "column")))
            case "array" | "list":
                raise at.error(f"{name}(…) makes an array. Give it a name first: `cells = {name}(…)`.")
            case "divmod":
                raise at.error("divmod gives two numbers. Name them first: `q, r = divmod(a, b)`.")
            case "all_different":
                raise at.error("all_different is only for problems of type constraints.")
        raise at.error(f"There is no function {quote(name)}. {suggest(name, [*self.symbols.definitions, *BUILT_IN])}")

    # Arrays and boards

    def _length(self, view: ArrayView) -> Expression:
        if view.window or view.variable.lengths:
            lets, view = view.pinned()
            return with_lets(lets, view.length)
        if view.statically_in_bounds() or 0 in view.variable.shape[len(view.indexes) :]:
            return view.length
        first_cell = view.cell(*[number(view.at, 0)] * view.rank)
        return tree.Choice(view.at, Kind.INTEGER, first_cell, view.length, view.length)  # Read in case it faults.

    def _inside(self, node: ast.Call, at: Location) -> Expression:
        view = self.array(node.args[0], "an array") if node.args else None
        rank = view.rank if view else 2
        usage = ["row", "column"] if rank == 2 else ["index"] * rank
        indexes = [self.integer(index, "An index") for index in self.arguments(node, "array", *usage)[1:]]
        assert view is not None
        if (shape := view.shape) is None:
            return self._inside_ragged(view, indexes, at)
        tests = tuple(_is_index(index, number(at, length)) for index, length in zip(indexes, shape, strict=True))
        return tree.Logic(at, Kind.INTEGER, "and", tests) if len(tests) > 1 else tests[0]

    def _inside_ragged(self, view: ArrayView, indexes: list[Expression], at: Location) -> Expression:
        lets, view = view.pinned()
        tests = []
        for index in [pin(index, lets) for index in indexes]:
            tests.append(_is_index(index, view.length))
            view = view.item(index, in_bounds=True)
        return with_lets(lets, tree.Logic(at, Kind.INTEGER, "and", tuple(tests)) if len(tests) > 1 else tests[0])

    def _count(self, view: ArrayView, value: Expression, at: Location) -> Expression:
        lets, view = view.pinned()
        sought = tree.Let(at, temporary(value.kind), value)
        loops, cell = cells_of(view)
        return tree.Reduce(at, Kind.INTEGER, "sum", (*lets, sought, *loops), equal(cell, read(at, sought.variable)))

    def membership(self, item: Expression, container: ast.expr) -> Expression:
        at = item.at
        if isinstance(container, ast.Tuple | ast.List | ast.Set):
            return tree.Member(at, Kind.INTEGER, item, tuple(map(self.number, container.elts)))
        sought = tree.Let(at, temporary(item.kind), item)
        clauses, element = self.numbers(container)
        return tree.Reduce(at, Kind.INTEGER, "any", (sought, *clauses), equal(element, read(at, sought.variable)))

    def arrays_equal(self, left: ArrayView, right: ArrayView) -> Expression:
        at, shape = left.at, left.shape
        if shape is None or shape != right.shape:
            detail = f"Only arrays of one constant shape can be compared, not {left.describe()} and {right.describe()}."
            raise ShapeMismatch(at, detail)
        (left_lets, left), (right_lets, right) = left.pinned(), right.pinned()
        loops = [over(at, number(at, side)) for side in shape]
        for loop in loops:
            left, right = (view.item(read(at, loop.variable), in_bounds=True) for view in (left, right))
        return tree.Reduce(at, Kind.INTEGER, "all", (*left_lets, *right_lets, *loops), equal(left.cell(), right.cell()))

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
        clauses, element = self.numbers(node.args[0])
        kind = tree.common_kind(element, default or element) if name in ("sum", "min", "max") else Kind.INTEGER
        return tree.Reduce(at, kind, name, tuple(clauses), element, default)

    def numbers(self, node: ast.expr) -> tuple[list[tree.Clause], Expression]:
        """Check a generator, a range or an array: return its clauses, and the number that each iteration gives."""
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            with self.comprehension(node) as loops:
                element = self.number(node.elt)
            return list(loops), element
        clauses, item = self.loop(node)
        if isinstance(item, tuple):
            raise self.source.at(node).error("This gives several values at a time. Use a generator that names them.")
        inner, cell = cells_of(item) if isinstance(item, ArrayView) else ([], item)
        return clauses + inner, cell


def equal(left: Expression, right: Expression) -> tree.Compare:
    return tree.Compare(left.at, Kind.INTEGER, (left, right), ("==",))


def _is_index(index: Expression, length: Expression) -> tree.Compare:
    return tree.Compare(index.at, Kind.INTEGER, (number(index.at, 0), index, length), ("<=", "<"))
