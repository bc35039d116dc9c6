"""Points as a column's letter and a row's number, from the top left."""

import re

from engine.errors import Invalid, quote
from engine.games.domains.grids import GridNotation
from engine.games.domains.records import bare_move

LETTERS = "abcdefghijklmnopqrs"


class MnkNotation(GridNotation):
    def name(self, move: int) -> str:
        row, column = divmod(move, int(self.game.board.columns))
        return f"{LETTERS[column]}{row + 1}"

    def parse(self, text: str) -> int:
        found = re.fullmatch(r"([a-s])([1-9][0-9]?)", bare_move(text).lower())
        if not found or LETTERS.index(found[1]) >= self.game.board.columns or int(found[2]) > self.game.board.rows:
            raise Invalid(f"A move is a point from a1 to {self.name(self.game.board.size - 1)}, not {quote(text)}.")
        point = (int(found[2]) - 1) * self.game.board.columns + LETTERS.index(found[1])
        if point not in self.game.legal_moves():
            raise Invalid(f"{self.name(point)} is already taken.")
        return int(point)

    def remark(self) -> str | None:
        if not self.game.is_over():
            return None
        return f"{self.game.board.k} in a row." if any(self.payoffs()) else "The board is full."
