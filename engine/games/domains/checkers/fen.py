"""A draughts position in PDN's FEN: `B:W21,22,K30:B1-4`."""

import re
from typing import Any

from engine.errors import Invalid, quote

Pieces = dict[int, bool]  # Whether the piece on each square is a king.

COLOURS = ("Black", "White")
CROWNING_ROWS = (range(29, 33), range(1, 5))
MOST_PIECES = 12


def read_fen(position: Any) -> tuple[int, list[Pieces]]:
    """Return who is to move, and Black's and White's pieces."""
    text = "".join(position.removeprefix("\ufeff").upper().split()) if isinstance(position, str) else ""
    found = re.fullmatch(r"([BW]):([BW])([^:.]*):(?!\2)[BW]([^:.]*)\.?", text)
    if not found:
        raise Invalid(
            f"Expected who is to move and both sides' squares, as in 'B:W21,K30:B1,2', not {quote(position)}."
            + _fault_in(text)
        )
    lists = (found[3], found[4]) if found[2] == "B" else (found[4], found[3])
    turn, sides = "BW".index(found[1]), [_read_pieces(listed, player) for player, listed in enumerate(lists)]
    if shared := sides[0].keys() & sides[1].keys():
        raise Invalid(f"Both sides have a piece on square {min(shared)}.")
    if not sides[1 - turn]:
        raise Invalid(f"{COLOURS[1 - turn]} has no pieces, and so cannot have moved last.")
    return turn, sides


def write_fen(turn: int, sides: list[Pieces]) -> str:
    black, white = (",".join(f"{'K' * is_king}{square}" for square, is_king in side.items()) for side in sides)
    return f"{'BW'[turn]}:W{white}:B{black}"


def _fault_in(text: str) -> str:
    turn, *lists = text.split(":", 3)
    if not lists:
        return ""
    if turn not in ("B", "W"):
        return " It must begin with B or W, for who is to move."
    for name in COLOURS:
        if not any(listed.startswith(name[0]) for listed in lists):
            return f" It lacks {name}'s squares."
    return f" It goes on after them, with {quote(lists[2])}." if len(lists) > 2 else ""


def _read_pieces(listed: str, player: int) -> Pieces:
    pieces: Pieces = {}
    for item in listed.split(",") if listed else ():
        found = re.fullmatch(r"(K?)([0-9]{1,2})(?:-([0-9]{1,2}))?", item)
        if not found or not 1 <= int(found[2]) <= int(found[3] or found[2]) <= 32:
            raise Invalid(f"Expected a square from 1 to 32, with K before a king's, not {quote(item)}.")
        for square in range(int(found[2]), int(found[3] or found[2]) + 1):
            if square in pieces:
                raise Invalid(f"Square {square} is listed twice.")
            if square in CROWNING_ROWS[player] and not found[1]:
                raise Invalid(f"{COLOURS[player]}'s man on {square} would have been crowned: write K{square}.")
            pieces[square] = bool(found[1])
    if len(pieces) > MOST_PIECES:
        raise Invalid(f"{COLOURS[player]} has {len(pieces)} pieces, and a side starts with {MOST_PIECES}.")
    return pieces
