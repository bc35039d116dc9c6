"""Emits expressions. A number is a 64-bit integer or a real; a condition is jumps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from engine.rules import semantics, tree
from engine.rules.llvm import integers
from engine.rules.llvm.boards import Board
from engine.rules.llvm.memory import Memory
from engine.rules.llvm.reals import ROUNDINGS, CheckedReals, Reals
from engine.rules.llvm.writer import BIT, LONG, POINTER, Context, Label, Value, Writer
from engine.rules.tree import Expression, Kind, Position

if TYPE_CHECKING:
    from engine.rules.llvm.assembly import Assembly


class ExpressionEmitter:
    def __init__(self, assembly: Assembly, writer: Writer, reals: Reals) -> None:
        self.assembly, self.writer = assembly, writer
        self.memory = Memory(writer, assembly.layout, assembly.tables, reals)
        self.reals = CheckedReals(writer, reals)
        self.counts_turns = False

    def begin(self, *nodes: tree.Node) -> int:
        """Start one evaluation of these nodes. Return its work, for which the caller must pay."""
        cost = self.assembly.costs.of(*nodes)
        self.counts_turns = cost.turns > semantics.MOST_TURNS
        if self.counts_turns:
            self.writer.store(LONG(semantics.MOST_TURNS), self.writer.field(Context.TURNS))
        return int(cost.work) + 1

    def require_true(self, condition: Expression, otherwise: Label) -> None:
        """Like `evaluate`, for a condition: go on if it holds, and else jump."""
        self.writer.pay(self.begin(condition), condition.at)
        self.test(condition, otherwise)

    def evaluate(self, expression: Expression) -> Value:
        """Emit a whole evaluation, fuel and all."""
        self.writer.pay(self.begin(expression), expression.at)
        return self.value(expression)

    # Numbers

    def value(self, node: Expression) -> Value:
        writer = self.writer
        match node:
            case tree.Number():
                return LONG(node.value) if node.kind is Kind.INTEGER else self.reals.constant(node.value)
            case tree.Read():
                return self.memory.read(node.variable, [self.value(index) for index in node.indexes], node.at)
            case tree.Arithmetic():
                result = self.value(node.operands[0])
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    result = self._operate(node.at, symbol, result, self.value(operand))
                return result
            case tree.Compare() | tree.Member() | tree.Apply(function="not"):
                return writer.widen(self.truth(node))
            case tree.Logic():
                return self._logic(node)
            case tree.Choice():
                return self._choice(node)
            case tree.Apply():
                return self._apply(node)
            case tree.Reduce():
                return writer.widen(self._quantify(node)) if node.function in ("any", "all") else self._reduce(node)
            case tree.Line():
                return writer.widen(self._line(node.cell))
            case tree.Call():
                return self.call(node, needs_value=True)
        raise NotImplementedError(node)

    def as_kind(self, node: Expression, kind: Kind) -> Value:
        return self.reals.of(self.value(node)) if kind is Kind.REAL else self.value(node)

    def _operate(self, at: Position, symbol: str, left: Value, right: Value) -> Value:
        if left.type == LONG and right.type == LONG and symbol != "/":
            return integers.operate(self.writer, at, symbol, left, right)
        return self.reals.operate(at, symbol, left, right)

    def _apply(self, node: tree.Apply) -> Value:
        if node.function in ("min", "max"):
            best, *others = (self.as_kind(argument, node.kind) for argument in node.arguments)
            for other in others:
                best = self._better(node.function, best, other)
            return best
        argument = self.value(node.arguments[0])
        if argument.type == LONG:
            if node.function in ROUNDINGS:
                return argument
            if node.function == "-":
                return integers.operate(self.writer, node.at, "-", LONG(0), argument)
            if node.function == "abs":
                return integers.absolute(self.writer, node.at, argument)
        return self.reals.apply(node.at, node.function, argument)

    def _better(self, function: str, best: Value, other: Value) -> Value:
        return self.writer.select(self._compare("<" if function == "min" else ">", other, best), other, best)

    def _logic(self, node: tree.Logic) -> Value:
        writer, kind = self.writer, self.memory.type_of(node.kind)
        result, done = writer.slot(kind), writer.label()
        for operand in node.operands:
            writer.store(value := self.as_kind(operand, node.kind), result)
            if operand is not node.operands[-1]:
                writer.unless(self._compare("!=" if node.operator == "and" else "==", value, LONG(0)), done)
        writer.enter(done)
        return writer.get(result, kind)

    def _choice(self, node: tree.Choice) -> Value:
        writer, kind = self.writer, self.memory.type_of(node.kind)
        result, otherwise, done = writer.slot(kind), writer.label(), writer.label()
        self.test(node.condition, otherwise)
        writer.store(self.as_kind(node.if_true, node.kind), result)
        writer.branch(done)
        writer.position_at_end(otherwise)
        writer.store(self.as_kind(node.if_false, node.kind), result)
        writer.enter(done)
        return writer.get(result, kind)

    def call(self, node: tree.Call, *, needs_value: bool) -> Value:
        writer, function = self.writer, node.function
        pairs = zip(node.arguments, function.parameters, strict=True)
        arguments = [self.as_kind(argument, parameter.kind) for argument, parameter in pairs]
        kind = self.memory.type_of(node.kind)
        result = writer.slot(kind)
        callee = self.assembly.function(function, self.memory.reals, self.counts_turns)
        returned = writer.invoke(callee, result, *arguments)
        if not needs_value:
            return None
        writer.require(writer.trunc(returned, BIT), node.at, f"{function.name} ended without returning a number.")
        return writer.get(result, kind)

    # Conditions

    def test(self, node: Expression, otherwise: Label) -> None:
        """Go on if the expression is true, and else jump."""
        writer = self.writer
        match node:
            case tree.Logic(operator="and"):
                for operand in node.operands:
                    self.test(operand, otherwise)
            case tree.Logic():
                holds = writer.label()
                for operand in node.operands[:-1]:
                    self.test(operand, next_operand := writer.label())
                    writer.branch(holds)
                    writer.position_at_end(next_operand)
                self.test(node.operands[-1], otherwise)
                writer.enter(holds)
            case tree.Compare(operators=(_, _, *_)):
                left = self.value(node.operands[0])
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    writer.unless(self._compare(symbol, left, left := self.value(operand)), otherwise)
            case _:
                writer.unless(self.truth(node), otherwise)

    def truth(self, node: Expression) -> Value:
        """Return whether the expression is true, as one bit."""
        writer = self.writer
        match node:
            case tree.Compare(
                operands=(tree.Line(cell=cell), tree.Number(value=int(bound))), operators=(">=" | ">" as symbol,)
            ) if bound >= 1 and cell.variable.size:
                return writer.trunc(self._line(cell, min(bound, cell.variable.size + 1) + (symbol == ">")), BIT)
            case tree.Compare(operands=(left, right)):
                return self._compare(node.operators[0], self.value(left), self.value(right))
            case tree.Compare() | tree.Logic():
                result, done = writer.slot(BIT, BIT(0)), writer.label()
                self.test(node, done)
                writer.store(BIT(1), result)
                writer.enter(done)
                return writer.get(result, BIT)
            case tree.Member():
                item, found = self.value(node.item), BIT(0)
                for option in node.options:
                    found = writer.or_(found, self._compare("==", item, self.value(option)))
                return found
            case tree.Apply(function="not"):
                return writer.not_(self.truth(node.arguments[0]))
        return self._compare("!=", self.value(node), LONG(0))

    def _compare(self, symbol: str, left: Value, right: Value) -> Value:
        if left.type == LONG and right.type == LONG:
            return self.writer.icmp_signed(symbol, left, right)
        if left.type == LONG or right.type == LONG:
            return self.reals.compare_mixed(symbol, left, right)
        return self.writer.fcmp_ordered(symbol, self.reals.double(left), self.reals.double(right))

    # Generators and loops

    def _quantify(self, node: tree.Reduce) -> Value:
        writer, is_all = self.writer, node.function == "all"
        result, done = writer.slot(BIT, BIT(not is_all)), writer.label()
        with self.clauses(node.clauses):
            truth = self.truth(node.element)
            writer.unless(truth if is_all else writer.not_(truth), done)
        writer.store(BIT(is_all), result)
        writer.enter(done)
        return writer.get(result, BIT)

    def _reduce(self, node: tree.Reduce) -> Value:
        writer, kind = self.writer, self.memory.type_of(node.kind)
        result = writer.slot(kind, self.as_kind(node.default or tree.Number(node.at, Kind.INTEGER, 0), node.kind))
        if node.function == "sum":
            with self.clauses(node.clauses):
                term = self.value(node.element)
                writer.store(self._operate(node.at, "+", self._running_total(result, term), term), result)
            return self._running_total(result, term)

        any_seen = writer.slot(BIT, BIT(0))
        with self.clauses(node.clauses):
            value = self.as_kind(node.element, node.kind)
            better = self._better(node.function, writer.get(result, kind), value)
            writer.store(writer.select(writer.get(any_seen, BIT), better, value), result)
            writer.store(BIT(1), any_seen)
        if node.default is None:
            writer.require(writer.get(any_seen, BIT), node.at, semantics.nothing_to_choose(node.function))
        return writer.get(result, kind)

    def _running_total(self, slot: Value, term: Value) -> Value:
        """A sum has at most `MOST_TURNS` terms, so one of small integers needs no check for overflow."""
        total = self.writer.get(slot, term.type)
        if term.type != LONG:
            return total
        least, most = (bound * semantics.MOST_TURNS for bound in self.writer.span(term))
        return self.writer.spanning(total, max(min(least, 0), integers.SMALLEST), min(max(most, 0), integers.LARGEST))

    @contextmanager
    def clauses(self, clauses: Sequence[tree.Clause]) -> Iterator[Label]:
        """Repeat what is written inside for each way through the clauses. Yields the end of the innermost turn."""
        writer = self.writer
        done = next_turn = writer.label()
        with ExitStack() as loops:
            for clause in clauses:
                match clause:
                    case tree.Let():
                        self.memory.bound[clause.variable] = self.value(clause.value)
                    case tree.Filter():
                        self.test(clause.condition, next_turn)
                    case tree.Range():
                        next_turn = loops.enter_context(self._range(clause, next_turn))
                        self.turn(clause)
                    case tree.Group():
                        cell = loops.enter_context(self._board(clause.cell).group(clause.steps, next_turn))
                        self.memory.bound[clause.row], self.memory.bound[clause.column], next_turn = cell
                        self.turn(clause)
            yield next_turn
        writer.enter(done)

    def turn(self, loop: tree.Node) -> None:
        writer = self.writer
        if self.counts_turns:
            left = writer.increase(writer.field(Context.TURNS), LONG(-1))
            writer.require(writer.icmp_signed(">=", left, LONG(0)), loop.at, semantics.TOO_MANY_TURNS)
        if toll := self.assembly.costs.tolls.get(loop):
            writer.burn(toll, loop.at)

    @contextmanager
    def _range(self, loop: tree.Range, done: Label) -> Iterator[Label]:
        writer = self.writer
        start, stop, step = (self.value(bound) for bound in (loop.start, loop.stop, loop.step))
        (first, last), (least_stop, most_stop), (least_step, most_step) = map(writer.span, (start, stop, step))
        if least_step <= 0 <= most_step:
            writer.require(writer.icmp_signed("!=", step, LONG(0)), loop.at, semantics.ZERO_STEP)
        counter, top, next_turn = writer.slot(LONG, start), writer.label(), writer.label()
        writer.enter(top)
        index = writer.get(counter)
        if least_step > 0:
            more, span = writer.icmp_signed("<", index, stop), (first, max(first, most_stop - 1))
        elif most_step < 0:
            more, span = writer.icmp_signed(">", index, stop), (min(last, least_stop + 1), last)
        else:
            rising = writer.icmp_signed(">", step, LONG(0))
            more = writer.select(rising, writer.icmp_signed("<", index, stop), writer.icmp_signed(">", index, stop))
            span = min(first, least_stop), max(last, most_stop)
        writer.unless(more, done)
        self.memory.bound[loop.variable] = writer.spanning(index, *span)
        yield next_turn
        writer.enter(next_turn)
        may_wrap = span[0] + least_step < integers.SMALLEST or span[1] + most_step > integers.LARGEST
        writer.store(writer.intrinsic("sadd.sat", index, step) if may_wrap else writer.add(index, step), counter)
        writer.branch(top)

    def _line(self, cell: tree.Read, length: int | None = None) -> Value:
        board = self._board(cell)
        arguments = [POINTER(None), board.base, POINTER(None), board.row, board.column]
        return self.writer.call(self.assembly.line_finder(board, length), arguments)

    def _board(self, cell: tree.Read) -> Board:
        return self.memory.board(cell.variable, [self.value(index) for index in cell.indexes], cell.at)
