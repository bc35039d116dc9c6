"""Checks statements, blocks and the caller's own functions."""

import ast
import contextlib
from collections.abc import Hashable, Sequence
from dataclasses import replace

from engine.rules import syntax, tree
from engine.rules.checker import lists
from engine.rules.checker.assignments import AssignmentChecker, assignment, run_time_parts
from engine.rules.checker.lists import Built, ListValue
from engine.rules.checker.views import ArrayView, ShapeMismatch, Window, number, pin, read, temporary, with_lets
from engine.rules.tree import Block, Expression, Kind, Location, Number, Role

MOST_ARGUMENTS = 32
MOST_RESULTS = 16  # More than this are returned as one array.

Argument = Expression | ArrayView


class StatementChecker(AssignmentChecker):
    in_function = False
    loops = 0

    # Blocks and functions

    def whole_block(self, statements: list[ast.stmt], arguments: Sequence[str] = ()) -> Block:
        """A local that is ever given a float is a float throughout, so check again until no more turn up."""
        outer = self.local
        names = [*arguments, *sorted(assigned_names(statements) - outer.keys() - self.symbols.variables.keys())]
        while True:
            known = len(self.real_locals)
            self.reset_locals()
            self.number_locals |= set(arguments)
            self.returned: list[Expression] = []
            self.results: tuple[tree.Variable, ...] = ()
            self.local = outer | {name: tree.Variable(name, self.kind_of_local(name), Role.LOCAL) for name in names}
            block = self._block(statements)
            if len(self.real_locals) == known:
                return block
            self.symbols.local_cells_left += sum(array.size for array in self.own_arrays)

    def define(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            at = self.source.at(node)
            if not isinstance(node, ast.FunctionDef):
                raise at.error("`functions` holds nothing but defs.")
            if node.name in self.symbols.definitions:
                raise at.error(f"{node.name} is defined twice.")
            signature, names = node.args, [argument.arg for argument in node.args.args]
            extras = [signature.vararg, signature.kwarg, node.returns, *(each.annotation for each in signature.args)]
            if (
                any(extras)
                or signature.posonlyargs
                or signature.kwonlyargs
                or signature.defaults
                or node.decorator_list
            ):
                raise at.error("A def takes plain names, without defaults, annotations, * or decorators.")
            if len(set(names)) < len(names) or len(names) > MOST_ARGUMENTS:
                raise at.error(f"A def takes up to {MOST_ARGUMENTS} arguments, each with a name of its own.")
            self.symbols.definitions[node.name] = node, self.source
        for name, (node, _) in self.symbols.definitions.items():
            at = self.source.at(node)
            # One that takes arrays is checked when it is called, and their shapes are known.
            with contextlib.suppress(*[ShapeMismatch] if node.args.args else []):
                self._function(name, [number(at, 0)] * len(node.args.args), at)

    def _function(self, name: str, arguments: Sequence[Argument], at: Location) -> tree.Function:
        """Return the def, specialised for the kinds of these numbers and for these very arrays."""
        if name in self.symbols.being_checked:
            cycle = " calls ".join([*self.symbols.being_checked[self.symbols.being_checked.index(name) :], name])
            raise at.error(f"Functions cannot be recursive, and {cycle}. Use a loop.")
        key = name, tuple(map(_signature, arguments))
        if key not in self.symbols.functions:
            node, source = self.symbols.definitions[name]
            checker = StatementChecker(self.symbols, source, may_write_state=True)
            self.symbols.being_checked.append(name)
            try:
                self.symbols.functions[key] = checker._definition(node, arguments, self.depth)
            finally:
                self.symbols.being_checked.pop()
        return self.symbols.functions[key]

    def _definition(self, node: ast.FunctionDef, arguments: Sequence[Argument], depth: int) -> tree.Function:
        given = dict(zip([argument.arg for argument in node.args.args], arguments, strict=True))
        views = {name: _as_parameter(value) for name, value in given.items() if isinstance(value, ArrayView)}
        numbers = {name: value for name, value in given.items() if isinstance(value, Expression)}
        self.real_locals = {name for name, value in numbers.items() if value.kind is Kind.REAL}
        self.in_function = True
        self.depth = self.deepest = depth
        self.local = dict(views)
        body = self.whole_block(node.body, list(numbers))

        parameters: list[tree.Variable] = []
        for name in given:
            if isinstance(found := self.local[name], tree.Variable):
                parameters.append(found)
            else:
                parameters += [part.variable for part in run_time_parts(found) if isinstance(part, tree.Read)]
        borrowed = dict.fromkeys(view.variable for view in views.values() if view.variable.role is Role.LOCAL)
        kind = tree.common_kind(*self.returned) if self.returned or self.results else None
        at, nesting = self.source.at(node), self.deepest - depth
        return tree.Function(
            at, node.name, tuple(parameters), body, kind, self.writes_state, nesting, tuple(borrowed), self.results
        )

    def call_defined(self, name: str, node: ast.Call) -> Expression:
        lets, call = self._call(name, node)
        if call.function.results:
            raise ShapeMismatch(call.at, f"{name} returns more than one number. Name them first: `… = {name}(…)`.")
        return _value_of(lets, call)

    def call_for_results(self, node: ast.expr) -> Built | None:
        match node:
            case ast.Call(ast.Name(name)) if name in self.symbols.definitions:
                with self.nested(at := self.source.at(node)):
                    lets, call = self._call(name, node)
                if not call.function.results:
                    return _value_of(lets, call)
                self.keep(with_lets(lets, call))
                values = [ArrayView(at, each) if each.shape else read(at, each) for each in call.function.results]
                return lists.display(at, *values) if len(values) > 1 else values[0]
        return None

    def _call(self, name: str, node: ast.Call) -> tuple[list[tree.Let], tree.Call]:
        at = self.source.at(node)
        given = self.arguments(node, *(argument.arg for argument in self.symbols.definitions[name][0].args.args))
        arguments = list(map(self.value, given))
        function = self._function(name, arguments, at)
        self.descend(at, function.depth)
        self.depth -= function.depth
        if function.writes_state:
            self.note_write(at, f"{name} changes state")
        lets, numbers = _lowered(arguments)
        return lets, tree.Call(at, function.kind or Kind.INTEGER, function, numbers)

    def _return(self, node: ast.Return, at: Location) -> None:
        if not self.in_function:
            raise at.error("`return` belongs inside a def.")
        value = None if node.value is None else self.right_side(node.value)
        if isinstance(value, Expression):
            self.returned.append(value)
        elif value is not None:
            self._store_results(value, at)
            value = number(at, 0)
        if self.returned and self.results:
            raise ShapeMismatch(at, "A def returns the same number of values wherever it returns.")
        self.emitted.append(tree.Return(at, value))

    def _store_results(self, value: ArrayView | ListValue, at: Location) -> None:
        if not self.results:
            items = value.written_items if isinstance(value, ListValue) else None
            parts = items if items and 1 < len(items) <= MOST_RESULTS else [value]
            self.results = tuple(
                self.new_array(f"result {order}", lists.shape_of(part), at, Role.RESULT)
                for order, part in enumerate(parts, start=1)
            )
        parts = self.parts(value, len(self.results), at) if len(self.results) > 1 else [value]
        for result, part in zip(self.results, parts, strict=True):
            self.store(ArrayView(at, result), part)

    # Statements

    def _block(self, statements: list[ast.stmt], opening: Sequence[tuple[ast.Name, Expression]] = ()) -> Block:
        outer, self.emitted = self.emitted, []
        for name, value in opening:
            self.assign_to(name, value)
        for node in statements:
            with self.nested(at := self.source.at(node)):
                self._statement(node, at)
        block, self.emitted = self.emitted, outer
        return tuple(block)

    def _statement(self, node: ast.stmt, at: Location) -> None:
        emit = self.emitted.append
        match node:
            case ast.Assign():
                self.assign(node)
            case ast.AugAssign():
                self.update(node, at)
            case ast.If():
                emit(self._if(node, at))
            case ast.While(orelse=[]):
                emit(tree.While(at, self.number(node.test), self._loop_body(node.body)))
            case ast.For(orelse=[]):
                emit(self._for(node, at))
            case ast.While() | ast.For():
                raise at.error("A loop cannot have an `else`.")
            case ast.Break() | ast.Continue():
                if not self.loops:
                    raise at.error("`break` and `continue` belong inside a loop.")
                emit(tree.Break(at) if isinstance(node, ast.Break) else tree.Continue(at))
            case ast.Return():
                self._return(node, at)
            case ast.Expr(ast.Call(ast.Name(name)) as call) if name in self.symbols.definitions:
                lets, checked = self._call(name, call)
                self.emitted += [*map(assignment, lets), tree.Perform(at, checked)]
            case ast.Expr(ast.Call(ast.Name(name)) as call) if name in self.symbols.macros:
                self.emitted += self.symbols.macros[name](self, call)
            case ast.Expr():
                self.value(node.value)
                raise at.error("This works out a value and drops it. To assign, write a single =.")
            case ast.Global():
                if unknown := [name for name in node.names if name not in self.symbols.variables]:
                    raise at.error(f"{unknown[0]} is not state, so it cannot be global.")
            case ast.Pass():
                pass
            case _:
                raise syntax.not_in_the_language(node, at)

    def _if(self, node: ast.If, at: Location) -> tree.If:
        branches = []
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
            branches.append((self.number(branch.test), self._block(branch.body)))
            rest = branch.orelse
        return tree.If(at, tuple(branches), self._block(rest))

    def _for(self, node: ast.For, at: Location) -> tree.For:
        clauses, item = self.loop(node.iter, self._built_for_loop)
        outer = self.local
        opening = []
        for name, value in self.unpack(node.target, item):
            if not isinstance(value, ArrayView):
                opening.append((name, value))
            elif name.id in self.symbols.variables:
                raise self.source.at(name).error(f"The name {name.id} is taken, so it cannot stand for a row.")
            else:
                self.local = self.local | {name.id: value}
        body = self._loop_body(node.body, opening)
        self.local = outer
        return tree.For(at, tuple(clauses), body)

    def _built_for_loop(self, node: ast.expr) -> ArrayView | None:
        """Unlike a generator, a statement can build a list before it loops over it."""
        match node:
            case ast.Tuple() | ast.List():
                must_build = not _is_constant(self.built(node))
            case ast.Call(ast.Name(name)):
                must_build = name in self.symbols.definitions
            case _:
                must_build = isinstance(node, ast.ListComp | ast.BinOp)
        return self.materialised(node) if must_build else None

    def _loop_body(self, statements: list[ast.stmt], opening: Sequence[tuple[ast.Name, Expression]] = ()) -> Block:
        self.loops += 1
        body = self._block(statements, opening)
        self.loops -= 1
        return body


def _is_constant(value: Built) -> bool:
    if isinstance(value, ListValue):
        return (items := value.written_items) is not None and all(map(_is_constant, items))
    return value.known_values() is not None if isinstance(value, ArrayView) else isinstance(value, Number)


def _value_of(lets: list[tree.Let], call: tree.Call) -> Expression:
    if call.function.kind is None:
        raise call.at.error(f"{call.function.name} returns nothing, so its call has no value.")
    return with_lets(lets, call)


def _signature(argument: Argument) -> Hashable:
    if isinstance(argument, Expression):
        return argument.kind
    window = argument.window
    return (
        argument.variable,
        argument.rank,
        window and (window.length.value if isinstance(window.length, Number) else None,),
    )


def _as_parameter(view: ArrayView) -> ArrayView:
    """Return the view as the callee sees it: its indexes arrive as hidden arguments."""

    def hidden() -> Expression:
        return read(view.at, temporary(Kind.INTEGER))

    window = view.window
    if window:
        window = Window(hidden(), window.length if isinstance(window.length, Number) else hidden())
    return replace(view, indexes=tuple(hidden() for _ in view.indexes), lets=(), window=window)


def _lowered(arguments: Sequence[Argument]) -> tuple[list[tree.Let], tuple[Expression, ...]]:
    """Return the numbers that a call passes, and what must be evaluated before them to keep them in order."""
    lets: list[tree.Let] = []
    numbers: list[Expression] = []
    for argument in arguments:
        if isinstance(argument, Expression):
            numbers.append(argument)
            continue
        if argument.lets:
            numbers = [pin(each, lets) for each in numbers]
            lets += argument.lets
        numbers += argument.indexes
        if window := argument.window:
            numbers += [window.start] if isinstance(window.length, Number) else [window.start, window.length]
    return lets, tuple(numbers)


def assigned_names(statements: list[ast.stmt]) -> set[str]:
    """Return the names that statements assign to. A generator's variables are its own."""
    names = set()
    pending: list[ast.AST] = list(statements)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return names
