"""Moves as text. They are written in UCI, and read in UCI or standard algebraic notation (SAN)."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import Invalid, quote, suggest
from engine.games.domains.chess.fen import LETTERS, SQUARES

_SAN = r"(?P<piece>[PNBRQK])?(?P<file>[a-h])?(?P<rank>[1-8])?[-x:]?(?P<target>[a-h][1-8])=?(?P<promotion>[NBRQnbrq])?"
EXACT_SAN, LOOSE_SAN = re.compile(_SAN), re.compile(_SAN, re.IGNORECASE | re.ASCII)
CASTLING = {"O-O": "g", "O-O-O": "c"}  # The file that the king goes to.


class Move(NamedTuple):
    code: int
    origin: str
    target: str
    piece: str
    promotion: str
    uci: str

    @staticmethod
    @functools.cache
    def of(code: int, origin: int, target: int, kind: int, promotion: int) -> "Move":
        letter = LETTERS[promotion].strip(".")
        uci = SQUARES[origin] + SQUARES[target] + letter.lower()
        return Move(code, SQUARES[origin], SQUARES[target], LETTERS[kind], letter, uci)

    @property
    def castles(self) -> bool:
        return self.piece == "K" and self.origin[0] == "e" and self.target[0] in "cg"


def read_move(text: str, legal: Sequence[Move]) -> int:
    """Return the code of the one legal move that `text` can mean."""
    bare = text.strip().removesuffix("e.p.").rstrip("+#!? ")
    lower = bare.lower()
    found = [move for move in legal if move.uci == lower]
    if not found and (file := CASTLING.get(bare.upper().replace("0", "O"))):
        found = [move for move in legal if move.castles and move.target[0] == file]
    # Case tells bxc5 from Bxc5. Where the exact reading is no legal move, the others are tried.
    for pattern, spelling in (EXACT_SAN, bare), (LOOSE_SAN, bare), (EXACT_SAN, lower):
        if not found and (parts := pattern.fullmatch(spelling)):
            found = [move for move in legal if move.target in lower and _fits(move, parts)]
    if len(found) > 1:
        raise Invalid(f"{quote(text)} could mean {' or '.join(move.uci for move in found)}.")
    if not found:
        raise Invalid(f"{quote(text)} {_objection(bare, legal)}. {suggest(bare, [move.uci for move in legal])}")
    return found[0].code


def _fits(move: Move, parts: re.Match[str]) -> bool:
    piece, file, rank, target, promotion = (part.lower() for part in parts.groups(""))
    if move.piece == "P" and not file:
        file = target[0]  # A pawn's capture names its file.
    return (
        (move.piece.lower() == (piece or "p") or bool(file and rank and not piece))
        and file in ("", move.origin[0])
        and rank in ("", move.origin[1])
        and target == move.target
        and promotion in ("", move.promotion.lower())
    )


def _objection(bare: str, legal: Sequence[Move]) -> str:
    if not LOOSE_SAN.fullmatch(bare) and bare.upper().replace("0", "O") not in CASTLING:
        return "is neither UCI, such as g1f3, nor SAN, such as Nf3"
    if bare[:2].lower() in SQUARES and len(bare) > 3 and all(move.origin != bare[:2].lower() for move in legal):
        return f"is not legal here: the mover has nothing on {bare[:2].lower()} that can move"
    return "is not legal here"
