"""Draws a game's position as text."""

import base64
import itertools
import re
import string
from collections.abc import Sequence
from typing import Any

import click

from service.cli.output.report import spell

COLOURS = ("bright_red", "bright_yellow")
GO_COLUMNS = string.ascii_uppercase.replace("I", "")
LONGEST_RUN = 19  # A row of the largest usual board.


def diagram(game: str | None, position: Any) -> str:
    match game:
        case "chess":
            return _chess(position)
        case "checkers":
            return _checkers(position)
        case "backgammon":
            return _backgammon(position)
    if isinstance(position, dict) and "rows" in position:
        return _stones(game, position["rows"])
    if isinstance(position, dict) and "state" in position:
        return "\n".join(_variable(name, value) for name, value in position["state"].items())
    return "" if position is None else spell(position)


def _piece(text: str, player: int | None) -> str:
    return click.style(text, dim=True) if player is None else click.style(text, fg=COLOURS[player], bold=True)


def _board(cells: Sequence[Sequence[str]], row_names: Sequence[object], column_names: Sequence[str]) -> str:
    lines = [f"{name:>2} {' '.join(row)}" for name, row in zip(row_names, cells, strict=True)]
    return "\n".join([*lines, "   " + " ".join(column_names[: len(cells[0])])])


def _stones(game: str | None, rows: list[str]) -> str:
    cells = [[_piece(symbol, {"X": 0, "O": 1}.get(symbol)) for symbol in row] for row in rows]
    if game == "connect_four":
        return _board(cells, [""] * len(rows), "1234567")
    if game == "go":
        return _board(cells, range(len(rows), 0, -1), GO_COLUMNS)
    return _board(cells, range(1, len(rows) + 1), string.ascii_lowercase)


def _chess(fen: str) -> str:
    ranks = re.sub(r"\d", lambda run: "." * int(run[0]), fen.split()[0]).split("/")
    cells = [[_piece(symbol, None if symbol == "." else int(symbol.islower())) for symbol in rank] for rank in ranks]
    return _board(cells, range(8, 0, -1), "abcdefgh")


def _checkers(fen: str) -> str:
    """Beside the board goes the numbering of its squares, in which moves are written."""
    pieces = {}
    for side in fen.split(":")[1:]:
        for king, square in re.findall(r"(K?)(\d+)", side[1:]):
            pieces[int(square)] = _piece(f" {side[0] if king else side[0].lower()}", "BW".index(side[0]))
    lines = []
    for row in range(8):
        squares = [4 * row + column // 2 + 1 if (row + column) % 2 else None for column in range(8)]
        board = "".join(pieces.get(square, _piece(" .", None)) if square else "  " for square in squares)
        lines.append(board + "     " + _piece("".join(f"{square or '':>2}" for square in squares), None))
    return "\n".join(lines)


def read_backgammon_id(position: dict[str, Any]) -> list[list[int]]:
    """Return each player's checkers on their own points 1 to 24, then on the bar."""
    key = int.from_bytes(base64.b64decode(position["id"] + "=="), "little")
    counts = [len(run) for run in f"{key:080b}"[::-1].split("0")]
    waiting, on_roll = counts[:25], counts[25:50]
    return [waiting, on_roll] if position["player"] else [on_roll, waiting]


def _backgammon(position: dict[str, Any]) -> str:
    """Points are numbered from the side of the player on roll, as that player's moves are."""
    checkers, mover = read_backgammon_id(position), position["player"]

    def point(number: int) -> str:
        for player, count in ((mover, checkers[mover][number - 1]), (1 - mover, checkers[1 - mover][24 - number])):
            if count:
                return _piece(f"{count}{'XO'[player]}".rjust(4), player)
        return _piece("   .", None)

    def halves(cells: list[str]) -> str:
        return "".join(itertools.chain(cells[:6], " |", cells[6:]))

    top, bottom = range(13, 25), range(12, 0, -1)
    tallies = [f"{'XO'[side]}: {own[24]} on the bar, {15 - sum(own)} off" for side, own in enumerate(checkers)]
    return "\n".join(
        [
            halves([f"{number:>4}" for number in top]),
            halves([point(number) for number in top]),
            "",
            halves([point(number) for number in bottom]),
            halves([f"{number:>4}" for number in bottom]),
            "  " + "   ".join(tallies),
        ]
    )


def _variable(name: str, value: Any) -> str:
    """A cell that the player cannot see is None."""
    if _is_unseen(value):
        return f"{name}: ?"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return f"{name}:\n" + "\n".join(f"  {_row(row, 2)}" for row in value)
    is_plain = not isinstance(value, list) or all(type(cell) is int for cell in value)
    return f"{name}: {spell(value) if is_plain else _row(value, 1)}"


def _row(cells: list[Any], width: int) -> str:
    """A long run of one name, such as the empty places of a hand, or of unseen cells, is written once."""
    words = []
    for cell, run in itertools.groupby(cells):
        word, count = "?" if _is_unseen(cell) else spell(cell), len(list(run))
        is_long = count > LONGEST_RUN and not isinstance(cell, int | list)
        words += [f"{word} ×{count}"] if is_long else [f"{word:>{width}}"] * count
    return " ".join(words)


def _is_unseen(value: Any) -> bool:
    return all(map(_is_unseen, value)) if isinstance(value, list) else value is None
