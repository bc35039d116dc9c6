"""Symbolic execution: constants are worked out, and a subclass says what becomes of everything else.

Each node is turned into a closure once, since the same trees are run thousands of times.
"""

import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import Any

from engine.rules import semantics, tree
from engine.rules.semantics import Undefined

Thunk = Callable[[], Any]

STEPS_PER_CHECK = 2_048
IN_MEMORY = (tree.Role.STATE, tree.Role.INPUT)


class Symbol:
    """A value that depends on the variables in memory."""

    __slots__ = ()


class Contradiction(Exception):
    """What was assumed cannot hold."""


class Intractable(Exception):
    """The analysis cannot follow a node, for the reason given."""

    def __init__(self, at: tree.Location, reason: str) -> None:
        super().__init__(at.describe(reason))
        self.at = at


class Jump(Enum):
    BREAK, CONTINUE, RETURN = range(3)


class SymbolicExecutor:
    """A fault raises `Undefined`. Loop iterations are counted in `steps`, and `check` is called every so often."""

    def __init__(self) -> None:
        self.bindings: dict[tree.Variable, Any] = {}  # A local array is a list of its cells.
        self.returned: Any = None
        self.steps = self._next_check = 0
        self._thunks: dict[tuple[tree.Node, bool | None], Thunk] = {}
        self._tables: dict[tree.Variable, list[Any]] = {}

    # What a subclass supplies. Bar `load` and `store`, each is called only if a symbol is involved.

    def load(self, variable: tree.Variable, cell: int) -> Any:
        raise NotImplementedError

    def store(self, variable: tree.Variable, cell: int, value: Any) -> None:
        raise NotImplementedError

    def operate(self, node: tree.Node, symbol: str, left: Any, right: Any) -> Any:
        raise NotImplementedError

    def apply(self, node: tree.Node, function: str, arguments: Sequence[Any]) -> Any:
        raise NotImplementedError

    def total(self, node: tree.Node, values: Sequence[Any]) -> Any:
        raise NotImplementedError

    def decide(self, node: tree.Node, value: Symbol) -> bool:
        """Choose whether a symbol counts as true."""
        raise NotImplementedError

    def concretise(self, node: tree.Node, value: Symbol, limit: int | None) -> int:
        """Choose the integer that a symbol stands for. Only those from 0 up to `limit`, if given, are of use."""
        raise NotImplementedError

    def constrain(self, node: tree.Node, value: Symbol, truth: bool) -> None:
        """Take it that a symbol counts as true, or as false."""
        raise NotImplementedError

    def check(self, node: tree.Node) -> None:
        """Raise if the run has taken too long."""

    # Running

    def value(self, node: tree.Expression) -> Any:
        return self._compiled(node)()

    def assume(self, node: tree.Expression, truth: bool = True) -> None:
        """Run a condition that is known to hold. Its conjuncts go to `constrain`, and need no decision."""
        self._assumption(node, truth)()

    def perform(self, block: tree.Block) -> Jump | None:
        for statement in block:
            jump: Jump | None = self._compiled(statement)()
            if jump:
                return jump
        return None

    def step(self, node: tree.Node, count: int = 1) -> None:
        self.steps += count
        if self.steps >= self._next_check:
            self._next_check = self.steps + STEPS_PER_CHECK
            self.check(node)

    def _compiled(self, node: tree.Node) -> Thunk:
        if (thunk := self._thunks.get((node, None))) is None:
            thunk = self._statement(node) if isinstance(node, tree.Statement) else self._expression(node)
            if getattr(node, "kind", None) is tree.Kind.REAL:
                thunk = _as_real(thunk)
            self._thunks[node, None] = thunk
        return thunk

    def _test(self, node: tree.Expression) -> Callable[[], bool]:
        thunk = self._compiled(node)
        return lambda: self.decide(node, value) if isinstance(value := thunk(), Symbol) else bool(value)

    def _integer(self, node: tree.Expression, limit: int | None = None) -> Callable[[], int]:
        thunk = self._compiled(node)
        return lambda: self.concretise(node, value, limit) if isinstance(value := thunk(), Symbol) else value

    def _binary(self, node: tree.Node, symbol: str, left: Any, right: Any) -> Any:
        if isinstance(left, Symbol) or isinstance(right, Symbol):
            return self.operate(node, symbol, left, right)
        return semantics.operate(symbol, left, right)

    def _function(self, node: tree.Node, function: str, values: Sequence[Any]) -> Any:
        if any(isinstance(value, Symbol) for value in values):
            return self.apply(node, function, values)
        return semantics.apply(function, *values)

    # Expressions

    def _expression(self, node: tree.Node) -> Thunk:
        match node:
            case tree.Number(value=number):
                return lambda: number
            case tree.Read():
                return self._read(node)
            case tree.Arithmetic() | tree.Compare(operators=(_,)):
                return self._arithmetic(node)
            case tree.Compare():
                return self._chain(node)
            case tree.Logic():
                return self._logic(node)
            case tree.Choice():
                test, yes, no = self._test(node.condition), self._compiled(node.if_true), self._compiled(node.if_false)
                return lambda: yes() if test() else no()
            case tree.Member():
                return self._member(node)
            case tree.Checked():
                value, limit = self._integer(node.value), self._integer(node.limit)
                return lambda: _in_bounds(value(), limit())
            case tree.Apply(function=function) if function in semantics.FUNCTIONS:
                arguments = list(map(self._compiled, node.arguments))
                return lambda: self._function(node, function, [argument() for argument in arguments])
            case tree.Reduce():
                return self._reduce(node)
            case tree.Call():
                return self._call(node)
        raise Intractable(node.at, "This looks at a whole board.")

    def _cell(self, node: tree.Read) -> Callable[[], int]:
        """Return a function that gives the place of a cell in its array, row after row."""
        sides = zip(node.indexes, node.variable.shape, strict=True)
        indexes = [(self._integer(index, length), length) for index, length in sides]

        def locate() -> int:
            cell = 0
            for thunk, length in indexes:
                if not 0 <= (index := thunk()) < length:
                    raise Undefined(semantics.outside_array(node.variable.name, length, index))
                cell = cell * length + index
            return cell

        return locate

    def _read(self, node: tree.Read) -> Thunk:
        variable, bindings, locate = node.variable, self.bindings, self._cell(node)
        if variable.values is not None:
            if variable not in self._tables:
                self._tables[variable] = variable.values.ravel().tolist()
            table = self._tables[variable]
            return lambda: table[locate()]
        if variable.role in IN_MEMORY:
            return lambda: self.load(variable, locate())
        if variable.shape:
            return lambda: self._local_array(variable)[locate()]
        if variable.role is tree.Role.LOCAL:
            return lambda: bindings.get(variable, 0)  # To read it before it is set is a fault, so any value will do.
        return functools.partial(operator.getitem, bindings, variable)

    def _local_array(self, variable: tree.Variable) -> list[Any]:
        if variable not in self.bindings:
            self.bindings[variable] = [0] * variable.size
        cells: list[Any] = self.bindings[variable]
        return cells

    def _arithmetic(self, node: tree.Arithmetic | tree.Compare) -> Thunk:
        first, *others = map(self._compiled, node.operands)
        steps, binary = list(zip(node.operators, others, strict=True)), self._binary

        def run() -> Any:
            value = first()
            for symbol, operand in steps:
                value = binary(node, symbol, value, operand())
            return value

        return run

    def _links(self, node: tree.Compare) -> Iterator[Any]:
        left = self.value(node.operands[0])
        for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
            yield self._binary(node, symbol, left, left := self.value(operand))

    def _chain(self, node: tree.Compare) -> Thunk:
        return lambda: int(
            all(self.decide(node, link) if isinstance(link, Symbol) else link for link in self._links(node))
        )

    def _logic(self, node: tree.Logic) -> Thunk:
        *leading, last = map(self._compiled, node.operands)
        settles = node.operator == "or"

        def run() -> Any:
            for operand in leading:
                value = operand()
                if (self.decide(node, value) if isinstance(value, Symbol) else bool(value)) == settles:
                    return value
            return last()

        return run

    def _member(self, node: tree.Member) -> Thunk:
        def run() -> Any:
            item, found = self.value(node.item), 0
            for option in node.options:
                found = self._binary(node, "|", found, self._binary(node, "==", item, self.value(option)))
            return found

        return run

    def _reduce(self, node: tree.Reduce) -> Thunk:
        loop, element, test = self._loop(node.clauses), self._compiled(node.element), self._test(node.element)

        def add() -> Any:
            values = [element() for _ in loop()]
            if any(isinstance(value, Symbol) for value in values):
                return values[0] if len(values) == 1 else self.total(node, values)
            return functools.reduce(lambda a, b: self._binary(node, "+", a, b), values, 0)

        def choose() -> Any:
            default = [] if node.default is None else [self.value(node.default)]
            values = []
            for _ in loop():
                values.append(element())
                if first_is_best:
                    break
            if not values and not default:
                raise Undefined(semantics.nothing_to_choose(node.function))
            return self._function(node, node.function, values) if len(values) > 1 else (values or default)[0]

        if node.function in ("all", "any"):
            quantifier = all if node.function == "all" else any
            return lambda: int(quantifier(test() for _ in loop()))
        first_is_best = _first_is_best(node)
        return add if node.function == "sum" else choose

    def _enter(self, node: tree.Call) -> None:
        self.step(node)
        values = [self.value(argument) for argument in node.arguments]
        self.bindings.update(zip(node.function.parameters, values, strict=True))

    def _call(self, node: tree.Call) -> Thunk:
        def run() -> Any:
            self._enter(node)
            return self.returned if self.perform(node.function.body) else 0

        return run

    def _loop(self, clauses: Sequence[tree.Clause]) -> Callable[[], Iterator[None]]:
        """Return a generator function that yields once for each iteration, with the clauses' variables bound."""
        if not clauses:
            return lambda: iter((None,))
        clause, inner, bindings = clauses[0], self._loop(clauses[1:]), self.bindings
        match clause:
            case tree.Filter():
                test = self._test(clause.condition)
                return lambda: inner() if test() else iter(())
            case tree.Let(variable=variable):
                value = self._compiled(clause.value)

                def let() -> Iterator[None]:
                    bindings[variable] = value()
                    return inner()

                return let
            case tree.Range(variable=variable):
                start, stop, step = map(self._integer, (clause.start, clause.stop, clause.step))

                def count() -> Iterator[None]:
                    bounds = start(), stop(), step()
                    if bounds[2] == 0:
                        raise Undefined(semantics.ZERO_STEP)
                    for bindings[variable] in range(*bounds):
                        self.step(clause)
                        yield from inner()

                return count
        raise Intractable(clause.at, "This looks at a whole board.")

    # Statements

    def _statement(self, node: tree.Statement) -> Thunk:
        match node:
            case tree.Assign():
                return self._assign(node)
            case tree.Perform():
                return lambda: self._discard(node.call)
            case tree.Allocate(variable=variable):
                return lambda: self._allocate(node, variable)
            case tree.If():
                branches = [(self._test(condition), block) for condition, block in node.branches]
                return lambda: self.perform(next((block for test, block in branches if test()), node.otherwise))
            case tree.While():
                test = self._test(node.condition)
                return lambda: self._repeat(node, iter(test, False), node.body)
            case tree.For():
                loop = self._loop(node.clauses)
                return lambda: self._repeat(node, loop(), node.body)
            case tree.Break() | tree.Continue():
                return lambda: Jump.BREAK if isinstance(node, tree.Break) else Jump.CONTINUE
            case tree.Return():
                return lambda: self._return(node)
        raise Intractable(node.at, "This statement cannot be analysed.")

    def _assign(self, node: tree.Assign) -> Thunk:
        variable, thunk, locate = node.target.variable, self._compiled(node.value), self._cell(node.target)

        def run() -> None:
            value = thunk()
            if variable.role in IN_MEMORY:
                self.store(variable, locate(), value)
            elif variable.shape:
                self._local_array(variable)[locate()] = value
            else:
                self.bindings[variable] = value

        return run

    def _discard(self, call: tree.Call) -> None:
        self.value(call)

    def _allocate(self, node: tree.Node, variable: tree.Variable) -> None:
        self.step(node, variable.size // 64)
        self.bindings[variable] = [0] * variable.size

    def _repeat(self, node: tree.Node, iterations: Iterator[object], body: tree.Block) -> Jump | None:
        for _ in iterations:
            self.step(node)
            if (jump := self.perform(body)) in (Jump.BREAK, Jump.RETURN):
                return jump if jump is Jump.RETURN else None
        return None

    def _return(self, node: tree.Return) -> Jump:
        self.returned = 0 if node.value is None else self.value(node.value)
        return Jump.RETURN

    # Assumptions

    def _assumption(self, node: tree.Expression, truth: bool) -> Thunk:
        if (thunk := self._thunks.get((node, truth))) is None:
            self._thunks[node, truth] = thunk = self._split(node, truth)
        return thunk

    def _require(self, node: tree.Node, value: Any, truth: bool) -> None:
        if isinstance(value, Symbol):
            self.constrain(node, value, truth)
        elif bool(value) != truth:
            raise Contradiction

    def _split(self, node: tree.Expression, truth: bool) -> Thunk:
        match node:
            case tree.Apply(function="not"):
                return self._assumption(node.arguments[0], not truth)
            case tree.Logic() if (node.operator == "and") == truth:
                parts = [self._assumption(operand, truth) for operand in node.operands]
                return lambda: [part() for part in parts]
            case tree.Logic():
                tests, last = list(map(self._test, node.operands[:-1])), self._assumption(node.operands[-1], truth)
                return lambda: any(test() == truth for test in tests) or last()
            case tree.Choice():
                test = self._test(node.condition)
                yes, no = self._assumption(node.if_true, truth), self._assumption(node.if_false, truth)
                return lambda: yes() if test() else no()
            case tree.Compare(operators=(_, _, *_)) if truth:
                return lambda: self._assume_chain(node)
            case tree.Reduce() if node.is_let or node.function == ("all" if truth else "any"):
                loop, element = self._loop(node.clauses), self._assumption(node.element, truth)
                return lambda: [element() for _ in loop()]
            case tree.Call(function=tree.Function(body=(*before, tree.Return(value=tree.Expression() as result)))):
                return functools.partial(self._assume_call, node, tuple(before), result, truth)
        thunk = self._compiled(node)
        return lambda: self._require(node, thunk(), truth)

    def _assume_chain(self, node: tree.Compare) -> None:
        for link in self._links(node):
            self._require(node, link, True)

    def _assume_call(self, node: tree.Call, before: tree.Block, result: tree.Expression, truth: bool) -> None:
        self._enter(node)
        if self.perform(before):
            self._require(node, self.returned, truth)
        else:
            self.assume(result, truth)


def _as_real(thunk: Thunk) -> Thunk:
    return lambda: float(value) if isinstance(value := thunk(), int) else value


def _in_bounds(index: int, limit: int) -> int:
    if not 0 <= index < limit:
        raise Undefined(f"Index {index} is outside its row.")
    return index


def _first_is_best(node: tree.Reduce) -> bool:
    """Recognise `min(i for i in range(…) if …)`, whose later tests need no decisions."""
    match node.clauses, node.element:
        case (tree.Range(step=tree.Number(value=step)) as loop, *rest), tree.Read(variable=variable):
            in_order = (step > 0) == (node.function == "min")
            only_filters = all(isinstance(clause, tree.Filter) and tree.is_pure(clause) for clause in rest)
            return variable is loop.variable and in_order and only_filters
    return False
