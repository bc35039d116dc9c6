"""A position in which a move is wanted."""

from engine.games.answer import finished
from engine.games.fallback import fall_back
from engine.games.state import GameState
from engine.limits import Limits
from engine.problem import Problem
from engine.result import Outcome, Result

FEWEST_SOLVED_WORLDS = 20
NOMINAL_WORLD_NODES_PER_MS = 5_000  # A fixed figure, so that the machine does not change the choice.


class GameProblem(GameState, Problem):
    """`game` stands at the position asked about. A search plays on a copy, so that answers can be spelt meanwhile."""

    kind = "game"

    def check_searchable(self) -> None:
        """From here on the problem holds only what the mover knows, so no algorithm, warning or error can use more."""
        if self.may_hide and not self.game.is_over():
            self.replace_game(self.information_set.concealed())

    def can_solve_enough_worlds(self, limits: Limits) -> bool:
        """Say whether averaging over solved worlds is likely to play better than sampling information sets."""
        if (cost := self.information_set.solving_cost()) is None:
            return False
        cost *= min(self.information_set.count_worlds(), FEWEST_SOLVED_WORLDS)
        return cost <= (limits.nodes or NOMINAL_WORLD_NODES_PER_MS * limits.time_ms * limits.threads)

    def unanswered(self) -> Result:
        if self.game.is_over():
            return finished(self.notation)
        if self.game.is_chance():  # Only learning starts here.
            return Result(Outcome.UNKNOWN, {})
        return fall_back(self, None)
