"""Self-play and training on every thread.

Each thread plays its own games and trains its own copy of the network on them, and after each iteration the copies are
averaged (local SGD; Stich, 2019). Threads share nothing meanwhile, so a seed repeats the result.
"""

import dataclasses
import math

from engine.budget import Budget
from engine.games.game import Game
from engine.games.state import GameState
from engine.learning.learn.descent import DescentActor, DescentSettings
from engine.learning.learn.factors import Factors
from engine.learning.learn.samples import SampleBuffer
from engine.learning.learn.survey import Survey
from engine.learning.learn.trainer import NnueTrainer
from engine.learning.mlp.backpropagation import Losses
from engine.learning.model import Model
from engine.learning.nnue.model import NnueModel
from engine.rng import Random

FEWEST_POSITIONS, MOST_POSITIONS = 1024, 16_384  # That a thread plays in one iteration.
WINDOW = 400_000  # How many of its latest positions a thread trains on, at most.
REPLAY_RATIO = 3
EARLY_POSITIONS = 200_000
EVALUATIONS_PER_MOVE, MOST_DESCENTS = 40, 4
POLICY_WEIGHT = 0.05
COPIES_PER_THREAD = 6  # Of the parameters: themselves, their gradient, Adam's two moments, the summed rows and theirs.
SHARED_COPIES = 6  # The playing and the tested model, in floats and quantised, a file, and temporaries.


def descent_settings(game: Game, survey: Survey) -> DescentSettings:
    """A tree repays its cost only where it is narrow. With chance, the dice do most of the exploring."""
    if game.has_chance:
        return DescentSettings(1, 0.6, 0.03, 1, survey.cells_show_chance())
    descents = max(1, min(MOST_DESCENTS, round(EVALUATIONS_PER_MOVE / survey.branching())))
    return DescentSettings(descents, 0.8, 0.08, 1 if game.won_on_points else 0.995, True)


class SelfPlayPool:
    def __init__(self, start: GameState, model: NnueModel, survey: Survey, budget: Budget, rng: Random) -> None:
        self.template, self.budget = model, budget
        self.has_chance = start.game.has_chance
        architecture, threads = model.architecture, budget.threads
        factors = Factors.of(architecture, start.features.cell_arrays())
        parameter_bytes = 4 * (model.parameter_count + (factors.count - architecture.row_count) * model.width)
        if not budget.reserve(parameter_bytes * (COPIES_PER_THREAD * threads + SHARED_COPIES)):
            raise MemoryError
        buffer_bytes = budget.bytes_left() // 2 // threads
        self.buffers = [SampleBuffer(architecture, WINDOW, buffer_bytes, budget) for _ in range(threads)]
        settings = descent_settings(start.game, survey)
        self.actors = [DescentActor(start, architecture, settings, each, budget, rng.split()) for each in self.buffers]
        self.trainers = [
            NnueTrainer(architecture, factors, model.weights, POLICY_WEIGHT, each, rng.split()) for each in self.buffers
        ]
        if not model.weights["second"].any():
            seed = rng.draw_seed()
            for trainer in self.trainers:
                trainer.randomise(seed)

    def model(self, *, with_policy: bool) -> NnueModel:
        """Return the network as it is now. Self-play needs no policy, which may be most of the weights."""
        return dataclasses.replace(self.template, weights=self.trainers[0].weights(with_policy))

    def _replay_ratio(self, positions: int) -> float:
        """How often a position is trained on. A new network lacks steps more than data; with dice, it lacks data."""
        return 1 if self.has_chance else REPLAY_RATIO * min(4, max(1, math.sqrt(EARLY_POSITIONS / (positions + 1))))

    def iterate(self, player: Model, most_games: int, rate: float) -> tuple[int, int, Losses | None]:
        """Play with `player` and then train. Return how many games and positions that made, and the losses."""
        threads = self.budget.threads
        games, positions, losses = [0] * threads, [0] * threads, list[Losses | None]([None] * threads)

        def work(budget: Budget, thread: int) -> None:
            buffer = self.buffers[thread]
            before = buffer.added
            wanted = min(max(FEWEST_POSITIONS, before // 30), MOST_POSITIONS, buffer.capacity // 2)
            games[thread] = self.actors[thread].play(player, budget, len(range(thread, most_games, threads)), wanted)
            positions[thread] = buffer.added - before
            window = max(buffer.added // 4, 4 * FEWEST_POSITIONS)  # Early games soon go stale.
            losses[thread] = self.trainers[thread].train(
                self._replay_ratio(buffer.added) * positions[thread], window, rate, budget
            )

        self.budget.in_threads(work)
        if threads > 1:
            mean = sum(trainer.parameters for trainer in self.trainers) / threads
            for trainer in self.trainers:
                trainer.parameters[...] = mean
        return sum(games), sum(positions), losses[0]
