"""Emits the listing and the random drawing of moves, by the plans of their actions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from engine.rules import tree
from engine.rules.cost import LITTLE_WORK
from engine.rules.llvm.actions import ActionEmitter, Conjunct
from engine.rules.llvm.bitboards import set_bits
from engine.rules.llvm.builder import BIT, LONG, PREPAID_FUEL, Label, Value
from engine.rules.llvm.statements import Emitter
from engine.rules.vectoriser.stages import Plan, Stage

INSTRUCTIONS_FOR_A_LANE = 40  # With a share of a mispredicted branch.


@dataclass(frozen=True)
class Receiver:
    """What to emit for candidates: `one(move, passes)`, and if it can take them together, `many(first move, mask)`.

    `effort(instructions)` is emitted wherever about that many are run.
    """

    one: Callable[[Value, Value], None]
    many: Callable[[Value, Value], None] | None = None
    effort: Callable[[int], None] = lambda instructions: None


class PlanEmitter(ActionEmitter):
    def __init__(self, emitter: Emitter, plans: Sequence[Plan]) -> None:
        super().__init__(emitter, [plan.action for plan in plans])
        self.plans = plans
        self._settled: dict[tree.Expression, Value] = {}  # Whether a mask has made this test already.

    def legal_moves(self, found: Callable[[Value, Value], None]) -> None:
        """Go through the moves in order. Emit `found(move, is_legal)` for each that may be legal."""
        for plan in self.plans:
            self.guard(plan, done := self.builder.label())
            self.candidates(plan, Receiver(found), with_late_tests=True)
            self.builder.enter(done)

    def guard(self, plan: Plan, otherwise: Label) -> None:
        self.builder.pay(self._work(plan.guard), plan.action.when.at)
        self._tests(plan.guard, otherwise)

    def candidates(
        self, plan: Plan, receiver: Receiver, *, with_late_tests: bool, first_mask: tuple[Value, Value] | None = None
    ) -> None:
        """Emit the receiver for the moves that pass the tests of every stage, once the guard has been passed."""
        charges = self._stage_charges(plan, with_late_tests)
        self.builder.pay(charges[0], plan.action.when.at)

        def descend(order: int, move: Value, tests: Sequence[Conjunct], skip: Label) -> None:
            if order == len(plan.stages):
                if with_late_tests:
                    receiver.one(move, self._last_tests([*tests, *plan.deferred], skip, plan.action))
                else:
                    receiver.one(move, self._last_tests(tests, skip))
                return
            self._tests(tests, skip)
            stage, whole = plan.stages[order], receiver.many if order == len(plan.stages) - 1 else None
            receiver.effort(stage.instructions // 3)  # Most of a long mask is skipped.
            mask = first_mask if first_mask and not order else stage.function and self.mask_of(plan, stage)
            with self._lanes(stage, mask, move, whole) as lane:
                if lane:
                    receiver.effort(INSTRUCTIONS_FOR_A_LANE)
                    if charges[order + 1]:
                        self.builder.burn(charges[order + 1], plan.action.when.at)
                    descend(order + 1, self._bind_lane(plan, stage, move, lane[0]), stage.tests, lane[1])

        descend(0, LONG(plan.action.first), (), done := self.builder.label())
        self.builder.enter(done)

    def mask_of(self, plan: Plan, stage: Stage) -> tuple[Value, Value]:
        """Return the lanes that may pass a stage, and whether its masked tests have been made."""
        builder = self.builder
        earlier = [self.emitter.memory.bound[variable] for variable in plan.action.variables[: stage.first]]
        is_sure = builder.trunc(builder.invoke(stage.function, out := builder.slot(stage.kind), *earlier), BIT)
        return builder.select(is_sure, builder.get(out, stage.kind), stage.kind(2**stage.lanes - 1)), is_sure

    @contextmanager
    def _lanes(
        self,
        stage: Stage,
        masked: tuple[Value, Value] | None,
        move: Value,
        whole: Callable[[Value, Value], None] | None,
    ) -> Iterator[tuple[Value, Label] | None]:
        """Loop over the lanes that the mask leaves, unless no test is left for them and `whole` can take them all."""
        builder = self.builder
        if masked is None:
            with builder.counting(stage.lanes) as lane:
                yield lane
            return
        mask, is_sure = masked
        self._settled |= dict.fromkeys(stage.masked, is_sure)
        done = builder.label()
        unsettled = [test for test in stage.tests if test.condition not in self._settled]
        if whole and not unsettled:
            for test in stage.tests:
                is_sure = builder.and_(is_sure, self._settled[test.condition])
            if not stage.tests:
                whole(move, mask)
                yield None
                builder.enter(done)
                return
            with builder.if_then(is_sure, likely=True):
                whole(move, mask)
                builder.branch(done)
        with set_bits(builder, mask) as (lane, latch):
            yield builder.with_range(lane, 0, stage.lanes - 1), latch
        builder.enter(done)

    def _bind_lane(self, plan: Plan, stage: Stage, move: Value, lane: Value) -> Value:
        """Bind the stage's parameters, and return the first move that has them."""
        builder, action = self.builder, plan.action
        unit = action.strides[stage.end - 1]
        narrow = builder.and_(lane, LONG(0xFFFF)) if stage.end - stage.first > 1 else lane  # For cheaper division.
        for order in range(stage.first, stage.end):
            parameter = action.parameters[order]
            index = builder.udiv(narrow, LONG(action.strides[order] // unit))
            self._bind(parameter, builder.urem(index, LONG(len(parameter.values))) if order > stage.first else index)
        return builder.add(move, builder.mul(lane, LONG(unit)))

    def _stage_charges(self, plan: Plan, with_late_tests: bool) -> list[int]:
        """Return the fuel to burn before the stages and in each. Little work is paid for by the stage around it."""
        charges = [0, *(self._work(stage.tests) for stage in plan.stages)]
        charges[-1] += self._work(plan.deferred) if with_late_tests else 0
        for order, stage in reversed(list(enumerate(plan.stages))):
            charges[order] += PREPAID_FUEL if stage.function else 0
            if (inner := charges[order + 1] * stage.lanes) <= LITTLE_WORK:
                charges[order : order + 2] = charges[order] + inner, 0
        return charges

    def _test(self, test: Conjunct, otherwise: Label) -> None:
        if test.condition not in self._settled:
            super()._test(test, otherwise)
            return
        with self.builder.if_then(self.builder.not_(self._settled[test.condition]), likely=False):
            super()._test(test, otherwise)

    def _can_be_last(self, test: Conjunct) -> bool:
        return test.condition not in self._settled and super()._can_be_last(test)
