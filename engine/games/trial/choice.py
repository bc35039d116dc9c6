"""What `auto` stands for in a described game, before and after its trial."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.games.levels import FULL_STRENGTH
from engine.limits import Limits

NEUTRAL_PARAMS = frozenset({"top", "level", "moves", "whole_turn"})  # They say nothing of how to search.


@dataclass(frozen=True)
class SearchChoice:
    algorithm: str
    params: Mapping[str, Any] = field(default_factory=dict)

    nbytes = 1_000

    def changed(self, **params: Any) -> "SearchChoice":
        return SearchChoice(self.algorithm, {**self.params, **params})


def depth_first(game: Any) -> SearchChoice | None:
    if not (game.zero_sum or game.players == 1):
        return None
    return SearchChoice("expectiminimax" if game.has_chance else "progressive_deepening")


def sampling(game: Any) -> SearchChoice:
    """GRAVE and MAST take a move to be worth much the same anywhere, which seldom holds with dice."""
    suits = game.zero_sum and not game.has_chance
    return SearchChoice("mcts", {"selection": "grave", "playout": "mast"} if suits else {})


def first_choice(state: Any) -> SearchChoice:
    """Return the search that holds until a trial finds a better one."""
    return (state.spec.strongest != "mcts" and depth_first(state.game)) or sampling(state.game)


def choice_for(problem: Any, params: Mapping[str, Any], limits: Limits) -> SearchChoice | None:
    """Return None unless the game is described and the request leaves the way of searching open.

    A budget of `nodes` or `depth` never goes by the trial: its seed must repeat its result, before the trial and after.
    """
    left_open = params.keys() <= NEUTRAL_PARAMS and params.get("level", FULL_STRENGTH) == FULL_STRENGTH
    if problem.spec.trial_winner is None or not left_open or problem.is_hidden:
        return None
    return (limits.nodes is None and limits.depth is None and problem.trial_winner) or first_choice(problem)
