"""What alpha-beta search needs to know of a tree."""

from engine.games.domains.tree.game import TreeGame
from engine.games.hints import SearchHints


class TreeHints(SearchHints):
    game: TreeGame

    def solving_cost(self) -> float | None:
        return len(self.game.node_names())
