"""A described game's moves and positions as text."""

from typing import Any

from engine.errors import Invalid, suggest
from engine.games.domains.described.game import DescribedGame
from engine.games.notation import Notation


class DescribedNotation(Notation):
    game: DescribedGame

    def name(self, move: int) -> str:
        return self.game.rules.spell(move)

    def name_line(self, line: list[int]) -> list[str]:
        """A move's name is the same anywhere, so slow rules need not be run again."""
        return [self.name(move) for move in line]

    def parse(self, text: str) -> int:
        move, legal = self.game.rules.read(text), self.game.legal_moves()
        if move not in legal:
            whose = ", where chance is to move" if self.game.is_chance() else ""
            raise Invalid(f"{self.name(move)} is not legal here{whose}. {suggest('', map(self.name, legal))}")
        return move

    def position(self) -> dict[str, Any]:
        cells, player = self.game.cells_and_player()
        return {"state": self.game.rules.state.describe(cells), "player": player}
