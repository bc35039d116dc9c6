"""What a game's endings make of its history, which decides how a search may treat a position that comes again."""

from collections.abc import Sequence

from engine.rules import tree

Verdict = tree.Expression | tuple[tree.Expression, ...]  # The winner, or each player's payoff.
NO_HISTORY = 2**30


class HistoryRules:
    """`endings` have the stalemate among them, with no condition.

    `cycles_draw` says that going round a cycle for ever would end in a draw, so a search may score it as one.
    A position is hashed into the keys of those that follow it once it has occurred `hashed_from` times. That keeps a
    transposition table sound where the result depends on the path (the graph-history interaction).
    """

    def __init__(
        self,
        endings: Sequence[tuple[tree.Expression | None, Verdict]],
        plies: tree.Variable,
        repetitions: tree.Variable,
        has_chance: bool,
    ) -> None:
        on_plies = [ending for ending in endings if _reads(ending, plies)]
        on_repetitions = [ending for ending in endings if _reads(ending, repetitions)]
        self.reads_repetitions = bool(on_repetitions)
        self.has_rule = bool(on_plies or on_repetitions)
        self.cycles_draw = all(_is_draw(verdict) for _, verdict in on_plies + on_repetitions)
        # A shortest win never comes to a position twice, so under such a rule one earlier occurrence cannot spoil it.
        is_threefold = all(_is_draw(verdict) and _is_threefold(when, repetitions) for when, verdict in on_repetitions)
        self.hashed_from = NO_HISTORY if not on_repetitions else 2 if is_threefold and not has_chance else 1


def _reads(ending: tuple[tree.Expression | None, Verdict], variable: tree.Variable) -> bool:
    when, verdict = ending
    return tree.reads(variable, *([when] if when else []), *(verdict if isinstance(verdict, tuple) else [verdict]))


def _is_draw(verdict: Verdict) -> bool:
    if isinstance(verdict, tuple):
        return all(isinstance(payoff, tree.Number) and payoff.value == 0 for payoff in verdict)
    return isinstance(verdict, tree.Number) and verdict.value == -1


def _is_threefold(when: tree.Expression | None, repetitions: tree.Variable) -> bool:
    match when:
        case tree.Compare(operands=(tree.Read(variable=read), tree.Number(value=times)), operators=(symbol,)):
            return read is repetitions and times >= {">=": 3, "==": 3, ">": 2}.get(symbol, times + 1)
    return False
