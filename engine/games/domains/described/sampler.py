"""Compiles the drawing of one random legal move, which is what a playout spends its time on.

Each action offers candidates, and reservoir sampling picks one, so no list is made. An action that was last seen to be
dense offers its moves untested, bar a first mask such as "my pieces". Only the candidate that was picked takes the
tests that it has been spared; if it fails, the draw starts again. Every legal move is always a candidate, so the draw
is exact.
"""

from collections.abc import Sequence

from llvmlite import ir

from engine.games.domains.described.rules import DENSE_OFFSET
from engine.rules import tree
from engine.rules.checker.actions import Action
from engine.rules.llvm.bitboards import count_moves, nth_move
from engine.rules.llvm.builder import BIT, BYTE, INT, LONG, POINTER, PREPAID_FUEL, FunctionBuilder, Value
from engine.rules.vectoriser.moves import PlanEmitter, Receiver
from engine.rules.vectoriser.stages import Plan, Stage

NO_MOVE, DRAWN, GAVE_UP = range(3)
# An action is dense if trying its moves at random costs less than finding them. A try ends in a mispredicted branch
# that waits for the move to be decoded, so it costs as many instructions as this for each parameter.
TRY_COST = 120
WIDEST_CHEAP_MASK = 128
TRIES_WHILE_DENSE = 10
MOST_TRIES = 24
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
        self.kind = ir.IntType(max((stage.kind.width for stage in _masks(moves.plans)), default=64))
        self.state = builder.slot(LONG, builder.arguments[0])
        self.dense = builder.element(builder.cells, BYTE, DENSE_OFFSET)
        # The reservoir has the weight offered so far, and holds one offer: `run` moves for each bit of a mask.
        self.total, self.weight, self.first, self.run = (builder.slot(LONG) for _ in range(4))
        self.mask, self.untested = builder.slot(self.kind), builder.slot(BIT)

    def emit(self) -> None:
        builder = self.builder
        failures = builder.slot(LONG, LONG(0))
        builder.enter(new_round := builder.label())
        for slot, value in (self.total, 0), (self.weight, 0), (self.first, 0), (self.run, 1):
            builder.store(LONG(value), slot)
        builder.store(self.kind(1), self.mask)
        builder.store(BIT(0), self.untested)
        for order, plan in enumerate(self.moves.plans):
            self._offer_action(plan, order)
        with builder.if_then(builder.icmp_unsigned("==", builder.get(self.total), LONG(0)), likely=False):
            builder.ret(INT(NO_MOVE))

        builder.enter(new_try := builder.label())
        move, is_legal = self._pick(), builder.label()
        builder.unless(builder.get(self.untested, BIT), is_legal)
        builder.unless(builder.not_(self._passes(move)), is_legal)
        builder.burn(2 * PREPAID_FUEL, tree.Location(()))
        failed = builder.increase(failures, LONG(1))
        with builder.if_then(builder.icmp_unsigned(">=", failed, LONG(TRIES_WHILE_DENSE)), likely=False):
            with builder.if_then(builder.icmp_unsigned(">=", failed, LONG(MOST_TRIES))):
                builder.ret(INT(GAVE_UP))
            builder.store(LONG(0), self.dense)
            builder.branch(new_round)
        is_only_offer = builder.icmp_unsigned("==", builder.get(self.weight), builder.get(self.total))
        builder.cbranch(is_only_offer, new_try, new_round)

        builder.position_at_end(is_legal)
        builder.store(builder.trunc(move, INT), builder.out)
        builder.ret(INT(DRAWN))

    def _pick(self) -> Value:
        builder, run = self.builder, self.builder.get(self.run)
        move = builder.get(self.first)
        if _masks(self.moves.plans):
            mask = builder.get(self.mask, self.kind)
            move = builder.add(move, builder.mul(nth_move(builder, mask, self._below(count_moves(builder, mask))), run))
        return builder.add(move, self._below(run))

    def _passes(self, move: Value) -> Value:
        """A fault here is left to the listing of all moves, which may rule the move out before reaching it."""
        builder = self.builder
        with builder.catching_faults(faulted := builder.label()):
            passes = builder.invoke(self.moves.emitter.unit.entries["test_move"], POINTER(None), move)
        with builder.goto_block(faulted):
            builder.ret(INT(GAVE_UP))
        return builder.trunc(passes, BIT)

    def _offer_action(self, plan: Plan, order: int) -> None:
        builder, action, done = self.builder, plan.action, self.builder.label()
        self.moves.guard(plan, done)
        weight = LONG(1)
        if set(self.weights) != {1}:
            weight = builder.select(builder.trunc(builder.arguments[0], BIT), LONG(self.weights[order]), weight)
        flag = self.first_flag + order
        may_be_dense = flag < 64 and not _is_one_cheap_mask(plan)
        first_mask = None
        if may_be_dense:
            mask, run = self.kind(1), action.count
            if len(plan.stages) > 1 and (first := plan.stages[0]).function:
                first_mask = self.moves.mask_of(plan, first)
                mask, run = builder.zext(first_mask[0], self.kind), run // first.lanes
            untested = builder.mul(count_moves(builder, mask), LONG(run))
            with builder.if_then(builder.trunc(builder.lshr(builder.get(self.dense), LONG(flag)), BIT)):
                self._offer(LONG(action.first), mask, run, builder.mul(untested, weight), untested=True)
                builder.branch(done)

        found, effort = builder.slot(LONG, LONG(0)), builder.slot(LONG, LONG(0))

        def offer(first: Value, mask: Value, count: Value) -> None:
            builder.increase(found, count)
            self._offer(first, mask, 1, builder.mul(count, weight), untested=plan.has_late_tests)

        receiver = Receiver(
            lambda move, passes: offer(move, self.kind(1), builder.widen(passes)),
            lambda first, mask: offer(first, builder.zext(mask, self.kind), count_moves(builder, mask)),
            lambda instructions: builder.increase(effort, LONG(instructions)),
        )
        self.moves.candidates(plan, receiver, with_late_tests=False, first_mask=first_mask)
        if may_be_dense:
            cost = TRY_COST * len(action.parameters)
            most = builder.intrinsic("umin", builder.get(effort), LONG(cost * TRIES_WHILE_DENSE // 2))
            trying = builder.mul(untested, LONG(cost))
            is_dense = builder.widen(builder.icmp_unsigned("<", trying, builder.mul(most, builder.get(found))))
            builder.store(builder.or_(builder.get(self.dense), builder.shl(is_dense, LONG(flag))), self.dense)
        builder.enter(done)

    def _offer(self, first: Value, mask: Value, run: int, weight: Value, *, untested: bool) -> None:
        builder = self.builder
        is_alone = builder.icmp_unsigned("==", builder.get(self.total), LONG(0))  # LLVM often knows, and draws nothing.
        is_drawn = builder.icmp_unsigned("<", self._below(builder.increase(self.total, weight)), weight)
        is_taken = builder.or_(is_alone, is_drawn)
        values = first, mask, LONG(run), weight, BIT(untested)
        for slot, value in zip((self.first, self.mask, self.run, self.weight, self.untested), values, strict=True):
            builder.store(builder.unpredictable_select(is_taken, value, builder.get(slot, value.type)), slot)

    def _below(self, limit: Value) -> Value:
        return random_below(self.builder, self.state, limit)


def _masks(plans: Sequence[Plan]) -> list[Stage]:
    """List the stages whose masks may be offered."""
    return [stage for plan in plans for stage in (*plan.stages[:1], *plan.stages[-1:]) if stage.function]


def _is_one_cheap_mask(plan: Plan) -> bool:
    match plan.stages:
        case []:
            return True
        case [stage] if stage.function and stage.lanes <= WIDEST_CHEAP_MASK:
            return all(test.condition in stage.masked for test in stage.tests)
    return False
