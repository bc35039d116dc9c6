"""A position in which a move is wanted, and the choice of algorithm for it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.errors import within
from engine.games.answer import finished
from engine.games.fallback import fall_back
from engine.games.game import Game
from engine.games.hidden import HiddenGame
from engine.limits import Limits
from engine.problem import Problem
from engine.result import Outcome, Result

FEWEST_SOLVED_WORLDS = 20
NOMINAL_WORLD_NODES_PER_MS = 5_000  # A fixed figure, so that the machine does not change the choice.


@dataclass(frozen=True)
class Rulebook:
    """The lasting part of a game problem, whatever its source: a built-in game, a tree or a caller's rules."""

    start: Callable[[Any], Game]  # From a request's `position`, or None. Raises `Invalid`, placed from its root.
    strongest: str | None = None  # What `auto` stands for where it fits. By default, depth-first search.
    features: Mapping[str, float] = field(default_factory=dict)  # What `weights` may name, with the defaults.
    has_opening: bool = True
    guesses_mover: bool = False
    nbytes: int = 0


class GameProblem(Problem):
    """`game` stands at the position asked about. A search plays on a copy, so that answers can be spelt meanwhile."""

    kind = "game"

    def __init__(self, game: Game, rulebook: Rulebook) -> None:
        self.game = game
        self.rulebook = rulebook

    @property
    def is_hidden(self) -> bool:
        """Say whether some of the position is unknown, as other players' cards are."""
        return isinstance(self.game, HiddenGame) and self.game.is_hidden

    @property
    def may_hide(self) -> bool:
        return isinstance(self.game, HiddenGame)

    def check_searchable(self) -> None:
        if isinstance(self.game, HiddenGame) and not self.game.is_over():
            with within("position"):
                self.game.check_mover_sees()

    def can_solve_enough_worlds(self, limits: Limits) -> bool:
        """Say whether averaging over solved worlds is likely to play better than sampling information sets."""
        assert isinstance(self.game, HiddenGame)
        cost = (self.game.solving_cost() or math.inf) * min(self.game.count_worlds(), FEWEST_SOLVED_WORLDS)
        return cost <= (limits.nodes or NOMINAL_WORLD_NODES_PER_MS * limits.time_ms * limits.threads)

    def unanswered(self) -> Result:
        if self.game.is_over():
            return finished(self.game)
        if self.game.is_chance():  # Only learning starts here.
            return Result(Outcome.UNKNOWN, {})
        return fall_back(self.game, None)
