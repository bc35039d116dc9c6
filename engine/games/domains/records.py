"""What records write around a move in any game: its number, and a commentator's marks."""

import re

LONGEST_MOVE = 100  # Characters. Longer text is no move, and is left as it is for the game to refuse.

_TYPESET = str.maketrans(
    {"\ufeff": "", "\u2026": "...", "\u00d7": "x"} | dict.fromkeys("\u2011\u2013\u2014\u2212", "-")
)
_NUMBER = re.compile(r"^(?![0-9]+\.[0-9]+$)[0-9]{1,5} ?[.)][. ]*")  # But not the start of a decimal fraction.
_MARKS = re.compile(r"(?:[!?\u203c\u2047-\u2049 ]|\([!?]{1,2}\)|\$[0-9]{1,3})+$")
_ENDINGS = {"1-0", "0-1", "1/2-1/2", "\u00bd-\u00bd", "2-0", "0-2", "*", "resign", "resigns"}


def bare_move(text: str) -> str:
    """Return the move alone: `12... Nf6!? $14` is `Nf6`."""
    if len(text) > LONGEST_MOVE:
        return text.strip()
    return _MARKS.sub("", _NUMBER.sub("", " ".join(text.translate(_TYPESET).split())))


def is_result(text: str) -> bool:
    """Say whether this is how a record says that the game has ended."""
    return bare_move(text).lower() in _ENDINGS
