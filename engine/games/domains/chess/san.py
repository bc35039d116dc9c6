"""Moves as text. They are written in UCI, and read in UCI or standard algebraic notation (SAN)."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import Invalid, quote, suggest
from engine.games.domains.chess.fen import LETTERS, SQUARES
from engine.games.domains.records import LONGEST_MOVE, bare_move

_PROMOTION = r"[=/(]?([NBRQnbrq])?\)?"
_SAN = r"([PNBRQK])?([a-h])?([1-8])?[-x:]?(?P<target>[a-h][1-8])" + _PROMOTION
TWO_SQUARES = re.compile(r"([a-h][1-8])[-x: ]?([a-h][1-8])" + _PROMOTION)
EXACT_SAN, LOOSE_SAN = re.compile(_SAN), re.compile(_SAN, re.IGNORECASE | re.ASCII)
SUFFIX = re.compile(r"(?:[+#!? ]|e\.? ?p\.?)+$", re.IGNORECASE)  # Check, mate and en passant.
FIGURINES = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNPKQRBNP")
CASTLING = {"O-O": "g", "OO": "g", "O-O-O": "c", "OOO": "c"}  # The file that the king goes to.
CASTLING_ROOKS = {"g1": "h1", "c1": "a1", "g8": "h8", "c8": "a8"}  # Some programs move the king onto its rook.
NULL_MOVES = ("0000", "--", "z0")


class ChessMove(NamedTuple):
    code: int
    origin: str
    target: str
    piece: str
    promotion: str
    uci: str

    @staticmethod
    @functools.cache
    def of(code: int, origin: int, target: int, kind: int, promotion: int) -> "ChessMove":
        letter = LETTERS[promotion].strip(".")
        uci = SQUARES[origin] + SQUARES[target] + letter.lower()
        return ChessMove(code, SQUARES[origin], SQUARES[target], LETTERS[kind], letter, uci)

    @property
    def castles(self) -> bool:
        return self.piece == "K" and self.origin[0] == "e" and self.target[0] in "cg"


def read_move(text: str, legal: Sequence[ChessMove]) -> int:
    """Return the code of the one legal move that `text` can mean."""
    bare = SUFFIX.sub("", bare_move(text)[:LONGEST_MOVE].translate(FIGURINES))
    if file := CASTLING.get(bare.upper().replace("0", "O")):
        found = [move for move in legal if move.castles and move.target[0] == file]
    elif squares := TWO_SQUARES.fullmatch(bare.lower()):
        # Only `B1c4`, in just that case, is SAN for a bishop. `b1c4` never is, even if nothing on b1 can go there.
        found = (_by_san(EXACT_SAN, bare, legal) if bare[0] == "B" else []) or _by_squares(squares, legal)
    else:
        # Case tells bxc5 from Bxc5. Where the exact reading is no legal move, the others are tried.
        found = (
            _by_san(EXACT_SAN, bare, legal)
            or _by_san(LOOSE_SAN, bare, legal)
            or _by_san(EXACT_SAN, bare.lower(), legal)
        )
    if len(found) > 1:
        raise Invalid(f"{quote(text)} could mean {' or '.join(move.uci for move in found)}.")
    if not found:
        raise Invalid(f"{quote(text)} {_objection(bare, legal)}. {suggest(bare, [move.uci for move in legal])}")
    return found[0].code


def _by_squares(squares: re.Match[str], legal: Sequence[ChessMove]) -> list[ChessMove]:
    origin, target, promotion = squares.groups("")
    return [
        move
        for move in legal
        if move.origin == origin
        and (target == move.target or (move.castles and target == CASTLING_ROOKS[move.target]))
        and promotion in ("", move.promotion.lower())
    ]


def _by_san(pattern: re.Pattern[str], spelling: str, legal: Sequence[ChessMove]) -> list[ChessMove]:
    if not (parts := pattern.fullmatch(spelling)):
        return []
    target = parts["target"].lower()
    return [move for move in legal if move.target == target and _fits(move, parts)]


def _fits(move: ChessMove, parts: re.Match[str]) -> bool:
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


def _objection(bare: str, legal: Sequence[ChessMove]) -> str:
    if bare.lower() in NULL_MOVES:
        return "is a null move, and a player cannot pass"
    squares = TWO_SQUARES.fullmatch(bare.lower())
    if not (squares or LOOSE_SAN.fullmatch(bare) or bare.upper().replace("0", "O") in CASTLING):
        return "is neither UCI, such as g1f3, nor SAN, such as Nf3"
    if squares and all(move.origin != squares[1] for move in legal):
        return f"is not legal here: the mover has nothing on {squares[1]} that can move"
    return "is not legal here"
