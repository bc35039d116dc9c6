"""A position in which a move is wanted."""

from functools import cached_property
from typing import Any

from engine.errors import Invalid, quote, within
from engine.games.answer import finished
from engine.games.fallback import fall_back
from engine.games.game import Game
from engine.games.spec import GameSpec
from engine.games.state import GameState
from engine.limits import Limits
from engine.problem import Problem
from engine.result import Outcome, Result

MOST_ROOT_MOVES = 1_000
FEWEST_SOLVED_WORLDS = 20
NOMINAL_WORLD_NODES_PER_MS = 5_000  # A fixed figure, so that the machine does not change the choice.


class GameProblem(GameState, Problem):
    """`game` stands at the position asked about. A search plays on a copy, so that answers can be spelt meanwhile."""

    kind = "game"

    def __init__(self, game: Game, spec: GameSpec, origin: Any = None) -> None:
        super().__init__(game, spec)
        self.origin = origin  # The request's `position`.
        self.history: list[int] = []  # The moves played since.
        self.is_at_opening = False  # Set by `check_searchable`, which may drop the history.
        self.plies: list[int] = []  # Which entry of the request's `moves` each of them came from.

    @cached_property
    def trial_winner(self) -> Any:
        """Only a game in progress starts a trial: one question about an opening is not worth it."""
        return self.spec.trial_winner and self.spec.trial_winner(bool(self.history or self.origin))

    def after(self, move: int) -> "GameProblem":
        """Return the problem one move later, in the same session."""
        later = GameProblem(self.game.copy(), self.spec, self.origin)
        later.game.advance(move)
        later.history, later.session = [*self.history, move], self.session
        return later

    def read_root_moves(self, names: list[Any]) -> list[int]:
        """Read `params.moves`, or raise `Invalid`. The moves come back in the order of the rules, each once."""
        if self.game.is_over():
            raise Invalid("The game is over, so there is no move to search.")
        if not 1 <= len(names) <= MOST_ROOT_MOVES:
            raise Invalid(f"Expected 1 to {MOST_ROOT_MOVES:,} moves, not {len(names):,}. Leave it out to search all.")
        legal = self.game.legal_moves()
        by_name = {self.notation.name(move): move for move in legal}
        chosen = set()
        for index, name in enumerate(names):
            with within(index):
                if type(name) not in (str, int):
                    raise Invalid(f"A move is a string, not {quote(name)}.")
                chosen.add(by_name[str(name)] if str(name) in by_name else self.notation.parse(str(name)))
        if not (moves := [move for move in legal if move in chosen]):
            raise Invalid("Each of these moves is as good as another, which the search tries in its place.")
        return moves

    def check_searchable(self) -> None:
        """From here on the problem holds only what the mover knows, so no algorithm, warning or error can use more."""
        self.is_at_opening = self.origin is None and not self.history
        if self.may_hide and not self.game.is_over():
            self.replace_game(self.information_set.concealed())
            if self.is_hidden:
                self.origin, self.history = None, []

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
