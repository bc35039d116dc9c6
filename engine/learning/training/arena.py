"""The arena: short test matches between a model and a fixed baseline."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.algorithm import Algorithm, resolve
from engine.budget import Budget
from engine.games.game import Game, random_move
from engine.games.problem import GameProblem
from engine.learning.actors import longest_episode
from engine.learning.model import Model
from engine.limits import Limits
from engine.rng import Random

RANDOM_OPENING_PLIES = 2  # So that no two games are alike.
SLOWEST_MOVE_MS = 200  # A search for one move does not see the job's stop flag, so it must be short.

Player = Callable[[GameProblem, Model, Budget, Random], int]


def random_player(problem: GameProblem, model: Model, budget: Budget, rng: Random) -> int:
    return int(random_move(problem.game, rng))


def search_player(algorithm: Algorithm, simulations: int, **settings: object) -> Player:
    """Return a player that asks an algorithm, handing it the model if it takes one."""
    params = {param.name: param.default for param in algorithm.params} | settings

    def choose(problem: GameProblem, model: Model, budget: Budget, rng: Random) -> int:
        ms_left = int(budget.max_ms - budget.elapsed_ms())
        limits = Limits(max(1, min(ms_left, SLOWEST_MOVE_MS)), simulations, memory_mb=max(1, budget.bytes_left() >> 20))
        move_budget = Budget(limits)
        given = params | {"model": model} if "model" in params else params
        result = resolve(algorithm.search)(problem, move_budget, rng, **given)
        if move_budget.error:
            raise move_budget.error
        return problem.notation.parse(result.answer["move"])

    return choose


@dataclass(frozen=True)
class Arena:
    problem: GameProblem
    opponent: str  # Its description, for the job's statistics.
    candidate: Player
    baseline: Player

    def score(self, model: Model, games: int, budget: Budget, rng: Random) -> float | None:
        """Return the model's share of the points, taking each seat in turn; or None if the budget ends first."""
        points = 0.0
        for number in range(games):
            seat = number % self.problem.game.players
            game = self._play(model, seat, budget, rng)
            if not budget.alive():
                return None
            points += (1 + game.payoff(seat)) / 2 if game.is_over() else 0.5
        return points / games

    def _play(self, model: Model, seat: int, budget: Budget, rng: Random) -> Game:
        game = self.problem.game.copy()
        game.attach(budget)
        position = GameProblem(game, self.problem.spec)
        for ply in range(longest_episode(game)):
            if game.is_over() or not budget.alive():
                break
            if game.is_chance() or ply < RANDOM_OPENING_PLIES:
                player: Player = random_player
            else:
                player = self.candidate if game.player() == seat else self.baseline
            game.advance(player(position, model, budget, rng))
        return game
