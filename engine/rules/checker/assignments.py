"""Checks assignments of numbers, of whole arrays and of several values, and lowers them to stores of one cell."""

import ast
import math
from collections.abc import Sequence
from dataclasses import replace

from engine.rules import syntax, tree
from engine.rules.arrays import MOST_DIMENSIONS
from engine.rules.checker import lists
from engine.rules.checker.lists import Built, ListChecker, ListValue
from engine.rules.checker.loops import spread
from engine.rules.checker.symbols import MOST_LOCAL_CELLS, SymbolTable
from engine.rules.checker.views import (
    ArrayView,
    ShapeMismatch,
    Window,
    describe_shape,
    number,
    operation,
    pin,
    read,
)
from engine.rules.tree import Expression, Kind, Location, Role, Statement


class AssignmentChecker(ListChecker):
    """Statements are appended to `emitted`, in the order in which they run."""

    def __init__(
        self,
        symbols: SymbolTable,
        source: syntax.SourceMap,
        parameters: Sequence[tree.Variable] = (),
        may_write_state: bool = False,
    ) -> None:
        super().__init__(symbols, source, parameters, may_write_state)
        self.real_locals: set[str] = set()
        self.reset_locals()

    def reset_locals(self) -> None:
        self.emitted: list[Statement] = []
        self.local_arrays = {}
        self.own_arrays: list[tree.Variable] = []  # As against those that a caller has passed.
        self.number_locals: set[str] = set()

    def call_for_results(self, node: ast.expr) -> Built | None:
        """If this is a call of a def, check it and return its value, which may be an array or several values."""
        raise NotImplementedError

    def assign(self, node: ast.Assign) -> None:
        value = self.right_side(node.value)
        if len(node.targets) > 1:
            if not isinstance(value, Expression) and any(isinstance(each, ast.Name) for each in node.targets):
                raise value.at.error("Two names cannot share one array. Assign to each of them apart.")
            value = self.snapshot(value)
        for target in node.targets:
            self.assign_to(target, value)
        if isinstance(value, ArrayView) and value.variable.role is Role.STATE and not value.window:
            names = [target.id for target in node.targets if isinstance(target, ast.Name)]
            self.symbols.copies_of_state |= {self.local_arrays[n].variable for n in names if n in self.local_arrays}

    def update(self, node: ast.AugAssign, at: Location) -> None:
        cell = self.pinned(self._target(node.target))
        if cell.rank:
            raise ShapeMismatch(at, f"{cell.variable.name} is an array: change one cell at a time, in a loop.")
        self.store(cell, self.arithmetic(at, cell.cell(), [(node.op, node.value)]))

    def right_side(self, node: ast.expr) -> Built:
        at = self.source.at(node)
        if isinstance(node, ast.Call) and self.calls(node, "divmod"):
            a, b = map(self.keep, [self.number(argument) for argument in self.arguments(node, "a", "b")])
            kind = tree.common_kind(a, b)
            return lists.display(at, *(tree.Arithmetic(at, kind, (a, b), (symbol,)) for symbol in ("//", "%")))
        return self.call_for_results(node) or self.built(node)

    def assign_to(self, target: ast.expr, value: Built) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            parts = self.parts(value, len(target.elts), self.source.at(target))
            for part, kept in zip(target.elts, list(map(self.snapshot, parts)), strict=True):
                self.assign_to(part, kept)
        elif isinstance(target, ast.Name) and self._is_own_local(target.id):
            self._assign_local(target, value)
        else:
            view = self._target(target)
            if isinstance(target, ast.Name) and isinstance(self.local.get(target.id), ArrayView):
                detail = f"{target.id} stands for an array: to replace its cells, assign to {target.id}[:]."
                raise self.source.at(target).error(detail)
            if view.lets or (view.rank and (view.indexes or _mentions(value, view.variable))):
                value = self._before_target(value, view)
                view = self.pinned(view)
            self.store(view, value)

    def _before_target(self, value: Built, target: ArrayView) -> Built:
        """Evaluate the value first, as Python does, where that can make a difference."""
        calls = any(isinstance(node, tree.Call) for node in tree.reachable(*target.lets, *target.indexes))
        if isinstance(value, Expression) or calls or _mentions(value, target.variable, or_calls=True):
            return self.snapshot(value)
        return value

    def parts(self, value: Built, count: int, at: Location) -> list[Built]:
        """Split a value for unpacking."""
        if isinstance(value, ListValue):
            if (items := value.written_items) is None:
                value = self._copy(value)
            elif len(items) != count:
                raise at.error(f"There are {count} places on the left and {len(items)} numbers on the right.")
            else:
                return items
        row = spread(self.pinned(value) if isinstance(value, ArrayView) else value, count, at)
        return [item for item in row if not isinstance(item, tuple)]

    # Locals

    def _is_own_local(self, name: str) -> bool:
        found = self.local.get(name)
        return isinstance(found, tree.Variable) and found.role is Role.LOCAL

    def _assign_local(self, target: ast.Name, value: Built) -> None:
        name, at = target.id, self.source.at(target)
        if name in (self.local_arrays if isinstance(value, Expression) else self.number_locals):
            raise ShapeMismatch(at, f"{name} is given both a number and an array. Use two names.")
        if isinstance(value, Expression):
            self.number_locals.add(name)
            self.store(self._target(target), value)
        elif isinstance(value, ArrayView) and value.shape is None and value.variable.role is Role.CONSTANT:
            self._alias(name, self.pinned(value), at)
        else:
            if name not in self.local_arrays:
                self.local_arrays[name] = ArrayView(at, self.new_array(name, lists.shape_of(value), at))
            array = replace(self.local_arrays[name], at=at)
            if array.variable not in self.own_arrays:
                raise at.error(f"{name} stands for a row of {array.variable.name}. Use another name for this array.")
            self._initialise(array, self.snapshot(value) if _mentions(value, array.variable) else value)

    def _alias(self, name: str, view: ArrayView, at: Location) -> None:
        """Part of a ragged constant is not copied: locals hold its indexes."""

        def holder() -> Expression:
            return read(at, tree.Variable(name, Kind.INTEGER, Role.LOCAL))

        fresh = replace(
            view, indexes=tuple(holder() for _ in view.indexes), window=view.window and Window(holder(), holder())
        )
        alias = self.local_arrays.setdefault(name, fresh)
        if (alias.variable, alias.rank, bool(alias.window)) != (view.variable, view.rank, bool(view.window)):
            raise at.error(f"{name} already stands for another kind of array. Use two names.")
        for local, index in zip(run_time_parts(alias), run_time_parts(view), strict=True):
            assert isinstance(local, tree.Read)
            self.emitted.append(tree.Assign(at, local, index))

    def new_array(self, name: str, shape: tuple[int, ...], at: Location, role: Role = Role.LOCAL) -> tree.Variable:
        if len(shape) > MOST_DIMENSIONS or 0 in shape:
            raise at.error(f"An array has at least one cell, and at most {MOST_DIMENSIONS} dimensions.")
        self.symbols.local_cells_left -= math.prod(shape)
        if self.symbols.local_cells_left < 0:
            raise at.error(f"Local arrays may have {MOST_LOCAL_CELLS:,} cells in all, and here pass that.")
        self.own_arrays.append(tree.Variable(name, self.kind_of_local(name), role, shape))
        return self.own_arrays[-1]

    def kind_of_local(self, name: str) -> Kind:
        return Kind.REAL if name in self.real_locals else Kind.INTEGER

    def _initialise(self, array: ArrayView, value: Built) -> None:
        self.emitted.append(tree.Allocate(array.at, array.variable))
        start = len(self.emitted)
        self.store(array, value)
        nodes = lists.nodes_in(value)
        if all(isinstance(node, tree.Range) or (isinstance(node, tree.Number) and not node.value) for node in nodes):
            del self.emitted[start:]  # It is zero already.

    # Temporaries

    def keep(self, value: Expression) -> Expression:
        lets: list[tree.Let] = []
        kept = pin(value, lets)
        self.emitted += map(assignment, lets)
        return kept

    def pinned(self, view: ArrayView) -> ArrayView:
        lets, view = view.pinned()
        self.emitted += map(assignment, lets)
        return view

    def snapshot(self, value: Built) -> Built:
        """Return the same value, safe from later assignments."""
        if isinstance(value, Expression):
            return self.keep(value)
        if isinstance(value, ArrayView) and value.variable.role is Role.CONSTANT:
            return self.pinned(value)
        if isinstance(value, ListValue) and (items := value.written_items) is not None:
            return lists.display(value.at, *map(self.snapshot, items))
        return self._copy(value)

    def _copy(self, value: Built) -> ArrayView:
        name = f"the list at line {value.at.line}, column {value.at.column}"
        copy = ArrayView(value.at, self.new_array(name, lists.shape_of(value), value.at))
        self._initialise(copy, value)
        return copy

    def materialised(self, node: ast.expr) -> ArrayView:
        """Return a list as an array to loop over."""
        value = self.right_side(node)
        if isinstance(value, Expression):
            raise ShapeMismatch(value.at, "Expected a range or an array, not a number.")
        return self._copy(value)

    # Stores

    def _target(self, node: ast.expr) -> ArrayView:
        at = self.source.at(node)
        if isinstance(node, ast.Subscript):
            target = self.subscripted(node, at)
        elif isinstance(node, ast.Name) and (named := self.named(node.id, at)):
            target = named
        else:
            self.value(node)
            raise at.error("Only a name or a part of an array can be assigned to.")
        self.check_writable(target)
        return target

    def check_writable(self, target: ArrayView) -> None:
        at, name, role = target.at, target.variable.name, target.variable.role
        if role in (Role.STATE, Role.OUTPUT):
            self.note_write(at, f"This changes {name}")
        elif role is not Role.LOCAL:
            hint = " To choose who moves next, set next_player." if name == "player" else ""
            raise at.error(f"{name} is {role.value}, and cannot be assigned to.{hint}")
        elif target.variable in self.symbols.copies_of_state:
            raise at.error(
                f"{name} is a copy, so unlike in Python this would not change the state. Assign to the state itself, "
                "or add [:] where the copy is made to say that one is meant."
            )

    def store(self, target: ArrayView, value: Built) -> None:
        """The target has been pinned, unless it is one cell."""
        if (shape := lists.shape_of(value)) != target.shape:
            hint = " Assign to one cell at a time, or give a list." if target.rank and not shape else ""
            detail = f"This part of {target.variable.name} is {target.describe()}, not {describe_shape(shape)}.{hint}"
            raise ShapeMismatch(target.at, detail)
        if lists.kind_of(value) is Kind.REAL and target.variable.kind is Kind.INTEGER:
            self._make_real(target.variable, value.at)
        self.emitted += _stores(target, value)

    def _make_real(self, variable: tree.Variable, at: Location) -> None:
        if variable in self.own_arrays or (variable.role is Role.LOCAL and not variable.shape):
            self.real_locals.add(variable.name)
        else:
            raise at.error(f"{variable.name} holds integers, and this is a float. Use // or int(…).")


def _stores(target: ArrayView, value: Built) -> list[Statement]:
    at = target.at
    if isinstance(value, Expression):
        return [tree.Assign(at, target.cell(), value)]
    statements: list[Statement] = []
    filled = 0
    for segment in lists.as_list(value).segments:
        index = operation(segment.position(at), "+", number(at, filled))
        body = _stores(target.item(index, in_bounds=True), segment.item)
        for clause in reversed(segment.clauses):
            body = [assignment(clause), *body] if isinstance(clause, tree.Let) else [tree.For(at, (clause,), (*body,))]
        statements += body
        filled += segment.count
    return statements


def _mentions(value: Built, variable: tree.Variable, *, or_calls: bool = False) -> bool:
    return any(
        (isinstance(node, tree.Read) and node.variable is variable) or (or_calls and isinstance(node, tree.Call))
        for node in tree.reachable(*lists.nodes_in(value))
    )


def run_time_parts(view: ArrayView) -> list[Expression]:
    """Return the integers that say which part of its variable a view is."""
    return [*view.indexes, *((view.window.start, view.window.length) if view.window else ())]


def assignment(let: tree.Let) -> tree.Assign:
    return tree.Assign(let.at, read(let.at, let.variable), let.value)
