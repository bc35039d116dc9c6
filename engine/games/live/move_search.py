"""What every algorithm that picks a move shares: `params.moves`, `whole_turn`, forced moves and a very long `top`."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from engine.budget import Budget
from engine.games.answer import finished
from engine.games.fallback import FIRST_PLY_UNFINISHED
from engine.games.live.whole_turn import search_turn
from engine.games.problem import GameProblem
from engine.result import Result
from engine.rng import Random

FORCED_MOVE_NODES = 100  # Enough for a value and a line.
FORCED_MOVE_MS = 2
ENTRIES_WORTH_TIMING = 500
SAMPLED_NAMES = 50
ENTRY_MS = 0.012  # To rank one entry of `moves` and write it out, beside spelling its move.
MOST_OF_TIME_FOR_WRITING = 0.5


def move_search(search: Callable[..., Result]) -> Callable[..., Result]:
    """Wrap an algorithm that chooses among `problem.root_moves`. Its registry entry lists `ROOT_PARAMS`."""

    @functools.wraps(search)
    def wrapped(
        problem: GameProblem, budget: Budget, rng: Random, *, moves: Any = None, whole_turn: bool = False, **params: Any
    ) -> Result:
        def search_move(position: GameProblem, allowance: Budget, **changes: Any) -> Result:
            return _search_in_time(search, position, allowance, rng, params | changes)

        if problem.game.is_over():
            result = finished(problem.notation)
            result.answer |= {"turn": []} if whole_turn else {}
            return result
        if moves is not None:
            problem.allowed = problem.read_root_moves(moves)
        result = search_turn(problem, budget, search_move) if whole_turn else search_move(problem, budget)
        if problem.session is not None:
            result.stats.setdefault("reused", 0)
        return result

    return wrapped


def _search_in_time(
    search: Callable[..., Result], problem: GameProblem, budget: Budget, rng: Random, params: dict[str, Any]
) -> Result:
    limits = budget.limits
    if limits.clock_ms is not None and len(problem.game.legal_moves()) == 1:
        with budget.part(
            dataclasses.replace(limits, time_ms=FORCED_MOVE_MS, nodes=FORCED_MOVE_NODES, threads=1)
        ) as part:
            result = search(problem, part, rng, **params)
        result.warnings = [warning for warning in result.warnings if warning != FIRST_PLY_UNFINISHED]
        return result

    top = params.get("top") or 1
    if top < ENTRIES_WORTH_TIMING or (wanted := min(top, len(problem.root_moves))) < ENTRIES_WORTH_TIMING:
        return search(problem, budget, rng, **params)
    entry_ms = _entry_ms(problem, budget)
    time_left = budget.max_ms - budget.elapsed_ms()
    listed = min(wanted, max(ENTRIES_WORTH_TIMING, int(MOST_OF_TIME_FOR_WRITING * time_left / entry_ms)))
    search_ms = max(1, int(time_left - listed * entry_ms))
    with budget.part(dataclasses.replace(limits, time_ms=search_ms)) as part:  # It publishes nothing: that is as slow.
        result = search(problem, part, rng, **params | {"top": listed})
    budget.end_as(part)
    if len(result.answer["moves"]) == listed < wanted:
        result.warnings.append(f"There was time to list only the best {listed:,} moves. Allow more time for the rest.")
    return result


def _entry_ms(problem: GameProblem, budget: Budget) -> float:
    sample = problem.root_moves[:SAMPLED_NAMES]
    began = budget.elapsed_ms()
    for move in sample:
        problem.notation.name(move)
    return float(ENTRY_MS + (budget.elapsed_ms() - began) / len(sample))
