"""What the scores of a match say. The games of a round share their luck, so a round is one observation."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

Z_95 = 1.96
ERROR_RATE = 0.05  # Of the sequential test, each way.
LLR_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)


def elo(share: float) -> float:
    """Return the difference in rating that predicts this share of the points."""
    if not 0 < share < 1:
        return math.copysign(math.inf, share - 0.5)
    return 400 * math.log10(share / (1 - share))


def expected_share(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def share_interval(scores: Sequence[float]) -> tuple[float, float]:
    """Return Wilson's 95% interval. Draws and pairing lower the variance, so a round counts as several coin tosses."""
    padded = _padded(scores)
    middle = statistics.fmean(padded)
    tosses = len(scores) * middle * (1 - middle) / statistics.pvariance(padded)
    share, prior = statistics.fmean(scores), Z_95**2 / tosses
    centre = (share + prior / 2) / (1 + prior)
    margin = Z_95 * math.sqrt(share * (1 - share) / tosses + prior / (4 * tosses)) / (1 + prior)
    return 0 if share == 0 else centre - margin, 1 if share == 1 else centre + margin


@dataclass(frozen=True)
class SequentialTest:
    """Wald's SPRT of "the gain is `elo0`" against "it is `elo1`", with scores taken to be normal."""

    elo0: float
    elo1: float

    def log_likelihood_ratio(self, scores: Sequence[float]) -> float:
        low, high = expected_share(self.elo0), expected_share(self.elo1)
        lead = statistics.fmean(scores) - (low + high) / 2
        return len(scores) * (high - low) * lead / statistics.pvariance(_padded(scores))

    def verdict(self, scores: Sequence[float]) -> bool | None:
        """Return true for `elo1`, false for `elo0`, and None while more rounds are needed."""
        ratio = self.log_likelihood_ratio(scores)
        return None if abs(ratio) < LLR_BOUND else ratio > 0


def _padded(scores: Sequence[float]) -> list[float]:
    """A few equal scores have no variance, and would look certain. Add a round lost and a round won."""
    return [*scores, 0, 1]
