"""How far training has come: what a job reports, and what a checkpoint holds."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from engine.learning.archive import pack, unpack
from engine.learning.mlp.backpropagation import Losses
from engine.learning.model import Model
from engine.learning.model_file import model_arrays, model_from, read_model, write_model

FIRST_TEST_GAMES = 20
TEST_SPACING = 1.4  # Each test comes after this many times the games of the last, so tests take a steady share.
FEWEST_GAMES_IN_A_TEST, MOST_GAMES_IN_A_TEST = 4, 200
LOSS_SMOOTHING = 0.02
CURVE_COLUMNS = ("games", "ms", "value_loss", "policy_loss", "score", "test_games")

M = TypeVar("M", bound=Model)


@dataclass
class TrainingProgress(Generic[M]):
    model: M  # The latest.
    games: int = 0  # In this job.
    elapsed_ms: float = 0  # At the checkpoint.
    losses: Losses | None = None
    curve: list[dict[str, float]] = field(default_factory=list)  # A point for each test.
    fallback: M | None = None  # The model that last passed a test, while the latest has failed one.
    last_passed: M | None = None

    def best(self) -> M:
        """Training nearly always helps and a test is noisy, so the latest model is best unless it failed its test."""
        return self.fallback or self.model

    def add_losses(self, new: Losses) -> None:
        old = self.losses or new
        self.losses = Losses(
            old.value + LOSS_SMOOTHING * (new.value - old.value),
            old.policy + LOSS_SMOOTHING * (new.policy - old.policy),
        )

    def test_due(self) -> int:
        """Return how many test games to play now, if any. It goes by games, not time, so that a seed repeats it."""
        if self.games < (self.curve[-1]["games"] * TEST_SPACING if self.curve else FIRST_TEST_GAMES):
            return 0
        return min(MOST_GAMES_IN_A_TEST, max(FEWEST_GAMES_IN_A_TEST, self.games // 40 * 2))

    def add_test(self, score: float, games: int, elapsed_ms: float) -> None:
        """A test is failed when its score is below an earlier one by three standard errors, taken at their largest."""
        failed = any(
            score < point["score"] - 3 * math.sqrt(0.25 / games + 0.25 / point["test_games"]) for point in self.curve
        )
        self.fallback = self.last_passed if failed else None
        self.last_passed = self.fallback or self.model
        losses = self.losses or Losses(0, 0)
        point = self.games, round(elapsed_ms), round(losses.value, 4), round(losses.policy, 4), round(score, 4), games
        self.curve.append(dict(zip(CURVE_COLUMNS, point, strict=True)))

    def summary(self) -> dict[str, Any]:
        return {
            "value_loss": self.losses and round(self.losses.value, 4),
            "policy_loss": self.losses and round(self.losses.policy, 4) if self.model.has_policy else None,
            "score": self.curve[-1]["score"] if self.curve else None,
        }

    def checkpoint(self, elapsed_ms: float) -> bytes:
        """A model file with a few more arrays. The replay buffer is left out: it fills again in seconds."""
        return pack(
            model_arrays(self.model)
            | {
                "progress": np.array([self.games, elapsed_ms, self.fallback is not None]),
                "curve": np.array([list(point.values()) for point in self.curve]),
                "last_passed": np.frombuffer(write_model(self.last_passed or self.model), np.uint8),
            }
        )

    @staticmethod
    def restore(checkpoint: bytes) -> TrainingProgress[Any]:
        arrays = unpack(checkpoint)
        games, elapsed_ms, failing = arrays["progress"].tolist()
        curve = [
            {name: int(value) if value.is_integer() else value for name, value in zip(CURVE_COLUMNS, row, strict=True)}
            for row in arrays["curve"].astype(float).tolist()
        ]
        last_passed = read_model(arrays["last_passed"].tobytes())
        return TrainingProgress(
            model_from(arrays), int(games), elapsed_ms, None, curve, last_passed if failing else None, last_passed
        )
