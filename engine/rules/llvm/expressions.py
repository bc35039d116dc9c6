"""Emits expressions. A number is a 64-bit integer or a real; a condition is jumps."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from engine.rules import semantics, tree
from engine.rules.llvm import integers
from engine.rules.llvm.boards import BoardEmitter
from engine.rules.llvm.builder import BIT, LONG, POINTER, Context, FunctionBuilder, Label, Value
from engine.rules.llvm.reals import ROUNDINGS, CheckedReals, Reals
from engine.rules.llvm.unit import CompilationUnit, Variant
from engine.rules.llvm.variables import VariableEmitter
from engine.rules.tree import Expression, Kind, Location


class ExpressionEmitter:
    def __init__(self, unit: CompilationUnit, builder: FunctionBuilder, reals: Reals) -> None:
        self.unit, self.builder = unit, builder
        self.memory = VariableEmitter(builder, unit.layout, unit.tables, reals)
        self.reals = CheckedReals(builder, reals)
        self.counts_iterations = False

    def begin(self, *nodes: tree.Node) -> int:
        """Start one evaluation of these nodes. Return its work, for which the caller must pay."""
        cost = self.unit.costs.of(*nodes)
        self.counts_iterations = cost.iterations > semantics.MOST_ITERATIONS
        if self.counts_iterations:
            self.builder.store(LONG(semantics.MOST_ITERATIONS), self.builder.field(Context.ITERATIONS))
        return int(cost.work) + 1

    def require_true(self, condition: Expression, otherwise: Label) -> None:
        """Like `evaluate`, for a condition: fall through if it holds, and else jump."""
        self.builder.pay(self.begin(condition), condition.at)
        self.test(condition, otherwise)

    def evaluate(self, expression: Expression) -> Value:
        """Emit a whole evaluation, fuel and all."""
        self.builder.pay(self.begin(expression), expression.at)
        return self.value(expression)

    # Numbers

    def value(self, node: Expression) -> Value:
        builder = self.builder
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
                return builder.widen(self.truth(node))
            case tree.Logic():
                return self._logic(node)
            case tree.Choice():
                return self._choice(node)
            case tree.Apply():
                return self._apply(node)
            case tree.Checked():
                return self._checked(node)
            case tree.Reduce(is_let=True):
                with self.clauses(node.clauses):
                    return self.value(node.element)
            case tree.Reduce():
                return builder.widen(self._quantify(node)) if node.function in ("any", "all") else self._reduce(node)
            case tree.Line():
                return builder.widen(self._line(node.cell))
            case tree.Call():
                return self.call(node, needs_value=True)
        raise NotImplementedError(node)

    def as_kind(self, node: Expression, kind: Kind) -> Value:
        return self.reals.of(self.value(node)) if kind is Kind.REAL else self.value(node)

    def _checked(self, node: tree.Checked) -> Value:
        builder = self.builder
        value, limit = self.value(node.value), self.value(node.limit)
        inside = builder.and_(builder.icmp_signed(">=", value, LONG(0)), builder.icmp_signed("<", value, limit))
        builder.require(inside, node.at, node.detail, value)
        return builder.narrowed(value, 0, max(0, builder.range_of(limit)[1] - 1))

    def _operate(self, at: Location, symbol: str, left: Value, right: Value) -> Value:
        if left.type == LONG and right.type == LONG and symbol != "/":
            return integers.operate(self.builder, at, symbol, left, right)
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
                return integers.operate(self.builder, node.at, "-", LONG(0), argument)
            if node.function == "abs":
                return integers.absolute(self.builder, node.at, argument)
        return self.reals.apply(node.at, node.function, argument)

    def _better(self, function: str, best: Value, other: Value) -> Value:
        return self.builder.select(self._compare("<" if function == "min" else ">", other, best), other, best)

    def _logic(self, node: tree.Logic) -> Value:
        builder, kind = self.builder, self.memory.type_of(node.kind)
        result, done = builder.slot(kind), builder.label()
        for operand in node.operands:
            builder.store(value := self.as_kind(operand, node.kind), result)
            if operand is not node.operands[-1]:
                builder.unless(self._compare("!=" if node.operator == "and" else "==", value, LONG(0)), done)
        builder.enter(done)
        return builder.get(result, kind)

    def _choice(self, node: tree.Choice) -> Value:
        builder, kind = self.builder, self.memory.type_of(node.kind)
        result, otherwise, done = builder.slot(kind), builder.label(), builder.label()
        self.test(node.condition, otherwise)
        builder.store(self.as_kind(node.if_true, node.kind), result)
        builder.branch(done)
        builder.position_at_end(otherwise)
        builder.store(self.as_kind(node.if_false, node.kind), result)
        builder.enter(done)
        return builder.get(result, kind)

    def call(self, node: tree.Call, *, needs_value: bool) -> Value:
        builder, function = self.builder, node.function
        pairs = zip(node.arguments, function.parameters, strict=True)
        arguments = [self.as_kind(argument, parameter.kind) for argument, parameter in pairs]
        arguments += [self.memory.address(variable, node.at) for variable in function.borrowed + function.results]
        kind = self.memory.type_of(node.kind)
        result = builder.slot(kind)
        callee = self.unit.function(Variant(function, self.memory.reals, self.counts_iterations, self.memory.log))
        returned = builder.invoke(callee, result, *arguments)
        if not needs_value:
            return None
        builder.require(builder.trunc(returned, BIT), node.at, f"{function.name} ended without returning a number.")
        return builder.get(result, kind)

    # Conditions

    def test(self, node: Expression, otherwise: Label) -> None:
        """Fall through if the expression is true, and else jump."""
        builder = self.builder
        match node:
            case tree.Logic(operator="and"):
                for operand in node.operands:
                    self.test(operand, otherwise)
            case tree.Logic():
                holds = builder.label()
                for operand in node.operands[:-1]:
                    self.test(operand, next_operand := builder.label())
                    builder.branch(holds)
                    builder.position_at_end(next_operand)
                self.test(node.operands[-1], otherwise)
                builder.enter(holds)
            case tree.Compare(operators=(_, _, *_)):
                left = self.value(node.operands[0])
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    builder.unless(self._compare(symbol, left, left := self.value(operand)), otherwise)
            case _:
                builder.unless(self.truth(node), otherwise)

    def truth(self, node: Expression) -> Value:
        """Return whether the expression is true, as one bit."""
        builder = self.builder
        match node:
            case tree.Compare(
                operands=(tree.Line(cell=cell), tree.Number(value=int(bound))), operators=(">=" | ">" as symbol,)
            ) if bound >= 1 and cell.variable.size:
                return builder.trunc(self._line(cell, min(bound, cell.variable.size + 1) + (symbol == ">")), BIT)
            case tree.Compare(operands=(left, right)):
                return self._compare(node.operators[0], self.value(left), self.value(right))
            case tree.Compare() | tree.Logic():
                result, done = builder.slot(BIT, BIT(0)), builder.label()
                self.test(node, done)
                builder.store(BIT(1), result)
                builder.enter(done)
                return builder.get(result, BIT)
            case tree.Member():
                item, found = self.value(node.item), BIT(0)
                for option in node.options:
                    found = builder.or_(found, self._compare("==", item, self.value(option)))
                return found
            case tree.Apply(function="not"):
                return builder.not_(self.truth(node.arguments[0]))
        return self._compare("!=", self.value(node), LONG(0))

    def _compare(self, symbol: str, left: Value, right: Value) -> Value:
        if left.type == LONG and right.type == LONG:
            return self.builder.icmp_signed(symbol, left, right)
        if left.type == LONG or right.type == LONG:
            return self.reals.compare_mixed(symbol, left, right)
        return self.builder.fcmp_ordered(symbol, self.reals.double(left), self.reals.double(right))

    # Generators and loops

    def _quantify(self, node: tree.Reduce) -> Value:
        builder, is_all = self.builder, node.function == "all"
        result, done = builder.slot(BIT, BIT(not is_all)), builder.label()
        with self.clauses(node.clauses):
            truth = self.truth(node.element)
            builder.unless(truth if is_all else builder.not_(truth), done)
        builder.store(BIT(is_all), result)
        builder.enter(done)
        return builder.get(result, BIT)

    def _reduce(self, node: tree.Reduce) -> Value:
        builder, kind = self.builder, self.memory.type_of(node.kind)
        result = builder.slot(kind, self.as_kind(node.default or tree.Number(node.at, Kind.INTEGER, 0), node.kind))
        if node.function == "sum":
            with self.clauses(node.clauses):
                term = self.value(node.element)
                builder.store(self._operate(node.at, "+", self._running_total(result, term), term), result)
            return self._running_total(result, term)

        any_seen = builder.slot(BIT, BIT(0))
        with self.clauses(node.clauses):
            value = self.as_kind(node.element, node.kind)
            better = self._better(node.function, builder.get(result, kind), value)
            builder.store(builder.select(builder.get(any_seen, BIT), better, value), result)
            builder.store(BIT(1), any_seen)
        if node.default is None:
            builder.require(builder.get(any_seen, BIT), node.at, semantics.nothing_to_choose(node.function))
        return builder.get(result, kind)

    def _running_total(self, slot: Value, term: Value) -> Value:
        """A sum has at most `MOST_ITERATIONS` terms, so one of small integers needs no check for overflow."""
        total = self.builder.get(slot, term.type)
        if term.type != LONG:
            return total
        least, most = (bound * semantics.MOST_ITERATIONS for bound in self.builder.range_of(term))
        return self.builder.with_range(
            total, max(min(least, 0), integers.SMALLEST), min(max(most, 0), integers.LARGEST)
        )

    @contextmanager
    def clauses(self, clauses: Sequence[tree.Clause]) -> Iterator[Label]:
        """Repeat what is written inside for each iteration of the clauses. Yields the innermost latch."""
        builder = self.builder
        done = latch = builder.label()
        with ExitStack() as loops:
            for clause in clauses:
                match clause:
                    case tree.Let():
                        self.memory.bound[clause.variable] = self.value(clause.value)
                    case tree.Filter():
                        self.test(clause.condition, latch)
                    case tree.Range():
                        latch = loops.enter_context(self._range(clause, latch))
                        self.meter_iteration(clause)
                    case tree.GroupLoop():
                        cell = loops.enter_context(self._board(clause.cell).group(clause.steps, latch))
                        self.memory.bound[clause.row], self.memory.bound[clause.column], latch = cell
                        self.meter_iteration(clause)
            yield latch
        builder.enter(done)

    def meter_iteration(self, loop: tree.Node) -> None:
        builder = self.builder
        if self.counts_iterations:
            left = builder.increase(builder.field(Context.ITERATIONS), LONG(-1))
            builder.require(builder.icmp_signed(">=", left, LONG(0)), loop.at, semantics.TOO_MANY_ITERATIONS)
        if charge := self.unit.costs.charges.get(loop):
            builder.burn(charge, loop.at)

    @contextmanager
    def _range(self, loop: tree.Range, done: Label) -> Iterator[Label]:
        builder = self.builder
        start, stop, step = (self.value(bound) for bound in (loop.start, loop.stop, loop.step))
        (first, last), (least_stop, most_stop), (least_step, most_step) = map(builder.range_of, (start, stop, step))
        if least_step <= 0 <= most_step:
            builder.require(builder.icmp_signed("!=", step, LONG(0)), loop.at, semantics.ZERO_STEP)
        counter, top, latch = builder.slot(LONG, start), builder.label(), builder.label()
        builder.enter(top)
        index = builder.get(counter)
        if least_step > 0:
            more, span = builder.icmp_signed("<", index, stop), (first, max(first, most_stop - 1))
        elif most_step < 0:
            more, span = builder.icmp_signed(">", index, stop), (min(last, least_stop + 1), last)
        else:
            rising = builder.icmp_signed(">", step, LONG(0))
            more = builder.select(rising, builder.icmp_signed("<", index, stop), builder.icmp_signed(">", index, stop))
            span = min(first, least_stop), max(last, most_stop)
        builder.unless(more, done)
        self.memory.bound[loop.variable] = builder.with_range(index, *span)
        yield latch
        builder.enter(latch)
        may_wrap = span[0] + least_step < integers.SMALLEST or span[1] + most_step > integers.LARGEST
        builder.store(builder.intrinsic("sadd.sat", index, step) if may_wrap else builder.add(index, step), counter)
        builder.branch(top)

    def _line(self, cell: tree.Read, length: int | None = None) -> Value:
        board = self._board(cell)
        arguments = [POINTER(None), board.base, POINTER(None), board.row, board.column]
        return self.builder.call(self.unit.line_finder(board, length), arguments)

    def _board(self, cell: tree.Read) -> BoardEmitter:
        return self.memory.board(cell.variable, [self.value(index) for index in cell.indexes], cell.at)
