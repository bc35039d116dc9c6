"""Go's points as text. They are written as in GTP, and read as in GTP or SGF."""

import re

from engine.errors import Invalid, quote
from engine.games.domains.grids import GridNotation
from engine.games.domains.records import bare_move

LETTERS = "ABCDEFGHJKLMNOPQRST"
COLOURS = ("Black", "White")
_COLOURED = re.compile(r"(B|W|BLACK|WHITE) (\S+)|;?([BW]) ?\[([A-Z]{2}|)\]")


class GoNotation(GridNotation):
    def name(self, move: int) -> str:
        return name_point(self.game.index_of(move), self.game.size)

    def parse(self, text: str) -> int:
        index = read_point(text, self.game.size, self.game.turn)
        move: int = self.game.move_at(index)
        if index is not None and (objection := self.game.objection(move)):
            raise Invalid(f"{self.name(move)} {objection}.")
        return move

    def remark(self) -> str | None:
        if not self.game.is_over():
            return None
        lead = self.game.black_lead()
        count = f"{COLOURS[lead < 0]} leads by {abs(lead):g}" if lead else "the score is level"
        return f"Counting stones and territory, with a komi of {self.game.komi:g}, {count}."


def name_point(index: int | None, size: int) -> str:
    return "pass" if index is None else f"{LETTERS[index % size]}{size - index // size}"


def read_point(text: str, size: int, mover: int) -> int | None:
    """Return a point's place in reading order, or None for a pass."""
    name = bare_move(text).upper()
    if found := _COLOURED.fullmatch(name):
        if (found[1] or found[3])[0] != COLOURS[mover][0]:
            raise Invalid(
                f"{COLOURS[mover]} is to move, so {quote(text)} cannot be played. "
                "A pass is written out, and handicap stones belong in the position."
            )
        name = found[2] or found[4] or "PASS"
    if name in ("PASS", "TT"):
        return None
    row = column = size
    if found := re.fullmatch(r"([A-HJ-T])([1-9][0-9]?)", name):
        row, column = size - int(found[2]), LETTERS.index(found[1])
    elif re.fullmatch("[A-S]{2}", name):  # SGF counts from the top left, and has an I.
        row, column = ord(name[1]) - ord("A"), ord(name[0]) - ord("A")
    if not (0 <= row < size and column < size):
        raise Invalid(f"A move is pass or a point from A1 to {LETTERS[size - 1]}{size} (no I), not {quote(text)}.")
    return row * size + column
