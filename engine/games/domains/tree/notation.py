"""A tree's moves are its keys or indexes, and a position is the path from its root."""

from typing import Any

from engine.errors import Invalid, quote, within
from engine.games.domains.tree.game import ExplicitTree, TreeGame
from engine.games.game import Game
from engine.games.notation import Notation


class TreeNotation(Notation):
    game: TreeGame

    def name(self, move: int) -> str:
        return str(self.game.node_names()[move])

    def position(self) -> dict[str, Any]:
        return {"path": [self.name(node) for node in self.game.path()]}


def start(tree: ExplicitTree, position: Any) -> Game:
    game = TreeGame(tree)
    if position is None:
        return game
    if not isinstance(position, dict) or list(position) != ["path"] or not isinstance(position["path"], list):
        raise Invalid(f'A position in a tree is {{"path": [move, …]}}, from its root, not {quote(position)}.')
    for index, name in enumerate(position["path"]):
        if game.is_over() or type(name) not in (str, int):
            raise Invalid(f"{quote(name)} is not a move here.", "path", index)
        with within("path", index):
            game.advance(TreeNotation(game).parse(str(name)))
    return game
