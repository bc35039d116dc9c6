"""Connect Four's moves as text."""

import re

from engine.errors import Invalid, quote
from engine.games.domains.grids import EMPTY, GridNotation
from engine.games.domains.records import bare_move


class ConnectFourNotation(GridNotation):
    def name(self, move: int) -> str:
        return str(move + 1)

    def parse(self, text: str) -> int:
        """Read a column's number, or its letter with or without the row, counted from the bottom: `4`, `d`, `d1`."""
        if not re.fullmatch("[1-7]|[a-g][1-6]?", spelt := bare_move(text).lower()):
            raise Invalid(f"A move is a column from 1 to 7, not {quote(text)}.")
        grid = self.game.grid()
        column = int(spelt) - 1 if spelt.isdigit() else "abcdefg".index(spelt[0])
        owners = grid.owners[column :: grid.columns]
        if EMPTY not in owners:
            raise Invalid(f"Column {column + 1} is full.")
        row = len(owners) - owners.count(EMPTY) + 1
        if spelt[1:] not in ("", str(row)):
            raise Invalid(f"A disc in column {spelt[0]} falls to {spelt[0]}{row}, not to {spelt}.")
        return column

    def remark(self) -> str | None:
        if not self.game.is_over():
            return None
        return "Four in a row." if any(self.payoffs()) else "The board is full."
