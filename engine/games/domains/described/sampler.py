"""Compiles the drawing of one random legal move, which is what a playout spends its time on.

Each action offers candidates, and reservoir sampling picks one, so no list is made. An action that was last seen to be
dense offers all its moves untested. Only the candidate that was picked takes the tests that it has been spared; if it
fails, the draw starts again. Every legal move is a candidate in every round, so the draw is exact.
"""

import math
from collections.abc import Sequence

from llvmlite import ir

from engine.games.domains.described.rules import DENSE_OFFSET
from engine.rules import tree
from engine.rules.checker.actions import Action
from engine.rules.llvm.bitboards import count_moves, nth_move
from engine.rules.llvm.builder import BIT, BYTE, INT, LONG, POINTER, PREPAID_FUEL, FunctionBuilder, Value
from engine.rules.vectoriser.moves import PlanEmitter, Receiver
from engine.rules.vectoriser.stages import Plan

NO_MOVE, DRAWN, GAVE_UP = range(3)
DENSITY = 5  # An action is dense if one of its moves in this many is a candidate.
WIDEST_CHEAP_MASK = 128
ROUNDS_WHILE_DENSE, MOST_ROUNDS = 16, 20
LARGEST_WEIGHT = 2**32
WIDE = ir.IntType(128)
# Knuth's linear congruential generator from MMIX. Its upper bits are good enough, and it takes four cycles.
MULTIPLIER, INCREMENT = 6364136223846793005, 1442695040888963407


def constant_weights(actions: Sequence[Action]) -> list[int] | None:
    """Return integers in the ratio of the actions' weights, if those are constant and none is negligible."""
    amounts = [action.amount for action in actions]
    weights = [1 if each is None else each.value if isinstance(each, tree.Number) else 0 for each in amounts]
    if weights and not 0 < max(weights) <= min(weights) * LARGEST_WEIGHT / 2**12:
        return None
    return [1 if len(set(weights)) == 1 else round(each / max(weights) * LARGEST_WEIGHT) for each in weights]


def next_seed(builder: FunctionBuilder, state: Value) -> Value:
    """A step of wyrand, as in `Random`, so that the streams of successive draws are unrelated."""
    count = builder.increase(state, LONG(0xA0761D6478BD642F))
    product = builder.mul(builder.zext(count, WIDE), builder.zext(builder.xor(count, LONG(0xE7037ED1A0B428DB)), WIDE))
    return builder.trunc(builder.xor(product, builder.lshr(product, WIDE(64))), LONG)


def random_below(builder: FunctionBuilder, state: Value, limit: Value) -> Value:
    builder.store(builder.add(builder.mul(builder.get(state), LONG(MULTIPLIER)), LONG(INCREMENT)), state)
    product = builder.mul(builder.zext(builder.get(state), WIDE), builder.zext(limit, WIDE))
    return builder.trunc(builder.lshr(product, WIDE(64)), LONG)


class SamplerEmitter:
    """Writes an entry point whose argument is a seed. It puts the move in `out`, and returns `DRAWN` or why not.

    The weights count if the seed is odd. `first_flag` is the first action's bit in the frame's `dense`.
    """

    def __init__(self, moves: PlanEmitter, weights: Sequence[int], first_flag: int) -> None:
        self.moves, self.builder, self.weights, self.first_flag = moves, moves.builder, weights, first_flag
        builder = self.builder
        widths = [plan.stages[-1].kind.width for plan in moves.plans if plan.stages and plan.stages[-1].function]
        self.kind = ir.IntType(max(widths, default=64))
        self.state = builder.slot(LONG, builder.arguments[0])
        self.dense = builder.element(builder.cells, BYTE, DENSE_OFFSET)
        # The reservoir: the weight offered so far, and the candidates that it holds, as a first move and a mask.
        self.total, self.first, self.mask = builder.slot(LONG), builder.slot(LONG), builder.slot(self.kind)
        self.untested = builder.slot(BIT)
        self.has_masks = bool(widths)

    def emit(self) -> None:
        builder, plans = self.builder, self.moves.plans
        with builder.counting(MOST_ROUNDS) as (round_, again):
            builder.store(LONG(0), self.total)
            builder.store(LONG(0), self.first)
            builder.store(self.kind(1), self.mask)
            builder.store(BIT(0), self.untested)
            for order, plan in enumerate(plans):
                self._offer_action(plan, order)
            with builder.if_then(builder.icmp_unsigned("==", builder.get(self.total), LONG(0)), likely=False):
                builder.ret(INT(NO_MOVE))
            move = builder.get(self.first)
            if self.has_masks:
                mask = builder.get(self.mask, self.kind)
                move = builder.add(move, nth_move(builder, mask, self._below(count_moves(builder, mask))))
            builder.store(builder.trunc(move, INT), builder.out)
            with builder.if_then(builder.get(self.untested, BIT)):
                self._test(move, round_, again)
            builder.ret(INT(DRAWN))
            builder.position_at_end(builder.label())
        builder.ret(INT(GAVE_UP))

    def _test(self, move: Value, round_: Value, again: ir.Block) -> None:
        """A fault here is left to the listing of all moves, which may rule the move out before reaching it."""
        builder, faulted, legal = self.builder, self.builder.label(), self.builder.label()
        with builder.catching_faults(faulted):
            passes = builder.invoke(self.moves.emitter.unit.entries["test_move"], POINTER(None), move)
        builder.unless(builder.icmp_signed("==", passes, INT(0)), legal)
        builder.burn(2 * PREPAID_FUEL, tree.Location(()))
        is_sparse = builder.icmp_unsigned(">=", round_, LONG(ROUNDS_WHILE_DENSE))
        builder.store(builder.select(is_sparse, LONG(0), builder.get(self.dense)), self.dense)
        builder.branch(again)
        builder.position_at_end(faulted)
        builder.ret(INT(GAVE_UP))
        builder.position_at_end(legal)

    def _offer_action(self, plan: Plan, order: int) -> None:
        builder, action, done = self.builder, plan.action, self.builder.label()
        self.moves.guard(plan, done)
        weight = LONG(1)
        if set(self.weights) != {1}:
            weight = builder.select(builder.trunc(builder.arguments[0], BIT), LONG(self.weights[order]), weight)
        flag = self.first_flag + order
        may_be_dense = flag < 64 and not _is_one_cheap_mask(plan)
        if may_be_dense:
            with builder.if_then(builder.trunc(builder.lshr(builder.get(self.dense), LONG(flag)), BIT)):
                move = builder.add(LONG(action.first), self._below(LONG(action.count)))
                self._offer(move, self.kind(1), builder.mul(LONG(action.count), weight), untested=True)
                builder.branch(done)

        found = builder.slot(LONG, LONG(0))

        def offer(first: Value, mask: Value, count: Value) -> None:
            builder.increase(found, count)
            self._offer(first, mask, builder.mul(count, weight), untested=plan.has_late_tests)

        receiver = Receiver(
            lambda move, passes: offer(move, self.kind(1), builder.widen(passes)),
            lambda first, mask: offer(first, builder.zext(mask, self.kind), count_moves(builder, mask)),
        )
        self.moves.candidates(plan, receiver, with_late_tests=False)
        if may_be_dense:
            is_dense = builder.icmp_unsigned(">=", builder.get(found), LONG(math.ceil(action.count / DENSITY)))
            builder.store(
                builder.or_(builder.get(self.dense), builder.shl(builder.widen(is_dense), LONG(flag))), self.dense
            )
        builder.enter(done)

    def _offer(self, first: Value, mask: Value, weight: Value, *, untested: bool) -> None:
        builder = self.builder
        is_taken = builder.icmp_unsigned("<", self._below(builder.increase(self.total, weight)), weight)
        for slot, value in (self.first, first), (self.mask, mask), (self.untested, BIT(untested)):
            builder.store(builder.unpredictable_select(is_taken, value, builder.get(slot, value.type)), slot)

    def _below(self, limit: Value) -> Value:
        return random_below(self.builder, self.state, limit)


def _is_one_cheap_mask(plan: Plan) -> bool:
    match plan.stages:
        case []:
            return True
        case [stage] if stage.function and stage.lanes <= WIDEST_CHEAP_MASK:
            return all(test.condition in stage.masked for test in stage.tests)
    return False
