"""What alpha-beta search needs to know of backgammon."""

import math

from engine.games.hints import SearchHints


class BackgammonHints(SearchHints):
    def solving_cost(self) -> float | None:
        return math.inf
