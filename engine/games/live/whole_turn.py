"""A turn of several moves, such as an amazon's step and then its arrow: one search for each, within one budget."""

import dataclasses
from collections.abc import Callable

from engine.budget import Budget
from engine.games.problem import GameProblem
from engine.limits import Limits
from engine.result import Outcome, Result

FIRST_SHARE = 0.7  # Of the budget. The first search looks at the whole turn too.
LATER_SHARE = 0.4  # Of what is left.
MOVES_INSPECTED = 1_000
LONGEST_TURN = 1_000
GRACE_MS = 20  # Beyond the budget, to finish a turn by guesses.


def search_turn(problem: GameProblem, budget: Budget, search: Callable[..., Result]) -> Result:
    """Return the result of the first move's search, with the `turn`, and a `pv` that begins with it."""
    if not _may_move_again(problem):
        result = search(problem, budget)
        result.answer["turn"] = [result.answer["move"]]
        return result

    with budget.part(_share(budget, FIRST_SHARE), publish=True) as first:
        result = latest = search(problem, first)
    seat, position = problem.notation.seat(), problem
    turn: list[str] = []
    line: list[str] = result.answer["pv"]
    while True:
        turn.append(line[0])
        position, line = position.after(position.notation.parse(line[0])), line[1:]
        if not _is_to_move(position, seat):
            break
        if len(turn) == LONGEST_TURN or budget.elapsed_ms() > budget.max_ms + GRACE_MS:
            result.warnings.append(f"The turn goes on after these {len(turn):,} moves. Play them and ask again.")
            break
        has_budget = budget.alive() and budget.nodes < budget.max_nodes
        if not line or (has_budget and latest.outcome != Outcome.OPTIMAL):
            with budget.part(_share(budget, LATER_SHARE)) as part:
                latest = search(position, part, top=1)
            if budget.error:
                raise budget.error
            line = latest.answer["pv"]
            result.warnings += [warning for warning in latest.warnings if warning not in result.warnings]
    budget.end_as(first)
    budget.depth = first.depth
    result.answer |= {"turn": turn, "pv": turn + line}
    result.answer["moves"][0]["pv"] = turn + line
    return result


def _is_to_move(position: GameProblem, seat: int) -> bool:
    return not position.game.is_over() and not position.game.is_chance() and position.notation.seat() == seat


def _may_move_again(problem: GameProblem) -> bool:
    seat, moves = problem.notation.seat(), problem.root_moves
    if len(moves) > MOVES_INSPECTED:
        return True
    trial = GameProblem(problem.game.copy(), problem.spec)
    for move in moves:
        trial.game.play(move)
        if _is_to_move(trial, seat):
            return True
        trial.game.undo()
    return False


def _share(budget: Budget, share: float) -> Limits:
    """Return a share of what is left. The clock and its increment are for the whole turn, so they shrink too."""
    limits = budget.limits
    time_ms = max(1, int(share * (budget.max_ms - budget.elapsed_ms())))
    of_whole = time_ms / limits.time_ms
    return dataclasses.replace(
        limits,
        time_ms=time_ms,
        nodes=limits.nodes and max(1, int(share * (limits.nodes - budget.nodes))),
        clock_ms=limits.clock_ms and int(of_whole * limits.clock_ms),
        increment_ms=limits.increment_ms and int(of_whole * limits.increment_ms),
    )
