"""Checks statements, locals and the caller's own functions."""

import ast
from collections.abc import Sequence

from engine.rules import syntax, tree
from engine.rules.checker.calls import CallChecker
from engine.rules.checker.symbols import ArrayView, SymbolTable, read, temporary
from engine.rules.tree import Block, Expression, Kind, Location, Role, Statement

MOST_ARGUMENTS = 32


class StatementChecker(CallChecker):
    def __init__(
        self,
        symbols: SymbolTable,
        source: syntax.SourceMap,
        parameters: Sequence[tree.Variable] = (),
        may_write_state: bool = False,
    ) -> None:
        super().__init__(symbols, source, parameters, may_write_state)
        self.real_locals: set[str] = set()
        self.returned: list[Expression] | None = None  # None outside a function.
        self.loops = 0

    # Blocks and functions

    def whole_block(self, statements: list[ast.stmt], arguments: Sequence[str] = ()) -> Block:
        """A local that is ever given a float is a float throughout, so check again until no more turn up."""
        outer = self.local
        names = [*arguments, *sorted(assigned_names(statements) - outer.keys() - self.symbols.variables.keys())]
        while True:
            known = len(self.real_locals)
            self.local = outer | {
                name: tree.Variable(name, Kind.REAL if name in self.real_locals else Kind.INTEGER, Role.LOCAL)
                for name in names
            }
            block = self._block(statements)
            if len(self.real_locals) == known:
                return block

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
            self._function(name, (Kind.INTEGER,) * len(node.args.args), self.source.at(node))

    def _function(self, name: str, kinds: tuple[Kind, ...], at: Location) -> tree.Function:
        if name in self.symbols.being_checked:
            cycle = " calls ".join([*self.symbols.being_checked[self.symbols.being_checked.index(name) :], name])
            raise at.error(f"Functions cannot be recursive, and {cycle}. Use a loop.")
        if (name, kinds) not in self.symbols.functions:
            node, source = self.symbols.definitions[name]
            checker = StatementChecker(self.symbols, source, may_write_state=True)
            self.symbols.being_checked.append(name)
            self.symbols.functions[name, kinds] = checker._definition(node, kinds, self.depth)
            self.symbols.being_checked.pop()
        return self.symbols.functions[name, kinds]

    def _definition(self, node: ast.FunctionDef, kinds: tuple[Kind, ...], depth: int) -> tree.Function:
        arguments = [argument.arg for argument in node.args.args]
        self.real_locals = {name for name, kind in zip(arguments, kinds, strict=True) if kind is Kind.REAL}
        self.returned = []
        self.depth = self.deepest = depth
        body = self.whole_block(node.body, arguments)
        parameters = tuple(each for name in arguments if isinstance(each := self.local[name], tree.Variable))
        kind = tree.common_kind(*self.returned) if self.returned else None
        return tree.Function(
            self.source.at(node), node.name, parameters, body, kind, self.writes_state, self.deepest - depth
        )

    def call_defined(self, name: str, node: ast.Call) -> Expression:
        call = self._call(name, node)
        if call.function.kind is None:
            raise call.at.error(f"{name} returns nothing, so its call has no value.")
        return call

    def _call(self, name: str, node: ast.Call) -> tree.Call:
        at = self.source.at(node)
        given = self.arguments(node, *(argument.arg for argument in self.symbols.definitions[name][0].args.args))
        arguments = tuple(map(self.number, given))
        function = self._function(name, tuple(argument.kind for argument in arguments), at)
        self.descend(at, function.depth)
        self.depth -= function.depth
        if function.writes_state:
            self.note_write(at, f"{name} changes state")
        return tree.Call(at, function.kind or Kind.INTEGER, function, arguments)

    # Statements

    def _block(self, statements: list[ast.stmt]) -> Block:
        block: list[Statement] = []
        for node in statements:
            with self.nested(at := self.source.at(node)):
                block += self._statement(node, at)
        return tuple(block)

    def _statement(self, node: ast.stmt, at: Location) -> Sequence[Statement]:
        match node:
            case ast.Assign():
                return self._assign(node, at)
            case ast.AugAssign():
                return self._update(node, at)
            case ast.If():
                return [self._if(node, at)]
            case ast.While(orelse=[]):
                return [tree.While(at, self.number(node.test), self._loop_body(node.body))]
            case ast.For(orelse=[]):
                return [self._for(node, at)]
            case ast.While() | ast.For():
                raise at.error("A loop cannot have an `else`.")
            case ast.Break() | ast.Continue():
                if not self.loops:
                    raise at.error("`break` and `continue` belong inside a loop.")
                return [tree.Break(at) if isinstance(node, ast.Break) else tree.Continue(at)]
            case ast.Return():
                if self.returned is None:
                    raise at.error("`return` belongs inside a def.")
                value = None if node.value is None else self.number(node.value)
                self.returned += [value] if value else []
                return [tree.Return(at, value)]
            case ast.Expr(ast.Call(ast.Name(name)) as call) if name in self.symbols.definitions:
                return [tree.Perform(at, self._call(name, call))]
            case ast.Expr():
                self.value(node.value)
                raise at.error("This works out a value and drops it. To assign, write a single =.")
            case ast.Global():
                if unknown := [name for name in node.names if name not in self.symbols.variables]:
                    raise at.error(f"{unknown[0]} is not state, so it cannot be global.")
                return []
            case ast.Pass():
                return []
        raise syntax.not_in_the_language(node, at)

    def _if(self, node: ast.If, at: Location) -> tree.If:
        branches = []
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
            branches.append((self.number(branch.test), self._block(branch.body)))
            rest = branch.orelse
        return tree.If(at, tuple(branches), self._block(rest))

    def _for(self, node: ast.For, at: Location) -> tree.For:
        clauses, item = self.loop(node.iter)
        outer = self.local
        opening = []
        for name, value in self.unpack(node.target, item):
            if not isinstance(value, ArrayView):
                opening.append(self._store(name, value))
            elif name.id in self.symbols.variables:
                raise self.source.at(name).error(f"The name {name.id} is taken, so it cannot stand for a row.")
            else:
                self.local = outer | {name.id: value}
        body = self._loop_body(node.body)
        self.local = outer
        return tree.For(at, tuple(clauses), (*opening, *body))

    def _loop_body(self, statements: list[ast.stmt]) -> Block:
        self.loops += 1
        body = self._block(statements)
        self.loops -= 1
        return body

    # Assignments

    def _assign(self, node: ast.Assign, at: Location) -> list[Statement]:
        first = node.targets[0]
        if len(node.targets) == 1 and not isinstance(first, ast.Tuple | ast.List):
            return [self._store(first, self.number(node.value))]

        statements: list[Statement] = []
        if not isinstance(first, ast.Tuple | ast.List):
            values = [self.number(node.value)]
        elif isinstance(node.value, ast.Tuple | ast.List):
            values = [self.number(item) for item in node.value.elts]
        else:
            lets, row = self.array(node.value, "several numbers or a row").pinned()
            statements += map(assignment, lets)
            values = self.spread(row, len(first.elts), at)
        kept = [tree.Let(value.at, temporary(value.kind), value) for value in values]
        statements += map(assignment, kept)
        for target in node.targets:
            parts = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
            if len(parts) != len(kept):
                raise at.error(f"There are {len(parts)} places on the left and {len(kept)} numbers on the right.")
            statements += [self._store(part, read(at, let.variable)) for part, let in zip(parts, kept, strict=True)]
        return statements

    def _update(self, node: ast.AugAssign, at: Location) -> list[Statement]:
        lets, cell = self._target(node.target).pinned()
        value = self.arithmetic(at, cell.cell(), [(node.op, node.value)])
        return [*map(assignment, lets), self._fill(cell, value)]

    def _store(self, target: ast.expr, value: Expression) -> tree.Assign:
        return self._fill(self._target(target), value)

    def _target(self, node: ast.expr) -> ArrayView:
        at = self.source.at(node)
        if isinstance(node, ast.Subscript):
            target = self.subscripted(node, at)
        elif isinstance(node, ast.Name):
            found = self.local.get(node.id) or self.symbols.variables[node.id]
            target = found if isinstance(found, ArrayView) else ArrayView(at, found)
        else:
            self.value(node)
            raise at.error("Only a name or a cell of an array can be assigned to.")
        name, role = target.variable.name, target.variable.role
        if role in (Role.STATE, Role.OUTPUT):
            self.note_write(at, f"This changes {name}")
        elif role is not Role.LOCAL:
            hint = " To choose who moves next, set next_player." if name == "player" else ""
            raise at.error(f"{name} is {role.value}, and cannot be assigned to.{hint}")
        if target.shape:
            raise at.error(f"{name} is an array: assign to one cell at a time, with an index for each dimension.")
        return target

    def _fill(self, target: ArrayView, value: Expression) -> tree.Assign:
        if value.kind is Kind.REAL:
            if target.variable.role is not Role.LOCAL:
                raise value.at.error(f"{target.variable.name} holds integers, and this is a float. Use // or int(…).")
            self.real_locals.add(target.variable.name)
        return tree.Assign(target.at, target.cell(), value)


def assignment(let: tree.Let) -> tree.Assign:
    return tree.Assign(let.at, read(let.at, let.variable), let.value)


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
