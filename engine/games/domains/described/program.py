"""Compiles a described game into the entry points that `DescribedGame` calls. Their `cells` are a frame."""

import functools
from collections.abc import Sequence

from llvmlite import ir

from engine.games.domains.described import sampler
from engine.games.domains.described.repetition import Verdict
from engine.games.domains.described.rules import (
    LOG_OFFSET,
    NEXT_PLAYER_OFFSET,
    PLAYER_OFFSET,
    PLIES_OFFSET,
    STATE_OFFSET,
    GameRules,
)
from engine.rules import tree
from engine.rules.bitboards.lockstep import Formula, formula_for
from engine.rules.checker.actions import Action
from engine.rules.code import Code
from engine.rules.layout import WriteLog
from engine.rules.llvm.actions import ActionEmitter
from engine.rules.llvm.bitboards import BitboardEmitter, count_moves, nth_move, set_bits
from engine.rules.llvm.builder import (
    BIT,
    BYTE,
    DOUBLE,
    INT,
    LONG,
    POINTER,
    PREPAID_FUEL,
    Context,
    FunctionBuilder,
    Label,
    Value,
)
from engine.rules.llvm.compiler import Compiler
from engine.rules.llvm.statements import Emitter
from engine.rules.vectoriser.moves import PlanEmitter
from engine.rules.vectoriser.reductions import VectorisingCompiler
from engine.rules.vectoriser.stages import Plan, plan_for

NOWHERE = tree.Location(())
LARGEST_WITH_SAMPLER = 30_000  # Instructions. The sampler is optional, and has a copy of every `when`.
WIDEST_DRAWN_FROM = 128  # Bits. On a larger board, a few samples cost less than the whole set of legal moves.
ZERO_SUM_TOLERANCE = 1e-9


def compile_game(rules: GameRules) -> Code:
    compiler = VectorisingCompiler(rules.layout)
    compiler.begin_move = functools.partial(_begin_move, rules=rules)
    formula = formula_for(rules.actions, compiler.costs)
    draws_from_set = formula and formula.width <= WIDEST_DRAWN_FROM and not rules.has_playout_weights
    plans = [plan_for(action, compiler, masks=not formula) for action in rules.actions]
    chance_plans = [plan_for(action, compiler) for action in rules.chance]
    if formula:
        with compiler.entry("legal_set") as emitter:
            _legal_set(emitter, formula)
    with compiler.entry("list_moves") as emitter:
        _list(emitter, plans, formula)
    with compiler.entry("list_chances") as emitter:
        _list(emitter, chance_plans)
    with compiler.entry("test_move", inline=True) as emitter:
        _test_move(emitter, rules)
    with compiler.entry("weigh") as emitter:
        ActionEmitter(emitter, rules.actions * rules.has_playout_weights + rules.chance).amount("A weight")
    moving = compiler.costs.of(*(statement for action in rules.actions for statement in action.do))
    # Beside long loops a call costs nothing, and a second copy of them is slow to compile.
    with compiler.entry("apply", inline=moving.metered == 0) as emitter:
        _apply(emitter, rules)
    with compiler.entry("apply_logged") as emitter:
        emitter.memory.log = WriteLog(LOG_OFFSET, STATE_OFFSET, rules.layout.size)
        _apply(emitter, rules)
    with compiler.entry("test_end", inline=True) as emitter:
        _test_end(emitter, rules)
    with compiler.entry("stalemate") as emitter:
        _stalemate(emitter, rules)
    with compiler.entry("evaluate") as emitter:
        _evaluate(emitter, rules)
    with compiler.entry("invariant") as emitter:
        _holds(emitter, rules.invariant)
    with compiler.entry("draw_move", inline=True) as emitter:
        if formula and draws_from_set:
            _draw_from_set(emitter, formula)
        else:
            _draw(emitter, plans, sampler.constant_weights(rules.actions) or [1] * len(plans), 0)
    with compiler.entry("draw_outcome", inline=True) as emitter:
        _draw(emitter, chance_plans, sampler.constant_weights(rules.chance), len(plans))
    with compiler.entry("playout") as emitter:
        _playout(emitter, rules)
    return compiler.compile()


def compile_explanations(rules: GameRules) -> Code:
    """`tests_passed` says how many of a move's `when`, `requires` and `after` hold, before one does not."""
    compiler = Compiler(rules.layout)
    compiler.begin_move = functools.partial(_begin_move, rules=rules)
    with compiler.entry("tests_passed") as emitter:
        builder, actions = emitter.builder, ActionEmitter(emitter, rules.actions + rules.chance)
        for action in actions.dispatch(builder.arguments[0]):
            conditions = (
                action.when.operands if action.requires and isinstance(action.when, tree.Logic) else [action.when]
            )
            for passed, condition in enumerate(conditions):
                # The listing may have ruled the move out before it came to a fault.
                with builder.catching_faults(faulted := builder.label()):
                    emitter.require_true(condition, fails := builder.label())
                for label, answer in (faulted, 0), (fails, passed):
                    with builder.goto_block(label):
                        builder.ret(INT(answer))
            holds = actions.holds_after(action) if action.after else BIT(1)
            builder.ret(builder.add(INT(len(conditions)), builder.zext(holds, INT)))
    return compiler.compile()


def compile_audit(rules: GameRules) -> Code:
    """`ending` gives the index of the first ending that holds, or their number."""
    compiler = Compiler(rules.layout)
    with compiler.entry("ending") as emitter:
        for index, (condition, _) in enumerate(rules.endings):
            emitter.require_true(condition, goes_on := emitter.builder.label())
            emitter.builder.ret(INT(index))
            emitter.builder.position_at_end(goes_on)
        emitter.builder.ret(INT(len(rules.endings)))
    return compiler.compile()


def _legal_set(emitter: Emitter, formula: Formula) -> None:
    """Write a bit for each legal move to `out` and return 1, unless the moves must be tested one by one."""
    builder = emitter.builder
    builder.store(BitboardEmitter(emitter, formula).legal(slow_path := builder.label()), builder.out)
    builder.ret(INT(1))
    builder.position_at_end(slow_path)


def _ask_legal_set(emitter: Emitter, formula: Formula, slow_path: Label) -> Value:
    builder, kind = emitter.builder, ir.IntType(formula.width)
    is_sure = builder.invoke(emitter.unit.entries["legal_set"], moves := builder.slot(kind), LONG(0))
    builder.unless(builder.trunc(is_sure, BIT), slow_path, rare=True)
    return builder.get(moves, kind)


def _list(emitter: Emitter, plans: Sequence[Plan], formula: Formula | None = None) -> None:
    """Write the legal moves to `out`, stopping at as many as the argument says, and return how many."""
    builder = emitter.builder
    count, full = builder.slot(LONG, LONG(0)), builder.label()

    def keep(move: Value, is_legal: Value) -> None:
        builder.store(builder.trunc(move, INT), builder.element(builder.out, INT, builder.get(count)))
        kept = builder.increase(count, builder.widen(is_legal))
        builder.unless(builder.icmp_signed("<", kept, builder.arguments[0]), full)

    if formula:
        with set_bits(builder, _ask_legal_set(emitter, formula, slow_path := builder.label())) as (move, _):
            keep(move, BIT(1))
        builder.branch(full)
        builder.position_at_end(slow_path)
    PlanEmitter(emitter, plans).legal_moves(keep)
    builder.enter(full)
    builder.ret(builder.trunc(builder.get(count), INT))


def _test_move(emitter: Emitter, rules: GameRules) -> None:
    """Return 1 if the move in the argument is legal."""
    builder = emitter.builder
    ActionEmitter(emitter, rules.actions + rules.chance).require_legal(builder.arguments[0], fails := builder.label())
    builder.ret(INT(1))
    builder.position_at_end(fails)


def _holds(emitter: Emitter, condition: tree.Expression | None) -> None:
    fails = emitter.builder.label()
    if condition:
        emitter.require_true(condition, fails)
    emitter.builder.ret(INT(1))
    emitter.builder.position_at_end(fails)


def _begin_move(builder: FunctionBuilder, action: Action, rules: GameRules) -> None:
    """Set `next_player`. Chance's move leaves the turn where it is."""
    following = builder.get(_header(builder, PLAYER_OFFSET), INT)
    if action.first < rules.player_moves:
        after = builder.add(following, INT(1))
        following = builder.select(builder.icmp_signed("==", after, INT(rules.players)), INT(0), after)
    builder.store(following, _header(builder, NEXT_PLAYER_OFFSET))


def _apply(emitter: Emitter, rules: GameRules) -> None:
    """Make the move in the argument, and hand the turn on."""
    builder = emitter.builder
    player, next_player = _header(builder, PLAYER_OFFSET), _header(builder, NEXT_PLAYER_OFFSET)
    for action in ActionEmitter(emitter, rules.actions + rules.chance).dispatch(builder.arguments[0]):
        _begin_move(builder, action, rules)
        emitter.perform(action.do)
        if action.do:
            detail = f"The move leaves next_player at {{}}, and the players are 0 to {rules.players - 1}."
            builder.require_between(
                builder.widen(builder.get(next_player, INT)), 0, rules.players - 1, action.do[0].at, detail
            )
    builder.store(builder.get(next_player, INT), player)


def _test_end(emitter: Emitter, rules: GameRules) -> None:
    """Return the number of the first ending that holds, from 1, having written the payoffs to `out`."""
    builder = emitter.builder
    for number, (condition, verdict) in enumerate(rules.endings, start=1):
        emitter.require_true(condition, goes_on := builder.label())
        _pay(emitter, verdict, rules)
        builder.ret(INT(number))
        builder.position_at_end(goes_on)


def _stalemate(emitter: Emitter, rules: GameRules) -> None:
    """Write the payoffs of a game that cannot go on for want of a move to `out`."""
    builder = emitter.builder
    if rules.stalemate:
        _pay(emitter, rules.stalemate, rules)
    else:
        payoff = {"lose": -1, "win": 1}.get(rules.no_moves, 0) * rules.max_payoff
        stuck = builder.widen(builder.get(_header(builder, PLAYER_OFFSET), INT))
        _store_payoffs(builder, stuck, DOUBLE(payoff), DOUBLE(-payoff), rules)


def _pay(emitter: Emitter, verdict: Verdict, rules: GameRules) -> None:
    builder = emitter.builder
    if isinstance(verdict, tuple):
        _pay_points(emitter, verdict, rules)
        return
    winner = emitter.evaluate(verdict)
    detail = f"The winner is {{}}, and must be a player from 0 to {rules.players - 1}, or -1 for a draw."
    builder.require_between(winner, -1, rules.players - 1, verdict.at, detail)
    others_get = builder.select(builder.icmp_signed("<", winner, LONG(0)), DOUBLE(0), DOUBLE(-rules.max_payoff))
    _store_payoffs(builder, winner, DOUBLE(rules.max_payoff), others_get, rules)


def _store_payoffs(builder: FunctionBuilder, one: Value, gets: Value, others_get: Value, rules: GameRules) -> None:
    for player in range(rules.players):
        payoff = builder.select(builder.icmp_signed("==", one, LONG(player)), gets, others_get)
        builder.store(payoff, builder.element(builder.out, DOUBLE, player))


def _pay_points(emitter: Emitter, expressions: Sequence[tree.Expression], rules: GameRules) -> None:
    builder = emitter.builder

    def require_within(number: Value, bound: float, at: tree.Location, detail: str) -> None:
        builder.require(builder.fcmp_ordered("<=", builder.intrinsic("fabs", number), DOUBLE(bound)), at, detail)

    total = DOUBLE(0)
    for player, expression in enumerate(expressions):
        payoff = emitter.reals.double(emitter.evaluate(expression))
        detail = f"A payoff must be from -{rules.max_payoff:g} to {rules.max_payoff:g}. Raise max_payoff, or divide."
        require_within(payoff, rules.max_payoff, expression.at, detail)
        builder.store(payoff, builder.element(builder.out, DOUBLE, player))
        total = builder.fadd(total, payoff)
    if rules.claims_zero_sum:
        detail = "The rules say zero_sum, but these payoffs do not cancel."
        require_within(total, ZERO_SUM_TOLERANCE * rules.max_payoff, expressions[-1].at, detail)


def _evaluate(emitter: Emitter, rules: GameRules) -> None:
    """Write each player's evaluation to `out`. A single one is player 0's, and an opponent gets its negative."""
    builder = emitter.builder
    for player, expression in enumerate(rules.evaluate):
        score = builder.intrinsic(
            "minnum", emitter.reals.double(emitter.evaluate(expression)), DOUBLE(rules.max_payoff)
        )
        score = builder.intrinsic("maxnum", score, DOUBLE(-rules.max_payoff))
        builder.store(score, builder.element(builder.out, DOUBLE, player))
        if len(rules.evaluate) < rules.players and rules.zero_sum:
            builder.store(builder.fneg(score), builder.element(builder.out, DOUBLE, 1))


def _draw(emitter: Emitter, plans: Sequence[Plan], weights: Sequence[int] | None, first_flag: int) -> None:
    builder = emitter.builder
    if not plans:
        builder.ret(INT(sampler.NO_MOVE))
    elif weights and emitter.unit.instructions < LARGEST_WITH_SAMPLER:
        sampler.SamplerEmitter(PlanEmitter(emitter, plans), weights, first_flag).emit()
    else:
        builder.ret(INT(sampler.GAVE_UP))


def _draw_from_set(emitter: Emitter, formula: Formula) -> None:
    builder = emitter.builder
    moves = _ask_legal_set(emitter, formula, stuck := builder.label())
    builder.unless(builder.icmp_unsigned("!=", moves, moves.type(0)), stuck)
    rank = sampler.random_below(builder, builder.slot(LONG, builder.arguments[0]), count_moves(builder, moves))
    builder.store(builder.trunc(nth_move(builder, moves, rank), INT), builder.out)
    builder.ret(INT(sampler.DRAWN))
    builder.position_at_end(stuck)
    builder.ret(INT(sampler.GAVE_UP))


def _playout(emitter: Emitter, rules: GameRules) -> None:
    """Play random moves, seeded by the argument as the sampler is, and note them in the history at the workspace.

    Returns 1 with the payoffs in `out` if an ending holds, or 0 where the caller must step in: the plies are used up,
    or no move was drawn.
    """
    builder, entries = emitter.builder, emitter.unit.entries
    state, plies, drawn = builder.slot(LONG, builder.arguments[0]), _header(builder, PLIES_OFFSET), builder.slot(INT)
    history = builder.get(builder.field(Context.WORKSPACE), POINTER)
    top, stuck, play = builder.label(), builder.label(), builder.label()

    builder.enter(top)
    builder.burn(4 * PREPAID_FUEL, NOWHERE)  # Each of the steps below takes its first little work on credit.
    with builder.if_then(builder.icmp_signed("!=", builder.invoke(entries["test_end"], builder.out, LONG(0)), INT(0))):
        builder.ret(INT(1))
    builder.unless(builder.icmp_signed("<", builder.get(plies, INT), INT(rules.max_plies)), stuck)
    seed = builder.shl(sampler.next_seed(builder, state), LONG(1))
    if rules.chance:
        answer = builder.invoke(entries["draw_outcome"], drawn, builder.or_(seed, LONG(1)))
        builder.unless(builder.icmp_signed("!=", answer, INT(sampler.DRAWN)), play)
        builder.unless(builder.icmp_signed("==", answer, INT(sampler.NO_MOVE)), stuck)
    answer = builder.invoke(entries["draw_move"], drawn, builder.or_(seed, builder.and_(builder.arguments[0], LONG(1))))
    builder.unless(builder.icmp_signed("==", answer, INT(sampler.DRAWN)), stuck)
    builder.enter(play)
    builder.store(builder.get(drawn, INT), builder.element(history, INT, builder.widen(builder.get(plies, INT))))
    builder.increase(plies, INT(1))
    builder.invoke(entries["apply"], builder.out, builder.widen(builder.get(drawn, INT)))
    builder.branch(top)
    builder.position_at_end(stuck)


def _header(builder: FunctionBuilder, offset: int) -> Value:
    return builder.element(builder.cells, BYTE, offset)
