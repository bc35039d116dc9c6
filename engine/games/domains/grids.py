"""Positions written as {"rows": ["X.O", …], "player": 0}, for the games of two kinds of stone on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.errors import Invalid, quote, suggest
from engine.games.notation import Notation

EMPTY = -1
OWNERS = {".": EMPTY, "-": EMPTY, "X": 0, "O": 1, "x": 0, "o": 1}
SYMBOLS = {EMPTY: ".", 0: "X", 1: "O"}


@dataclass(frozen=True)
class StoneGrid:
    owners: list[int]  # Row by row from the top left: a player, or `EMPTY`.
    columns: int
    player: int | None  # Whose turn it is, or would be if the game were not over. A request may leave it out.

    def alternating_player(self) -> int:
        """Return who is to move in a game where X starts and each turn adds one stone."""
        crosses, noughts = self.owners.count(0), self.owners.count(1)
        if crosses - noughts not in (0, 1):
            raise Invalid(f"X starts and turns alternate, so there cannot be {crosses} X and {noughts} O.", "rows")
        if self.player not in (None, crosses - noughts):
            raise Invalid(f"With {crosses} X and {noughts} O, player {crosses - noughts} is to move.", "player")
        return crosses - noughts

    def stated_player(self) -> int:
        """Return who is to move in a game where passes or captures keep the counts from telling for certain."""
        if self.player is not None:
            return self.player
        lead = self.owners.count(0) - self.owners.count(1)
        if lead not in (0, 1):
            raise Invalid("The stones do not tell who is to move: send player 0 (X) or 1 (O).", "player")
        return lead


def read_grid(position: Any, rows: int, columns: int) -> StoneGrid:
    """Check the shape of a position. Whether it can arise is for its game to say."""
    check_fields(position, ("rows", "player"))
    lines = position.get("rows")
    if not isinstance(lines, list) or len(lines) != rows:
        raise Invalid(f"Expected a list of {rows} rows, the top one first, not {quote(lines)}.", "rows")
    for number, line in enumerate(lines):
        if not isinstance(line, str) or len(line) != columns or not OWNERS.keys() >= set(line):
            detail = f"Expected {columns} characters, each X, O or a dot, not {quote(line)}.{_fault_in(line, columns)}"
            raise Invalid(detail, "rows", number)
    return StoneGrid([OWNERS[symbol] for line in lines for symbol in line], columns, read_player(position))


def _fault_in(line: Any, columns: int) -> str:
    if not isinstance(line, str):
        return ""
    stray = next((symbol for symbol in line[:columns] if symbol not in OWNERS), None)
    return f" It holds {quote(stray)}." if stray else f" It has {len(line)}."


def check_fields(position: Any, fields: Sequence[str]) -> None:
    if not isinstance(position, dict):
        raise Invalid(f"Expected an object with the fields {', '.join(fields)}, not {quote(position)}.")
    for name in position:
        if name not in fields:
            raise Invalid(f"There is no field {quote(name)} here. {suggest(name, fields)}", name)


def read_player(position: dict[str, Any]) -> int | None:
    if (player := position.get("player")) is None:
        return None
    if isinstance(player, bool) or player not in (0, 1):
        raise Invalid(f"The player to move is 0 or 1, not {quote(player)}.", "player")
    return int(player)


class GridNotation(Notation):
    """For a game whose `grid()` returns its position."""

    game: Any

    def position(self) -> dict[str, Any]:
        grid = self.game.grid()
        symbols = "".join(SYMBOLS[owner] for owner in grid.owners)
        rows = [symbols[start : start + grid.columns] for start in range(0, len(symbols), grid.columns)]
        return {"rows": rows, "player": grid.player}


def grid_symmetries(rows: int, columns: int) -> list[list[int]]:
    """List where each cell goes under each reflection and rotation of a grid, bar the identity."""
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    images = [cells, [(column, row) for row, column in cells]] if rows == columns else [cells]
    images += [[(rows - 1 - row, column) for row, column in image] for image in images]
    images += [[(row, columns - 1 - column) for row, column in image] for image in images]
    return [[row * columns + column for row, column in image] for image in images[1:]]
