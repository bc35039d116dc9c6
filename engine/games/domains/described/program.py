"""Compiles a described game into the entry points that `DescribedGame` calls. Their `cells` are a frame."""

from collections.abc import Sequence

from llvmlite import ir

from engine.games.domains.described.rules import NEXT_PLAYER_OFFSET, PLAYER_OFFSET, PLIES_OFFSET, GameRules, Verdict
from engine.rules import tree
from engine.rules.bitboards.lockstep import Formula, formula_for
from engine.rules.checker.actions import Action
from engine.rules.code import Code
from engine.rules.llvm.actions import ActionEmitter
from engine.rules.llvm.bitboards import BitboardEmitter, count_moves, each_move, nth_move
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

NOWHERE = tree.Location(())
LARGEST_WITH_PLAYOUT = 20_000  # Instructions. A compiled playout is optional, and copies every `when`.
MOST_SAMPLES = 48
WIDEST_DRAWN_FROM = 128  # Bits. On a larger board, a few samples cost less than the whole set of legal moves.
ZERO_SUM_TOLERANCE = 1e-9
# Knuth's linear congruential generator from MMIX. Its upper bits are good enough, and it takes four cycles.
MULTIPLIER, INCREMENT = 6364136223846793005, 1442695040888963407


def compile_game(rules: GameRules) -> Code:
    compiler = Compiler(rules.layout)
    formula = formula_for(rules.actions, compiler.costs)
    if formula:
        with compiler.entry("legal_set") as emitter:
            _legal_set(emitter, formula)
    with compiler.entry("list_moves") as emitter:
        _list(emitter, rules.actions, formula)
    with compiler.entry("list_chances") as emitter:
        _list(emitter, rules.chance)
    with compiler.entry("weigh") as emitter:
        ActionEmitter(emitter, rules.chance).amount("A weight")
    moving = compiler.costs.of(*(statement for action in rules.actions for statement in action.do))
    # Beside long loops a call costs nothing, and a second copy of them is slow to compile.
    with compiler.entry("apply", inline=moving.metered == 0) as emitter:
        _apply(emitter, rules)
    with compiler.entry("test_end", inline=True) as emitter:
        _test_end(emitter, rules)
    with compiler.entry("stalemate") as emitter:
        _stalemate(emitter, rules)
    with compiler.entry("playout") as emitter:
        if compiler.instructions < LARGEST_WITH_PLAYOUT:
            _playout(emitter, rules, formula)
    compiler.expression("evaluate", rules.evaluate or tree.Number(NOWHERE, tree.Kind.INTEGER, 0))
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


def _list(emitter: Emitter, actions: Sequence[Action], formula: Formula | None = None) -> None:
    """Write the legal moves to `out`, stopping at as many as the argument says, and return how many."""
    builder = emitter.builder
    count, full = builder.slot(LONG, LONG(0)), builder.label()

    def keep(move: Value, is_legal: Value) -> None:
        builder.store(builder.trunc(move, INT), builder.element(builder.out, INT, builder.get(count)))
        kept = builder.increase(count, builder.widen(is_legal))
        builder.unless(builder.icmp_signed("<", kept, builder.arguments[0]), full)

    if formula:
        each_move(
            builder, _ask_legal_set(emitter, formula, slow_path := builder.label()), lambda move: keep(move, BIT(1))
        )
        builder.branch(full)
        builder.position_at_end(slow_path)
    ActionEmitter(emitter, actions).scan(keep)
    builder.enter(full)
    builder.ret(builder.trunc(builder.get(count), INT))


def _apply(emitter: Emitter, rules: GameRules) -> None:
    """Make the move in the argument, and hand the turn on."""
    builder = emitter.builder
    player, next_player = _header(builder, PLAYER_OFFSET), _header(builder, NEXT_PLAYER_OFFSET)
    mover = builder.get(player, INT)
    after = builder.add(mover, INT(1))
    following = builder.select(builder.icmp_signed("==", after, INT(rules.players)), INT(0), after)
    for action in ActionEmitter(emitter, [*rules.actions, *rules.chance]).dispatch(builder.arguments[0]):
        builder.store(following if action.first < rules.player_moves else mover, next_player)
        emitter.perform(action.do)
        if action.do:
            detail = f"The move leaves next_player at {{}}, and the players are 0 to {rules.players - 1}."
            builder.require_between(
                builder.widen(builder.get(next_player, INT)), 0, rules.players - 1, action.do[0].at, detail
            )
    builder.store(builder.get(next_player, INT), player)


def _test_end(emitter: Emitter, rules: GameRules) -> None:
    """Return 1 if an ending holds, having written the payoffs to `out`."""
    builder = emitter.builder
    for condition, verdict in rules.endings:
        emitter.require_true(condition, goes_on := builder.label())
        _pay(emitter, verdict, rules)
        builder.ret(INT(1))
        builder.position_at_end(goes_on)


def _stalemate(emitter: Emitter, rules: GameRules) -> None:
    """Write the payoffs of a game that cannot go on for want of a move to `out`."""
    builder = emitter.builder
    if rules.stalemate:
        _pay(emitter, rules.stalemate, rules)
    else:
        payoff = {"lose": -1, "win": 1}.get(rules.no_moves, 0)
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
    others_get = builder.select(builder.icmp_signed("<", winner, LONG(0)), DOUBLE(0), DOUBLE(-1))
    _store_payoffs(builder, winner, DOUBLE(1), others_get, rules)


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
        require_within(payoff, 1, expression.at, "A payoff must be from -1 to 1. Divide by the largest score.")
        builder.store(payoff, builder.element(builder.out, DOUBLE, player))
        total = builder.fadd(total, payoff)
    if rules.claims_zero_sum:
        detail = "The rules say zero_sum, but these payoffs do not cancel."
        require_within(total, ZERO_SUM_TOLERANCE, expressions[-1].at, detail)


def _playout(emitter: Emitter, rules: GameRules, formula: Formula | None) -> None:
    """Play uniformly random moves, seeded by the argument, and note them in the history at the context's workspace.

    Returns 1 with the payoffs in `out` if an ending holds, or 0 where the caller must step in: chance is to move, the
    plies are used up, or no move was found.
    """
    builder, entries = emitter.builder, emitter.unit.entries
    state, plies = builder.slot(LONG, builder.arguments[0]), _header(builder, PLIES_OFFSET)
    history = builder.get(builder.field(Context.WORKSPACE), POINTER)
    top, stuck = builder.label(), builder.label()

    builder.enter(top)
    builder.burn(4 * PREPAID_FUEL, NOWHERE)  # Each of the steps below takes its first little work on credit.
    with builder.if_then(builder.icmp_signed("!=", builder.invoke(entries["test_end"], builder.out, LONG(0)), INT(0))):
        builder.ret(INT(1))
    builder.unless(builder.icmp_signed("<", builder.get(plies, INT), INT(rules.max_plies)), stuck)
    if rules.chance:
        outcomes = builder.invoke(entries["list_chances"], builder.slot(INT), LONG(1))
        builder.unless(builder.icmp_signed("==", outcomes, INT(0)), stuck)
    if formula and formula.width <= WIDEST_DRAWN_FROM:
        moves = _ask_legal_set(emitter, formula, stuck)
        builder.unless(builder.icmp_unsigned("!=", moves, moves.type(0)), stuck)
        move = nth_move(builder, moves, _random_below(builder, state, count_moves(builder, moves)))
    else:
        move = _rejection_sample(emitter, rules, state, stuck)
    builder.store(builder.trunc(move, INT), builder.element(history, INT, builder.widen(builder.get(plies, INT))))
    builder.increase(plies, INT(1))
    builder.invoke(entries["apply"], builder.out, move)
    builder.branch(top)
    builder.position_at_end(stuck)


def _rejection_sample(emitter: Emitter, rules: GameRules, state: Value, stuck: Label) -> Value:
    """Draw until a move is legal, which is far quicker than listing them unless few are."""
    builder = emitter.builder
    accepted = builder.label()
    with builder.counting(min(3 * rules.player_moves, MOST_SAMPLES)) as (_, rejected):
        move = _random_below(builder, state, LONG(rules.player_moves))
        ActionEmitter(emitter, rules.actions).require_legal(move, rejected)
        builder.branch(accepted)
    builder.branch(stuck)
    builder.position_at_end(accepted)
    return move


def _random_below(builder: FunctionBuilder, state: Value, limit: Value) -> Value:
    builder.store(builder.add(builder.mul(builder.get(state), LONG(MULTIPLIER)), LONG(INCREMENT)), state)
    return builder.lshr(builder.mul(builder.lshr(builder.get(state), LONG(32)), limit), LONG(32))


def _header(builder: FunctionBuilder, offset: int) -> Value:
    return builder.element(builder.cells, BYTE, offset)
