"""Emits a condition as the mask of the lanes in which it holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.rules import semantics, tree
from engine.rules.bitboards.values import Unsupported
from engine.rules.cost import trip_count
from engine.rules.llvm import integers
from engine.rules.llvm.builder import LONG, Label, Value
from engine.rules.llvm.statements import Emitter
from engine.rules.vectoriser.lanes import Absolute, Gathered, Known, Lanes, Operand, Selected, is_varying

MOST_UNROLLED = 16
SHORT_LOOP = 4  # Unrolled even if it is uniform, so that its variable is known.
MOST_NODES = 1_500  # Emitted for one condition, with its calls inlined and its loops unrolled.


@dataclass
class InlinedCall:
    """`running` and `result` point at masks: the lanes that have not returned, and those that returned true."""

    running: Value
    result: Value
    done: Label
    arguments: list[Operand]
    depth: int = 0  # Of the blocks open in it.


class MaskEmitter(Emitter):
    """Shares the function and the variables of `outer`. Faults must be caught: it may fault where no lane would.

    A mask means nothing outside the `active` lanes. `Unsupported` is raised for what has no quick form.
    """

    def __init__(self, outer: Emitter, tables: Mapping[tree.Variable, NDArray[np.int64]]) -> None:
        super().__init__(outer.unit, outer.builder, outer.memory.reals)
        self.memory, self.counts_iterations = outer.memory, outer.counts_iterations
        self.lanes = Lanes(self, len(next(iter(tables.values()))))
        self.varying: dict[tree.Variable, Operand] = {}
        for variable, table in tables.items():
            self.varying[variable] = self.lanes.tabulate(int, Known(table))
        self._named: dict[tree.Node, set[tree.Variable]] = {}
        self._calls: list[InlinedCall] = []
        self._nodes_left = MOST_NODES

    def varies(self, node: tree.Node) -> bool:
        return not self.varying.keys().isdisjoint(tree.variables_in(node, self._named))

    def value(self, node: tree.Expression) -> Value:
        self._count_node()
        if isinstance(node, tree.Read) and node.variable in self.varying:
            raise Unsupported
        return super().value(node)

    def _count_node(self) -> None:
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise Unsupported

    # Conditions

    def mask(self, node: tree.Expression, active: Value) -> Value:
        builder, lanes = self.builder, self.lanes
        self._count_node()
        if not self.varies(node):
            return lanes.everywhere(self.truth(node))
        match node:
            case tree.Logic():
                return self.joined(node.operands, active, every=node.operator == "and")
            case tree.Apply(function="not"):
                return builder.not_(self.mask(node.arguments[0], active))
            case tree.Compare():
                return self._compared(node, active)
            case tree.Member():
                item, found = self.operand(node.item, active), lanes.kind(0)
                for option in node.options:
                    found = builder.or_(found, lanes.compare(node.at, "==", item, self.operand(option, active)))
                return found
            case tree.Choice():
                chosen = self.mask(node.condition, active)
                if_true = self._where(node.if_true, builder.and_(active, chosen))
                return builder.or_(if_true, self._where(node.if_false, builder.and_(active, builder.not_(chosen))))
            case tree.Reduce(function="any" | "all") | tree.Reduce(is_let=True):
                return self._quantified(node, active)
            case tree.Call():
                return self._inlined(node, active)
        return lanes.compare(node.at, "!=", self.operand(node, active), LONG(0))

    def _compared(self, node: tree.Compare, active: Value) -> Value:
        builder, lanes = self.builder, self.lanes
        left, holds = self.operand(node.operands[0], active), lanes.kind(-1)
        for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
            right = self.operand(operand, builder.and_(active, holds))
            match node.operands, node.operators, right:
                case (tree.Number(value=int(least)), _, tree.Number(value=int(end))), ("<=", "<"), Known():
                    return lanes.between(right, least, end - 1)  # As `inside` gives.
            left, holds = right, builder.and_(holds, lanes.compare(node.at, symbol, left, right))
        return holds

    def joined(self, conditions: Sequence[tree.Expression], active: Value, *, every: bool) -> Value:
        """`and` or `or`. A lane stays open until an operand settles it."""
        builder, still_open = self.builder, active
        for condition in conditions:
            holds = self._where(condition, still_open)
            still_open = holds if every else builder.xor(still_open, holds)
        return still_open if every else builder.not_(still_open)

    def _where(self, node: tree.Expression, active: Value) -> Value:
        """Return the active lanes in which a condition holds. One that may be slow or fault is skipped if none is."""
        builder = self.builder
        if not any(isinstance(each, tree.Call | tree.Reduce) or _may_fault(each) for each in tree.reachable(node)):
            return builder.and_(active, self.mask(node, active))
        result = builder.slot(self.lanes.kind, self.lanes.kind(0))
        with builder.if_then(self.lanes.any(active)):
            builder.store(builder.and_(active, self.mask(node, active)), result)
        return builder.get(result, self.lanes.kind)

    def _quantified(self, node: tree.Reduce, active: Value) -> Value:
        builder, kind, is_all = self.builder, self.lanes.kind, node.function == "all"
        still_open = builder.slot(kind, active)
        for lanes in self.iterations(node.clauses, still_open, kind(-1)):
            holds = self._where(node.element, lanes)
            settled = builder.xor(lanes, holds) if is_all else holds
            builder.store(builder.xor(builder.get(still_open, kind), settled), still_open)
        return builder.get(still_open, kind) if is_all else builder.not_(builder.get(still_open, kind))

    def iterations(self, clauses: Sequence[tree.Clause], running: Value, passed: Value) -> Iterator[Value]:
        """Yield the lanes that reach the body, once for each copy of it. `running` points at those still looping."""
        active = self.builder.and_(self.builder.get(running, self.lanes.kind), passed)
        if not clauses:
            yield active
            return
        match clause := clauses[0]:
            case tree.Let():
                self._bind(clause.variable, self.operand(clause.value, active))
                yield from self.iterations(clauses[1:], running, passed)
            case tree.Filter():
                yield from self.iterations(clauses[1:], running, self._where(clause.condition, active))
            case tree.Range() if self.varies(clause) or self._has_known_steps(clause):
                known = self._calls[-1].arguments if self._calls else []
                with self.lanes.hoisting_bounds_checks(active, known):
                    for lanes in self._unrolled(clause, running, active):
                        yield from self.iterations(clauses[1:], running, lanes)
            case _:
                with self.clauses([clause]):
                    yield from self.iterations(clauses[1:], running, passed)

    def _has_known_steps(self, loop: tree.Range) -> bool:
        bounds = loop.start, loop.stop, loop.step
        return all(isinstance(bound, tree.Number) for bound in bounds) and 0 < trip_count(loop) <= SHORT_LOOP

    def _unrolled(self, loop: tree.Range, running: Value, active: Value) -> Iterator[Value]:
        """Each lane may have its own stop, if that is known. The loop ends as soon as no lane is left in it."""
        builder, lanes = self.builder, self.lanes
        start, stop, step = (
            lanes.tabulate(int, self.operand(each, active)).table for each in (loop.start, loop.stop, loop.step)
        )
        if np.ptp(start) or np.ptp(step) or not step[0]:
            raise Unsupported
        counts = -((start - stop) // step)
        if counts.max() > MOST_UNROLLED:
            raise Unsupported
        possible, done = lanes.possible, builder.label()
        for order in range(counts[possible].max(initial=0)):
            lanes.possible = possible & (counts > order)
            going = builder.and_(active, lanes.constant(lanes.possible))
            if np.ptp(counts):
                builder.unless(lanes.any(builder.and_(going, builder.get(running, lanes.kind))), done)
            self._bind(loop.variable, LONG(int(start[0] + order * step[0])))
            yield going
        lanes.possible = possible
        builder.enter(done)

    # Numbers

    def operand(self, node: tree.Expression, active: Value) -> Operand:
        lanes = self.lanes
        self._count_node()
        if node.kind is not tree.Kind.INTEGER:
            raise Unsupported
        if not self.varies(node):
            return self.value(node)
        match node:
            case tree.Read(indexes=()):
                return self.varying[node.variable]
            case tree.Read():
                return lanes.read(node, [self.operand(index, active) for index in node.indexes], active)
            case tree.Arithmetic():
                result = self.operand(node.operands[0], active)
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    result = lanes.operate(node.at, symbol, result, self.operand(operand, active))
                return result
            case tree.Apply():
                return self._applied(node, [self.operand(argument, active) for argument in node.arguments])
            case tree.Choice() if not self.varies(node.condition):
                branches = [self.operand(branch, active) for branch in (node.if_true, node.if_false)]
                return Selected(self.truth(node.condition), *branches)
        raise Unsupported

    def _applied(self, node: tree.Apply, arguments: list[Operand]) -> Operand:
        match node.function, arguments:
            case "-", [Gathered() | Known() as only]:
                return self.lanes.operate(node.at, "-", LONG(0), only)
            case "abs", [Gathered() as only]:
                return self.lanes.each_case(only, lambda value: integers.absolute(self.builder, node.at, value))
            case "abs", [Known() as only] if only.offset is not None:
                return Absolute(only)
        return self.lanes.tabulate(lambda *numbers: semantics.apply(node.function, *numbers), *arguments)

    def _bind(self, variable: tree.Variable, operand: Operand) -> None:
        if is_varying(operand):
            self.varying[variable] = operand
        else:
            self.varying.pop(variable, None)
            self.memory.write(variable, (), operand, tree.Location(()))

    # Functions

    def _inlined(self, node: tree.Call, active: Value) -> Value:
        builder, kind, function = self.builder, self.lanes.kind, node.function
        if function.results or function.borrowed or any(each.kind is tree.Kind.REAL for each in function.parameters):
            raise Unsupported
        arguments = [self.operand(argument, active) for argument in node.arguments]
        for variable in (assigned := tree.assigned_in(function.body)):
            self.varying.pop(variable, None)
            self.memory.unset(variable)
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            self._bind(parameter, argument)
            if parameter not in assigned and not is_varying(argument):
                self.memory.bound[parameter] = argument  # It keeps what is known of its range.
        if charge := self.unit.costs.charges.get(function):
            builder.burn(charge, function.at)
        self._calls.append(
            call := InlinedCall(builder.slot(kind, active), builder.slot(kind, kind(0)), builder.label(), arguments)
        )
        self._block(function.body)
        self.lanes.require_none(builder.get(call.running, kind), node.at)  # It ended without returning a number.
        self._calls.pop()
        builder.enter(call.done)
        return builder.get(call.result, kind)

    def _block(self, block: tree.Block, latch: Label = None, after_loop: Label = None) -> None:
        """All the lanes that have not returned are here together."""
        builder, call, kind = self.builder, self._calls[-1], self.lanes.kind
        call.depth += 1
        for node in block:
            self._count_node()
            match node:
                case tree.Return():
                    self._diverged([node], kind(-1))
                    builder.branch(call.done)
                    builder.position_at_end(builder.label())
                case tree.If() if any(self.varies(condition) for condition, _ in node.branches):
                    self._diverged([node], kind(-1))
                    builder.unless(self.lanes.any(builder.get(call.running, kind)), call.done)
                case tree.Allocate():
                    raise Unsupported
                case tree.Assign(target=target) if self.varies(node):
                    if call.depth > 1 or target.indexes or target.kind is tree.Kind.REAL:
                        raise Unsupported  # Which form it has would depend on the path taken.
                    self._bind(target.variable, self.operand(node.value, builder.get(call.running, kind)))
                case _:
                    super()._block((node,), latch, after_loop)
        call.depth -= 1

    def _diverged(self, block: Sequence[tree.Statement], lanes: Value) -> None:
        """Only some lanes are here, and they can only return."""
        builder, call, kind = self.builder, self._calls[-1], self.lanes.kind
        for node in block:
            active = builder.and_(builder.get(call.running, kind), lanes)
            match node:
                case tree.Return(value=tree.Expression() as value):
                    holds = self._where(value, active)
                    builder.store(builder.or_(builder.get(call.result, kind), holds), call.result)
                    builder.store(builder.xor(builder.get(call.running, kind), active), call.running)
                case tree.If():
                    for condition, body in node.branches:
                        holds = self._where(condition, active)
                        self._diverged(body, holds)
                        active = builder.xor(active, holds)
                    self._diverged(node.otherwise, active)
                case _:
                    raise Unsupported


def _may_fault(node: tree.Node) -> bool:
    """Roughly. A fault that this misses only sends the caller down its slow path."""
    if isinstance(node, tree.Arithmetic):
        return not {"//", "%"}.isdisjoint(node.operators)
    return isinstance(node, tree.Checked) or (isinstance(node, tree.Read) and bool(node.indexes))


def lane_tables(axes: Mapping[tree.Variable, Sequence[int]]) -> dict[tree.Variable, NDArray[np.int64]]:
    """Give each combination of some variables' values a lane, the last variable changing fastest."""
    grids = np.meshgrid(*(np.array(values, np.int64) for values in axes.values()), indexing="ij")
    return {variable: grid.ravel() for variable, grid in zip(axes, grids, strict=True)}
