"""The training loop: play some games, train on the latest positions, and at intervals test the model in the arena."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from engine.budget import Budget
from engine.games.features import cells_of
from engine.games.problem import GameProblem
from engine.games.state import GameState
from engine.learning.actors import Actor, longest_episode
from engine.learning.mlp.backpropagation import Losses, losses_and_gradients
from engine.learning.mlp.encoding import Encoding
from engine.learning.mlp.model import MlpModel, Weights, value_count
from engine.learning.mlp.replay import Examples, ReplayBuffer
from engine.learning.model_file import write_model
from engine.learning.training.adam import Adam
from engine.learning.training.arena import Arena
from engine.learning.training.progress import TrainingProgress
from engine.model_store import ModelStore
from engine.result import Outcome, Result
from engine.rng import Random

ENCODING_GAMES = 64
POSITIONS_PER_ITERATION = 1024  # Played between two training phases.
BATCH_FLOATS = 1 << 19  # A wide network gets smaller batches, so that a step stays short.
CHECKPOINT_GAP_MS = 5_000
WARM_UP_STEPS = 30  # Adam's first steps are all of full size, however small the gradient is.
FINAL_RATE = 0.05  # Of the learning rate, when the budget ends.
TRAINING_COPIES = 10  # Of the weights: Adam's three, gradients, temporaries, the playing and the best model, a file.

BLAS = ThreadpoolController()


@dataclass(frozen=True)
class Learner:
    """The actor and the hyperparameters of one learning algorithm."""

    kind: str
    make_actor: Callable[[GameState, Examples, Random], Actor]
    arena: Arena
    policy_width: int  # How many legal moves an example can hold.
    replay_ratio: int  # How often a position is trained on, on average.
    window: int  # How many of the latest positions are trained on, at most.
    learning_rate: float
    batch_size: int = 256


class TrainingLoop:
    """Trains a perceptron. For another kind of model, a subclass overrides the public methods below `run`."""

    def __init__(
        self, problem: GameProblem, budget: Budget, rng: Random, model_store: ModelStore, learner: Learner
    ) -> None:
        self.problem, self.game, self.features = problem, problem.game, problem.features
        self.budget, self.rng, self.model_store, self.learner = budget, rng, model_store, learner
        self.checkpoint_due_ms = budget.elapsed_ms() + CHECKPOINT_GAP_MS

    def run(self, start: MlpModel | None) -> Result:
        """Learn until the budget ends: from the checkpoint if there is one, else from `start`, else from nothing."""
        if checkpoint := self.model_store.load_checkpoint():
            self.progress: TrainingProgress[MlpModel] = TrainingProgress.restore(checkpoint)
            self.budget.resume(self.progress.games, self.progress.elapsed_ms)
        else:
            self.progress = TrainingProgress(self.first_model(start))
        self.budget.watch(lambda: self._result(None))
        try:
            self._allocate()
            with BLAS.limit(limits=self.budget.threads, user_api="blas"):
                while self.budget.alive():
                    self._iterate()
        except MemoryError:
            self.budget.end_because("memory")
        return self._result(
            None if self.budget.error else self.model_store.save_model(write_model(self.progress.best()))
        )

    def first_model(self, start: MlpModel | None) -> MlpModel:
        encoding = start.encoding if start else self.fit_encoding()
        fresh = MlpModel.untrained(self.learner.kind, self.features, encoding, self.rng.draw_seed())
        if start is None:
            return fresh
        # Either learner can go on from the other's model: a policy is dropped, or starts from nothing.
        weights = dict(start.weights)
        if start.slot_count != fresh.slot_count:
            weights["policy"] = np.zeros((fresh.slot_count, len(weights["second_bias"])), np.float32)
            weights["policy_bias"] = fresh.weights["policy_bias"]
        return dataclasses.replace(fresh, games=start.games, weights=weights)

    def fit_encoding(self) -> Encoding:
        """Find each cell's range in some random games."""
        actor = Actor(self.problem, self._examples(longest_episode(self.game)), self.rng.split())
        actor.equip(None, self.budget)
        extremes = [np.array([*cells_of(self.features), 0], np.int32)]
        for _ in range(ENCODING_GAMES):
            if (episode := actor.play_game()) is not None:
                extremes += [episode.cells.min(axis=0), episode.cells.max(axis=0)]
        return Encoding.fit(np.array(extremes), self.game.players)

    def example_floats(self) -> int:
        """Return about how many numbers one example takes while it is trained on."""
        model = self.progress.model
        return model.encoding.input_count + model.slot_count + 4 * len(model.encoding.levels)

    def make_replay(self, storage: Examples) -> ReplayBuffer:
        return ReplayBuffer(storage, self.progress.model.encoding, self.features.symmetries(), self.rng.draw_seed())

    def gradients(self, window: int) -> tuple[Losses, Weights]:
        """Draw a minibatch from the latest `window` positions."""
        return losses_and_gradients(self.optimiser.weights, self.replay.sample(self.batch_size, window))

    def _examples(self, rows: int) -> Examples:
        return Examples.empty(rows, self.features.cell_count + 1, value_count(self.game), self.learner.policy_width)

    def _allocate(self) -> None:
        """Make the actors, the optimiser, and as large a replay buffer as the memory budget allows."""
        model, budget = self.progress.model, self.budget
        width = self.example_floats()
        self.batch_size = min(self.learner.batch_size, max(16, BATCH_FLOATS // width))
        row_bytes = sum(column.nbytes for column in self._examples(1).columns())
        episode_rows = longest_episode(self.game)
        working_bytes = 4 * (TRAINING_COPIES * model.parameter_count + 8 * self.batch_size * width)
        if not budget.reserve(
            working_bytes + row_bytes * 2 * (budget.threads * episode_rows + POSITIONS_PER_ITERATION)
        ):
            raise MemoryError
        rows = min(self.learner.window, budget.bytes_left() // 2 // row_bytes)
        if rows < self.batch_size or not budget.reserve(rows * row_bytes):
            raise MemoryError

        self.replay = self.make_replay(self._examples(rows))
        self.optimiser = Adam(model.weights)
        self.actors = [
            self.learner.make_actor(self.problem, self._examples(episode_rows), self.rng.split())
            for _ in range(budget.threads)
        ]

    def _iterate(self) -> None:
        added_before, games_before = self.replay.added, self.progress.games
        self._play()
        self._train(self.replay.added - added_before)
        model = self.progress.model
        self.progress.model = dataclasses.replace(
            model, games=model.games + self.progress.games - games_before, weights=self.optimiser.snapshot()
        )
        if self.progress.games >= self.budget.max_nodes:
            self.budget.end_because("nodes")
        if (games := self.progress.test_due()) and self.budget.alive():
            score = self.learner.arena.score(self.progress.model, games, self.budget, self.rng)
            if score is not None:
                self.progress.add_test(score, games, self.budget.elapsed_ms())
        if self.budget.elapsed_ms() >= self.checkpoint_due_ms and self.budget.alive():
            self.model_store.save_checkpoint(self.progress.checkpoint(self.budget.elapsed_ms()))
            self.checkpoint_due_ms = self.budget.elapsed_ms() + CHECKPOINT_GAP_MS

    def _play(self) -> None:
        threads, games_left = self.budget.threads, self.budget.max_nodes - self.progress.games
        played: list[list[Examples]] = [[] for _ in range(threads)]

        def play(budget: Budget, thread: int) -> None:
            actor, positions = self.actors[thread], 0
            actor.equip(self.progress.model, budget)
            for _ in range(thread, games_left, threads):
                if positions >= POSITIONS_PER_ITERATION // threads or (episode := actor.play_game()) is None:
                    break
                played[thread].append(episode[np.arange(len(episode))])
                positions += len(episode)

        self.budget.in_threads(play)
        for episodes in played:
            for episode in episodes:
                self.replay.add(episode)
            self.progress.games += len(episodes)
        self.budget.nodes = self.progress.games

    def _train(self, new_positions: int) -> None:
        counted = self.budget.limits.nodes is not None
        used = self.progress.games / self.budget.max_nodes if counted else self.budget.fraction_used()
        rate = self.learner.learning_rate * (FINAL_RATE + (1 - FINAL_RATE) * (1 + math.cos(math.pi * used)) / 2)
        window = max(self.replay.added // 3, 4 * POSITIONS_PER_ITERATION)  # Early games soon go stale.
        for _ in range(math.ceil(new_positions * self.learner.replay_ratio / self.batch_size)):
            if not self.budget.alive():
                break
            losses, gradients = self.gradients(window)
            self.optimiser.step(gradients, rate * min(1, (1 + self.optimiser.steps) / WARM_UP_STEPS))
            self.progress.add_losses(losses)

    def _result(self, model_id: str | None) -> Result:
        outcome = Outcome.FEASIBLE if model_id else Outcome.UNKNOWN
        answer = {"model": model_id, "games": self.progress.games, "training": self.progress.summary()}
        return Result(outcome, answer, {"curve": list(self.progress.curve), "opponent": self.learner.arena.opponent})
