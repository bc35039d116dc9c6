"""The standing of a match, from the first player's side."""

import math
import statistics
from dataclasses import dataclass, field

from deepen_client.documents import Json
from service.cli.match.referee import PlayedGame
from service.cli.match.statistics import elo, share_interval


@dataclass
class Standing:
    games: list[PlayedGame] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)  # The share of the points in each round.

    def add(self, games: list[PlayedGame]) -> None:
        self.games += games
        self.scores.append(statistics.fmean(game.points for game in games))

    @property
    def share(self) -> float:
        return statistics.fmean(self.scores)

    def counts(self) -> tuple[int, int, int]:
        """Return the wins, the draws and the losses."""
        wins, losses = sum(game.points > 0.5 for game in self.games), sum(game.points < 0.5 for game in self.games)
        return wins, len(self.games) - wins - losses, losses

    def __str__(self) -> str:
        low, high = share_interval(self.scores)
        return f"{self.share:.0%} ({low:.0%} to {high:.0%}) of the points in {len(self.games):,} games"

    def rating(self) -> str:
        low, high = share_interval(self.scores)
        return f"{elo(self.share):+.0f} Elo ({elo(low):+.0f} to {elo(high):+.0f})".replace("inf", "∞")

    def document(self) -> Json:
        """A clean sweep has no finite rating, which is null here."""
        interval = share_interval(self.scores)
        middle, *ends = (None if math.isinf(gap) else gap for gap in map(elo, (self.share, *interval)))
        return dict(zip(("wins", "draws", "losses"), self.counts(), strict=True)) | {
            "share": self.share,
            "share_interval": interval,
            "elo": middle,
            "elo_interval": ends,
            "games": [vars(game) for game in self.games],
        }
