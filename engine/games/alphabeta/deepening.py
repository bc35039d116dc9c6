"""The loop of the searches that deepen: their budget, their log, and their play below full strength."""

from collections.abc import Callable
from typing import Any

from engine.budget import Budget
from engine.games.alphabeta.root_search import RootSearch, Scored
from engine.games.alphabeta.session_tables import SessionTables
from engine.games.alphabeta.transpositions import TranspositionTable
from engine.games.answer import Candidate, answer
from engine.games.fallback import fall_back, take_win
from engine.games.levels import MOVES_WEIGHED, Level, handicap, misjudge, search_limits
from engine.games.live.time_manager import TimeManager
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.result import Outcome, Result
from engine.rng import Random

MAX_DEPTH = 250


def load_evaluation(problem: GameProblem, weights: dict[str, float] | None, model: Any, **params: Any) -> None:
    """Read a shipped model, and import the code of any model, before the clock starts."""
    if model or problem.spec.models:
        problem.evaluated_by(weights, model).spec.evaluation(problem.game)


class IterativeDeepening:
    """`root` and `evaluated` stay at the root: each thread searches its own copy of `evaluated`.

    `settings` are whatever decides the scores in the table, so that a session does not mix those of two searches.
    """

    def __init__(
        self,
        root: GameProblem,
        evaluated: GameState,
        budget: Budget,
        make_thread: Callable[[GameState, Budget, TranspositionTable], Any],
        top: int,
        level: int,
        settings: Any,
    ) -> None:
        self.root, self.game = root, root.game
        self.budget = budget
        self.top = top
        self.level = handicap(level)
        wanted = max(top, MOVES_WEIGHED) if self.level else top
        self.tables = SessionTables(root, budget, (type(self), level, settings))
        table = self.tables.open("deepening", budget.max_bytes // 4)
        self.time_manager = TimeManager(budget)
        self.search = RootSearch(evaluated, budget, make_thread, table, wanted, alone=bool(self.level))
        self.deepest = min(budget.max_depth, self.game.horizon, MAX_DEPTH)
        self.log: list[dict[str, Any]] = []

    def estimate(self, scored: Scored, line: list[int]) -> Candidate:
        """Put a move's score in a caller's terms."""
        raise NotImplementedError

    def is_decided(self, scored: Scored) -> bool:
        """Say whether a score is a certain win or loss."""
        raise NotImplementedError

    def settle(self, last_turn: bool) -> bool:
        """After each depth, return whether the position is solved."""
        raise NotImplementedError

    def result(self) -> Result:
        raise NotImplementedError

    def run(self, rng: Random) -> Result:
        self.budget.watch(self.result)
        result = self.play_at(self.level, rng) if self.level else self.play_best()
        self.tables.close()
        if self.root.session is not None:
            result.stats["reused"] = self.tables.reused
        return result

    def play_best(self) -> Result:
        while self.deepen() and not self.settle(last_turn := self.search.depth == self.deepest):
            if last_turn:
                self.budget.end_because("depth")
            if last_turn or self.time_manager.should_stop(self.search.ranking[0].move, self.log[-1]["value"]):
                break
        result = self.result()
        if result.outcome == Outcome.OPTIMAL:
            return result
        if self.search.depth == 0:
            return self.fall_back()
        if self.game.won_on_points:  # The evaluation may hope for more points than a sure win gives.
            ranking = self.estimates()
            if (played := take_win(self.root, self.budget, ranking))[0].move != ranking[0].move:
                return answer(self.root.notation, played, self.top, stats={"iterations": self.log})
        return result

    def fall_back(self) -> Result:
        return fall_back(self.search.state, self.budget, self.top, first=self.search.moves, stats={"iterations": []})

    def play_at(self, level: Level, rng: Random) -> Result:
        while self.deepen():
            limits = search_limits(level, self.log[-1]["value"] / self.game.largest_payoff)
            if self.search.depth >= min(self.deepest, limits.depth):
                self.budget.end_because("depth")
            elif self.budget.nodes >= limits.positions:
                self.budget.end_because("nodes")
            if self.budget.ended():
                break
        if self.search.depth == 0:
            return self.fall_back()
        ranking = self.estimates()
        played = take_win(self.root, self.budget, misjudge(ranking, level, rng, self.game.largest_payoff))
        if played[0].value == ranking[0].value and self.is_decided(self.search.ranking[0]):
            return self.result()  # Among wins, the fastest: otherwise a won game might never end.
        return answer(self.root.notation, played, self.top, stats={"iterations": self.log})

    def deepen(self) -> bool:
        if not self.search.deepen(self.is_decided):
            return False
        self.budget.depth = self.search.depth
        best = self.estimate(self.search.ranking[0], [])
        step = {"depth": self.budget.depth, "move": self.root.notation.name(best.move), "value": best.value + 0.0}
        self.log.append(step | {"nodes": self.budget.nodes})
        return True

    def estimates(self) -> list[Candidate]:
        ranking = self.search.ranking or [Scored(self.search.moves[0], 0.0)]
        return [self.estimate(scored, self.search.lines.get(scored.move, [])) for scored in ranking]
