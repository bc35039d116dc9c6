"""The `learn` job: design a network for the game, train it by self-play, and choose the search for it."""

import dataclasses
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.budget import Budget
from engine.games.problem import GameProblem
from engine.learning.archive import pack, unpack
from engine.learning.learn.design import design
from engine.learning.learn.greedy_match import greedy_score
from engine.learning.learn.search_trial import candidates, choose_search
from engine.learning.learn.self_play import SelfPlayPool
from engine.learning.learn.survey import Survey
from engine.learning.model import Model
from engine.learning.model_file import model_arrays, model_from, write_model
from engine.learning.nnue.model import NnueModel, blank_weights
from engine.learning.training.loop import CHECKPOINT_GAP_MS
from engine.model_store import ModelStore
from engine.result import Outcome, Result
from engine.rng import Random

SURVEY_POSITIONS = 8000
TRAINING_SHARE = 0.95  # Of the time. The rest is for the trial of searches.
TEACHER_SHARE = 0.1  # Of the training, in which a model of another kind plays the games.
FIRST_RATE, POSITIONS_AT_FIRST_RATE = 0.01, 400_000
FINAL_RATE = 0.02  # Of the learning rate, when training ends.
FIRST_TEST_POSITIONS = 4000
TEST_SPACING = 1.5
MOST_TEST_GAMES = 400
MOST_TRIAL_ROUNDS = 100
POSITIONS_PER_ROUND = 600_000  # Of the trial, where the budget is counted in games.
OPPONENT = "a player who takes a win in one and otherwise moves at random; the model looks one move ahead"


@dataclass
class LearningLog:
    """What the job has done, as its checkpoint holds it."""

    games: int = 0
    positions: int = 0
    elapsed_ms: float = 0
    losses: dict[str, float | None] = field(default_factory=lambda: {"value_loss": None, "policy_loss": None})
    curve: list[dict[str, Any]] = field(default_factory=list)


def learn(
    problem: GameProblem,
    budget: Budget,
    rng: Random,
    model_store: ModelStore,
    model: Model | None,
    width: int | None,
    learning_rate: float | None,
) -> Result:
    return LearningJob(problem, budget, rng, model_store, learning_rate).run(model, width)


class LearningJob:
    def __init__(
        self, problem: GameProblem, budget: Budget, rng: Random, model_store: ModelStore, learning_rate: float | None
    ) -> None:
        self.problem, self.budget, self.rng, self.model_store = problem, budget, rng, model_store
        self.learning_rate = learning_rate
        self.is_counted = budget.limits.nodes is not None  # The clock then steers nothing, so that a seed repeats.
        self.log = LearningLog()
        self.trial: list[dict[str, object]] = []

    def run(self, start: Model | None, width: int | None) -> Result:
        """Go on from the checkpoint if there is one, else from `start`, else from nothing."""
        budget, teacher = self.budget, None if isinstance(start, NnueModel) else start
        if checkpoint := self.model_store.load_checkpoint():
            arrays = unpack(checkpoint)
            start, self.log = model_from(arrays), LearningLog(**json.loads(arrays["log"].tobytes()))
            budget.resume(self.log.games, self.log.elapsed_ms)
        affordable = 20 * budget.max_nodes if self.is_counted else budget.max_ms / 2
        survey = Survey.take(self.problem, int(min(SURVEY_POSITIONS, 100 + affordable)), budget, self.rng)
        model = start if isinstance(start, NnueModel) else self._untrained(survey, width, teacher)
        self.model = dataclasses.replace(model, game=self.problem.features.identity())
        budget.watch(lambda: self._result(None))
        try:
            self._train(SelfPlayPool(self.problem, self.model, survey, budget, self.rng), teacher)
            rounds = (
                min(MOST_TRIAL_ROUNDS, self.log.positions // POSITIONS_PER_ROUND)
                if self.is_counted
                else MOST_TRIAL_ROUNDS
            )
            self.model, self.trial = choose_search(self.problem, self.model, rounds, budget, self.rng)
            budget.end_because("nodes" if self.is_counted else "time")
        except MemoryError:
            budget.end_because("memory")
        return self._result(None if budget.error else self.model_store.save_model(write_model(self.model)))

    def _untrained(self, survey: Survey, width: int | None, teacher: Model | None) -> NnueModel:
        architecture = design(self.problem, survey, self.budget)
        weights = blank_weights(architecture, width or self._width(), self.problem.game)
        settings = candidates(self.problem, architecture.policy_row_count > 0)[0]
        games = teacher.games if teacher else 0
        return NnueModel("learn", self.problem.features.identity(), games, architecture, weights, settings)

    def _width(self) -> int:
        """A wider network is slower to train and to search with, and repays that only after some minutes."""
        budget = self.budget
        return (
            256
            if (budget.max_nodes >= 200_000 if self.is_counted else budget.max_ms * budget.threads >= 240_000)
            else 128
        )

    def _share_done(self) -> float:
        if self.is_counted:
            return float(self.log.games / self.budget.max_nodes)
        has_trial = len(candidates(self.problem, self.model.has_policy)) > 1
        return float(self.budget.elapsed_ms() / self.budget.max_ms / (TRAINING_SHARE if has_trial else 1))

    def _full_rate(self, earlier_games: int) -> float:
        """The more a network has learnt, in this job and before it, the smaller the steps that suit it."""
        if self.learning_rate is not None:
            return self.learning_rate
        positions = (self.log.positions + 1) * (1 + earlier_games / max(1, self.log.games))
        return float(FIRST_RATE * min(1, (POSITIONS_AT_FIRST_RATE / positions) ** 0.25))

    def _train(self, pool: SelfPlayPool, teacher: Model | None) -> None:
        budget, log = self.budget, self.log
        earlier_games = self.model.games - log.games
        tested = pool.model(with_policy=False)
        checkpoint_due_ms = budget.elapsed_ms() + CHECKPOINT_GAP_MS
        while (done := self._share_done()) < 1 and budget.alive():
            player = teacher if teacher and done < TEACHER_SHARE else pool.model(with_policy=False)
            rate = self._full_rate(earlier_games) * (FINAL_RATE + (1 - FINAL_RATE) * (1 - done))
            games, positions, losses = pool.iterate(player, budget.max_nodes - log.games, rate)
            log.games, log.positions = log.games + games, log.positions + positions
            budget.nodes = log.games
            if losses:
                policy_loss = round(losses.policy, 4) if self.model.has_policy else None
                log.losses = {"value_loss": round(losses.value, 6), "policy_loss": policy_loss}
            if log.positions >= (log.curve[-1]["positions"] * TEST_SPACING if log.curve else FIRST_TEST_POSITIONS):
                tested = self._test(pool.model(with_policy=False), tested)
            if budget.elapsed_ms() >= checkpoint_due_ms and budget.alive():
                log.elapsed_ms = budget.elapsed_ms()
                latest = dataclasses.replace(pool.model(with_policy=True), games=earlier_games + log.games)
                written = np.frombuffer(json.dumps(vars(log)).encode(), np.uint8)
                self.model_store.save_checkpoint(pack(model_arrays(latest) | {"log": written}))
                checkpoint_due_ms = budget.elapsed_ms() + CHECKPOINT_GAP_MS
        self.model = dataclasses.replace(pool.model(with_policy=True), games=earlier_games + log.games)
        if log.curve and log.curve[-1]["games"] < log.games:
            self._test(self.model, tested)

    def _test(self, model: NnueModel, earlier: NnueModel) -> NnueModel:
        """Add a point to the curve. The score against random play soon reaches 1, so it also meets `earlier`."""
        log, players = self.log, self.problem.game.players
        games = players * max(2, min(MOST_TEST_GAMES, log.games // 30) // players)
        score = greedy_score(self.problem, model, None, games, self.budget, self.rng)
        gain = greedy_score(self.problem, model, earlier, games, self.budget, self.rng) if players > 1 else None
        if score is not None and self.budget.alive():
            point = {"games": log.games, "positions": log.positions, "ms": round(self.budget.elapsed_ms())}
            scores = {"score": round(score, 4), "score_against_last": gain and round(gain, 4), "test_games": games}
            log.curve.append(point | log.losses | scores)
        return model

    def _result(self, model_id: str | None) -> Result:
        log, architecture = self.log, self.model.architecture
        training = log.losses | {"score": log.curve[-1]["score"] if log.curve else None}
        answer = {"model": model_id, "games": log.games, "training": training, "search": self.model.search}
        stats = {
            "curve": list(log.curve),
            "opponent": OPPONENT,
            "positions": log.positions,
            "symmetries": len(architecture.input_images) - 1,
            "players_alike": architecture.is_relative,
            "trial": self.trial,
        }
        return Result(Outcome.FEASIBLE if model_id else Outcome.UNKNOWN, answer, stats)
