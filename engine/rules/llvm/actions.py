"""Emits the search for legal moves, and the choice of an action by a move's number."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np
from llvmlite import ir

from engine.rules import tree
from engine.rules.checker.actions import Action, Parameter
from engine.rules.cost import LITTLE_WORK
from engine.rules.llvm.builder import BIT, DOUBLE, INT, LONG, POINTER, PREPAID_FUEL, Label, Value
from engine.rules.llvm.statements import Emitter
from engine.rules.semantics import OVERFLOW

FEWEST_MOVES_TO_SPECULATE = 32
LARGEST_AMOUNT = 1e100  # So that sums of them stay finite.


@dataclass(frozen=True)
class Conjunct:
    """Part of a `when`. A speculative one is tried early, so it may rule moves out but may not fault."""

    condition: tree.Expression
    is_speculative: bool = False


def schedule(action: Action) -> list[list[Conjunct]]:
    """Split a `when` at each `and`, and give the tests to make once 0, 1, 2, … parameters are known.

    Each is made as early as it can be, so that one test rules out all the combinations of the later parameters.
    """
    levels: list[list[Conjunct]] = [[] for _ in range(len(action.parameters) + 1)]
    level_of = {parameter.variable: level for level, parameter in enumerate(action.parameters, start=1)}
    reached = 0
    for condition in _conjuncts(action.when):
        earliest = max((level_of.get(variable, 0) for variable in tree.variables_in(condition)), default=0)
        if earliest < reached and action.count >= FEWEST_MOVES_TO_SPECULATE:
            levels[earliest].append(Conjunct(condition, is_speculative=True))
        reached = max(reached, earliest)
        levels[reached].append(Conjunct(condition))
    return levels


def _conjuncts(condition: tree.Expression) -> Iterator[tree.Expression]:
    if isinstance(condition, tree.Logic) and condition.operator == "and":
        for operand in condition.operands:
            yield from _conjuncts(operand)
    else:
        yield condition


class ActionEmitter:
    """Writes into one entry point, for actions whose moves are numbered one after another."""

    def __init__(self, emitter: Emitter, actions: Sequence[Action]) -> None:
        self.emitter, self.builder, self.actions = emitter, emitter.builder, actions
        self._trial_cells: Value = None

    def scan(self, found: Callable[[Value, Value], None], start: Value = None) -> None:
        """Go through the moves in order, from `start`. Emit `found(move, is_legal)` for each that may be legal."""
        plans = [(action, levels := schedule(action), self._charges(action, levels)) for action in self.actions]
        if plans:
            self.builder.pay(sum(charges[0] for _, _, charges in plans), self.actions[0].when.at)
        for action, levels, charges in plans:
            self._scan(action, levels, charges, found, start)

    def _scan(
        self,
        action: Action,
        levels: list[list[Conjunct]],
        charges: list[int],
        found: Callable[[Value, Value], None],
        start: Value,
    ) -> None:
        builder = self.builder
        done = skip = builder.label()
        move = LONG(action.first)
        if start is not None:
            builder.unless(builder.icmp_signed("<", start, LONG(action.first + action.count)), done)
        with ExitStack() as loops:
            for level, (parameter, stride) in enumerate(zip(action.parameters, action.strides, strict=True)):
                self._tests(levels[level], skip)
                first = LONG(0)
                if start is not None:
                    first = builder.udiv(builder.intrinsic("smax", builder.sub(start, move), LONG(0)), LONG(stride))
                index, skip = loops.enter_context(builder.counting(len(parameter.values), first))
                if charges[level + 1]:
                    builder.burn(charges[level + 1], action.when.at)
                self._bind(parameter, index)
                move = builder.add(move, builder.mul(index, LONG(stride)))
            found(move, self._last_tests(levels[-1], skip, action))
        builder.enter(done)

    def _last_tests(self, tests: Sequence[Conjunct], otherwise: Label, action: Action | None = None) -> Value:
        """Make some tests and the action's `after`. Return the outcome of the last: a branch would be mispredicted."""
        if action and action.after:
            self._tests(tests, otherwise)
            return self.holds_after(action)
        if not tests or not self._can_be_last(tests[-1]):
            self._tests(tests, otherwise)
            return BIT(1)
        self._tests(tests[:-1], otherwise)
        self.emitter.begin(tests[-1].condition)
        return self.emitter.truth(tests[-1].condition)

    def _can_be_last(self, test: Conjunct) -> bool:
        return not test.is_speculative

    def holds_after(self, action: Action) -> Value:
        """Make the move on a copy of the cells, and return whether its `after` holds there."""
        builder, unit = self.builder, self.emitter.unit
        assert action.after is not None
        if self._trial_cells is None:
            self._trial_cells = builder.slot(ir.ArrayType(LONG, unit.layout.padded_size // 8 + 1))
        builder.copy(self._trial_cells, builder.cells, unit.layout.size)
        values = [self.emitter.memory.bound[variable] for variable in action.variables]
        return builder.trunc(builder.invoke(self._trial(action), POINTER(None), *values, cells=self._trial_cells), BIT)

    def _trial(self, action: Action) -> ir.Function:
        unit, name = self.emitter.unit, f"after.{action.first}"
        if name not in unit.module.globals:
            assert action.after is not None
            with unit.internal_function(name, *[LONG] * len(action.parameters)) as builder:
                emitter = type(self.emitter)(unit, builder, self.emitter.memory.reals)
                for parameter, value in zip(action.parameters, builder.arguments, strict=True):
                    bounds = min(parameter.values), max(parameter.values)
                    emitter.memory.bound[parameter.variable] = builder.with_range(value, *bounds)
                builder.burn(PREPAID_FUEL + unit.layout.size // 32, action.after.at)
                unit.begin_move(builder, action)
                emitter.perform(action.do)
                emitter.require_true(action.after, fails := builder.label())
                builder.ret(INT(1))
                builder.position_at_end(fails)
                builder.ret(INT(0))
        return unit.module.globals[name]

    def _charges(self, action: Action, levels: list[list[Conjunct]]) -> list[int]:
        """Return the fuel to burn at each level. A level with little work in all is paid for by the one around it."""
        charges = [self._work(tests) for tests in levels]
        for level in reversed(range(len(action.parameters))):
            inner_work = charges[level + 1] * len(action.parameters[level].values)
            if inner_work <= LITTLE_WORK:
                charges[level : level + 2] = charges[level] + inner_work, 0
        return charges

    def require_legal(self, move: Value, otherwise: Label) -> None:
        """Fall through if a move is legal, and else jump. It makes the same tests as `scan`, so it faults alike."""
        for action in self.dispatch(move):
            tests = [test for level in schedule(action) for test in level]
            self.builder.pay(self._work(tests), action.when.at)
            self._tests(tests, otherwise)
            if action.after:
                self.builder.unless(self.holds_after(action), otherwise)

    def amount(self, what: str) -> None:
        """Write the weight or the cost of the move in the argument to `out`."""
        builder = self.builder
        for action in self.dispatch(builder.arguments[0]):
            if action.amount is None:
                builder.store(DOUBLE(1), builder.out)
                continue
            amount = self.emitter.reals.double(self.emitter.evaluate(action.amount))
            builder.require(
                builder.fcmp_ordered(">=", amount, DOUBLE(0)), action.amount.at, f"{what} cannot be negative."
            )
            builder.require(builder.fcmp_ordered("<=", amount, DOUBLE(LARGEST_AMOUNT)), action.amount.at, OVERFLOW)
            builder.store(amount, builder.out)

    def dispatch(self, move: Value) -> Iterator[Action]:
        """Yield each action in turn, with its parameters bound, for the caller to write what happens in its case."""
        done = self.builder.label()
        yield from self._bisect(move, self.actions, done)
        self.builder.enter(done)

    def _bisect(self, move: Value, actions: Sequence[Action], done: Label) -> Iterator[Action]:
        builder = self.builder
        if len(actions) > 1:
            middle = len(actions) // 2
            builder.unless(builder.icmp_unsigned("<", move, LONG(actions[middle].first)), later := builder.label())
            yield from self._bisect(move, actions[:middle], done)
            builder.position_at_end(later)
            yield from self._bisect(move, actions[middle:], done)
        elif actions:
            action = actions[0]
            offset = builder.and_(builder.sub(move, LONG(action.first)), LONG(0xFFFF))  # Narrow division is cheaper.
            for order, (parameter, stride) in enumerate(zip(action.parameters, action.strides, strict=True)):
                index = builder.udiv(offset, LONG(stride))
                self._bind(parameter, builder.urem(index, LONG(len(parameter.values))) if order else index)
            yield action
            builder.leave(done)

    def _bind(self, parameter: Parameter, index: Value) -> None:
        builder, values = self.builder, parameter.values
        if isinstance(values, range):
            value = builder.add(LONG(values.start), builder.mul(index, LONG(values.step)))
        else:
            table = self.emitter.unit.tables.address(builder, tree.constant("", np.array(values, dtype=np.int64)))
            value = builder.get(builder.element(table, LONG, index))
        self.emitter.memory.bound[parameter.variable] = builder.with_range(value, min(values), max(values))

    def _work(self, tests: Sequence[Conjunct]) -> int:
        return int(self.emitter.unit.costs.of(*(test.condition for test in tests)).work) + 2

    def _tests(self, tests: Sequence[Conjunct], otherwise: Label) -> None:
        for test in tests:
            self._test(test, otherwise)

    def _test(self, test: Conjunct, otherwise: Label) -> None:
        self.emitter.begin(test.condition)
        if test.is_speculative:
            with self.builder.catching_faults(onward := self.builder.label()):
                self.emitter.test(test.condition, otherwise)
            self.builder.enter(onward)
        else:
            self.emitter.test(test.condition, otherwise)
