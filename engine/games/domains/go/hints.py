"""What alpha-beta search needs to know of Go."""

import math

from engine.games.domains.go.game import Go
from engine.games.hints import SearchHints


class GoHints(SearchHints):
    game: Go

    def solving_cost(self) -> float | None:
        return None if self.game.size <= 3 else math.inf
