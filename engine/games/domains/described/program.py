"""Compiles a described game into the entry points that `DescribedGame` calls. Their `cells` are a frame."""

from collections.abc import Sequence

from llvmlite import ir

from engine.games.domains.described.rules import NEXT_PLAYER_OFFSET, PLAYER_OFFSET, PLIES_OFFSET, GameRules, Verdict
from engine.rules import tree
from engine.rules.actions import Action
from engine.rules.bitboards.lockstep import Formula, formula_for
from engine.rules.code import Code
from engine.rules.llvm.actions import ActionEmitter
from engine.rules.llvm.assembly import Assembly
from engine.rules.llvm.bitboards import BitboardEmitter, count_moves, each_move, nth_move
from engine.rules.llvm.statements import Emitter
from engine.rules.llvm.writer import BIT, BYTE, CREDIT, DOUBLE, INT, LONG, POINTER, Context, Label, Value, Writer

NOWHERE = tree.Position(())
LARGEST_RUSHED = 20_000  # Instructions. Rushing needs a second copy of every `when`, and only saves time.
MOST_GUESSES = 48
WIDEST_DRAWN_FROM = 128  # Bits. On a larger board, a few guesses cost less than the whole set of legal moves.
ZERO_SUM_TOLERANCE = 1e-9
# Knuth's linear congruential generator from MMIX. Its upper bits are good enough, and it takes four cycles.
MULTIPLIER, INCREMENT = 6364136223846793005, 1442695040888963407


def compile_game(rules: GameRules) -> Code:
    assembly = Assembly(rules.layout)
    formula = formula_for(rules.actions, assembly.costs)
    if formula:
        with assembly.entry("legal_set") as emitter:
            _legal_set(emitter, formula)
    with assembly.entry("list_moves") as emitter:
        _list(emitter, rules.actions, formula)
    with assembly.entry("list_chances") as emitter:
        _list(emitter, rules.chance)
    with assembly.entry("weigh") as emitter:
        ActionEmitter(emitter, rules.chance).amount("A weight")
    moving = assembly.costs.of(*(statement for action in rules.actions for statement in action.do))
    # Beside long loops a call costs nothing, and a second copy of them is slow to compile.
    with assembly.entry("apply", inline=moving.tolled == 0) as emitter:
        _apply(emitter, rules)
    with assembly.entry("judge", inline=True) as emitter:
        _judge(emitter, rules)
    with assembly.entry("stalemate") as emitter:
        _stalemate(emitter, rules)
    with assembly.entry("rush") as emitter:
        if assembly.instructions < LARGEST_RUSHED:
            _rush(emitter, rules, formula)
    assembly.expression("evaluate", rules.evaluate or tree.Number(NOWHERE, tree.Kind.INTEGER, 0))
    return assembly.compile()


def _legal_set(emitter: Emitter, formula: Formula) -> None:
    """Write a bit for each legal move to `out` and return 1, unless the moves must be tested one by one."""
    writer = emitter.writer
    writer.store(BitboardEmitter(emitter, formula).legal(in_doubt := writer.label()), writer.out)
    writer.ret(INT(1))
    writer.position_at_end(in_doubt)


def _ask_legal_set(emitter: Emitter, formula: Formula, in_doubt: Label) -> Value:
    writer, kind = emitter.writer, ir.IntType(formula.width)
    is_sure = writer.invoke(emitter.assembly.entries["legal_set"], moves := writer.slot(kind), LONG(0))
    writer.unless(writer.trunc(is_sure, BIT), in_doubt, rare=True)
    return writer.get(moves, kind)


def _list(emitter: Emitter, actions: Sequence[Action], formula: Formula | None = None) -> None:
    """Write the legal moves to `out`, stopping at as many as the argument says, and return how many."""
    writer = emitter.writer
    count, full = writer.slot(LONG, LONG(0)), writer.label()

    def keep(move: Value, is_legal: Value) -> None:
        writer.store(writer.trunc(move, INT), writer.element(writer.out, INT, writer.get(count)))
        kept = writer.increase(count, writer.widen(is_legal))
        writer.unless(writer.icmp_signed("<", kept, writer.arguments[0]), full)

    if formula:
        each_move(writer, _ask_legal_set(emitter, formula, in_doubt := writer.label()), lambda move: keep(move, BIT(1)))
        writer.branch(full)
        writer.position_at_end(in_doubt)
    ActionEmitter(emitter, actions).scan(keep)
    writer.enter(full)
    writer.ret(writer.trunc(writer.get(count), INT))


def _apply(emitter: Emitter, rules: GameRules) -> None:
    """Make the move in the argument, and hand the turn on."""
    writer = emitter.writer
    player, next_player = _header(writer, PLAYER_OFFSET), _header(writer, NEXT_PLAYER_OFFSET)
    mover = writer.get(player, INT)
    after = writer.add(mover, INT(1))
    following = writer.select(writer.icmp_signed("==", after, INT(rules.players)), INT(0), after)
    for action in ActionEmitter(emitter, [*rules.actions, *rules.chance]).dispatch(writer.arguments[0]):
        writer.store(following if action.first < rules.player_moves else mover, next_player)
        emitter.perform(action.do)
        if action.do:
            detail = f"The move leaves next_player at {{}}, and the players are 0 to {rules.players - 1}."
            writer.require_between(
                writer.widen(writer.get(next_player, INT)), 0, rules.players - 1, action.do[0].at, detail
            )
    writer.store(writer.get(next_player, INT), player)


def _judge(emitter: Emitter, rules: GameRules) -> None:
    """Return 1 if an ending holds, having written the payoffs to `out`."""
    writer = emitter.writer
    for condition, verdict in rules.endings:
        emitter.require_true(condition, goes_on := writer.label())
        _pay(emitter, verdict, rules)
        writer.ret(INT(1))
        writer.position_at_end(goes_on)


def _stalemate(emitter: Emitter, rules: GameRules) -> None:
    """Write the payoffs of a game that cannot go on for want of a move to `out`."""
    writer = emitter.writer
    if rules.stalemate:
        _pay(emitter, rules.stalemate, rules)
    else:
        payoff = {"lose": -1, "win": 1}.get(rules.no_moves, 0)
        stuck = writer.widen(writer.get(_header(writer, PLAYER_OFFSET), INT))
        _single_out(writer, stuck, DOUBLE(payoff), DOUBLE(-payoff), rules)


def _pay(emitter: Emitter, verdict: Verdict, rules: GameRules) -> None:
    writer = emitter.writer
    if isinstance(verdict, tuple):
        _pay_points(emitter, verdict, rules)
        return
    winner = emitter.evaluate(verdict)
    detail = f"The winner is {{}}, and must be a player from 0 to {rules.players - 1}, or -1 for a draw."
    writer.require_between(winner, -1, rules.players - 1, verdict.at, detail)
    others_get = writer.select(writer.icmp_signed("<", winner, LONG(0)), DOUBLE(0), DOUBLE(-1))
    _single_out(writer, winner, DOUBLE(1), others_get, rules)


def _single_out(writer: Writer, one: Value, gets: Value, others_get: Value, rules: GameRules) -> None:
    for player in range(rules.players):
        payoff = writer.select(writer.icmp_signed("==", one, LONG(player)), gets, others_get)
        writer.store(payoff, writer.element(writer.out, DOUBLE, player))


def _pay_points(emitter: Emitter, expressions: Sequence[tree.Expression], rules: GameRules) -> None:
    writer = emitter.writer

    def require_within(number: Value, bound: float, at: tree.Position, detail: str) -> None:
        writer.require(writer.fcmp_ordered("<=", writer.intrinsic("fabs", number), DOUBLE(bound)), at, detail)

    total = DOUBLE(0)
    for player, expression in enumerate(expressions):
        payoff = emitter.reals.double(emitter.evaluate(expression))
        require_within(payoff, 1, expression.at, "A payoff must be from -1 to 1. Divide by the largest score.")
        writer.store(payoff, writer.element(writer.out, DOUBLE, player))
        total = writer.fadd(total, payoff)
    if rules.claims_zero_sum:
        detail = "The rules say zero_sum, but these payoffs do not cancel."
        require_within(total, ZERO_SUM_TOLERANCE, expressions[-1].at, detail)


def _rush(emitter: Emitter, rules: GameRules, formula: Formula | None) -> None:
    """Play uniformly random moves, seeded by the argument, and note them in the trail at the context's workspace.

    Returns 1 with the payoffs in `out` if an ending holds, or 0 where the caller must step in: chance is to move, the
    plies are used up, or no move was found.
    """
    writer, entries = emitter.writer, emitter.assembly.entries
    state, plies = writer.slot(LONG, writer.arguments[0]), _header(writer, PLIES_OFFSET)
    trail = writer.get(writer.field(Context.WORKSPACE), POINTER)
    top, stuck = writer.label(), writer.label()

    writer.enter(top)
    writer.burn(4 * CREDIT, NOWHERE)  # Each of the steps below takes its first little work on credit.
    with writer.if_then(writer.icmp_signed("!=", writer.invoke(entries["judge"], writer.out, LONG(0)), INT(0))):
        writer.ret(INT(1))
    writer.unless(writer.icmp_signed("<", writer.get(plies, INT), INT(rules.max_plies)), stuck)
    if rules.chance:
        outcomes = writer.invoke(entries["list_chances"], writer.slot(INT), LONG(1))
        writer.unless(writer.icmp_signed("==", outcomes, INT(0)), stuck)
    if formula and formula.width <= WIDEST_DRAWN_FROM:
        moves = _ask_legal_set(emitter, formula, stuck)
        writer.unless(writer.icmp_unsigned("!=", moves, moves.type(0)), stuck)
        move = nth_move(writer, moves, _random_below(writer, state, count_moves(writer, moves)))
    else:
        move = _guess(emitter, rules, state, stuck)
    writer.store(writer.trunc(move, INT), writer.element(trail, INT, writer.widen(writer.get(plies, INT))))
    writer.increase(plies, INT(1))
    writer.invoke(entries["apply"], writer.out, move)
    writer.branch(top)
    writer.position_at_end(stuck)


def _guess(emitter: Emitter, rules: GameRules, state: Value, stuck: Label) -> Value:
    """Guess until a move is legal, which is far quicker than listing them unless few are."""
    writer = emitter.writer
    guessed = writer.label()
    with writer.counting(min(3 * rules.player_moves, MOST_GUESSES)) as (_, guess_again):
        move = _random_below(writer, state, LONG(rules.player_moves))
        ActionEmitter(emitter, rules.actions).require_legal(move, guess_again)
        writer.branch(guessed)
    writer.branch(stuck)
    writer.position_at_end(guessed)
    return move


def _random_below(writer: Writer, state: Value, limit: Value) -> Value:
    writer.store(writer.add(writer.mul(writer.get(state), LONG(MULTIPLIER)), LONG(INCREMENT)), state)
    return writer.lshr(writer.mul(writer.lshr(writer.get(state), LONG(32)), limit), LONG(32))


def _header(writer: Writer, offset: int) -> Value:
    return writer.element(writer.cells, BYTE, offset)
