"""Forsyth-Edwards Notation."""

import re
from dataclasses import dataclass
from typing import Any

from engine.errors import Invalid, quote

OPENING = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
SIDES = ("White", "Black")
LETTERS = ".PNBRQK"  # By kind. Black's are small.
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]
RIGHTS = {"K": ("e1", "h1"), "Q": ("e1", "a1"), "k": ("e8", "h8"), "q": ("e8", "a8")}  # Where king and rook stand.
NEEDED_FIELDS = ("the side to move", "the castling rights", "the en passant square")  # After the board.


@dataclass(frozen=True)
class Setup:
    pieces: dict[int, str]  # A letter for each occupied square.
    side: int
    castling: int
    en_passant_square: int  # What a pawn has just crossed, or 0.
    clock: int
    move_number: int


def read_fen(text: Any) -> Setup:
    """Check all that can be checked without knowing how the pieces move."""
    fields = text.removeprefix("\ufeff").split(maxsplit=6) if isinstance(text, str) else []
    if not fields or "/" not in fields[0]:
        raise Invalid(f'Expected FEN, which begins with the board, as in "{OPENING}", not {quote(text)}.')
    pieces = _read_pieces(fields[0])
    if missing := NEEDED_FIELDS[len(fields) - 1 :]:
        ending = " ".join(("w", "-", "-")[len(fields) - 1 :])
        raise Invalid(f'This FEN is too short: it lacks {" and ".join(missing)}. It could go on "{ending}".')
    if len(fields) > 4 and ";" in text:
        raise Invalid("This is EPD, whose operations are not read. Send the FEN that comes before them.")
    if len(fields) > 6:
        raise Invalid(f"A FEN ends with its two counters, and this goes on with {quote(fields[6])}.")
    if fields[1].lower() not in ("w", "b"):
        raise Invalid(f"The side to move is w or b, not {quote(fields[1])}.")
    side = "wb".index(fields[1].lower())
    clock, move_number = [*map(_read_counter, fields[4:]), *(0, 1)[len(fields) - 4 :]]
    castling, en_passant_square = _read_castling(fields[2], pieces), _read_en_passant(fields[3].lower(), pieces, side)
    return Setup(pieces, side, castling, en_passant_square, clock, max(1, move_number))


def write_fen(setup: Setup) -> str:
    ranks = ["".join(setup.pieces.get(8 * rank + file, ".") for file in range(8)) for rank in reversed(range(8))]
    pieces = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))
    castling = "".join(letter for index, letter in enumerate(RIGHTS) if setup.castling >> index & 1) or "-"
    passed = SQUARES[setup.en_passant_square] if setup.en_passant_square else "-"
    return f"{pieces} {'wb'[setup.side]} {castling} {passed} {setup.clock} {setup.move_number}"


def _read_pieces(field: str) -> dict[int, str]:
    ranks = field.split("/")
    if len(ranks) != 8:
        raise Invalid(f"A board has 8 ranks, separated by slashes, not {len(ranks)}.")
    pieces: dict[int, str] = {}
    for rank, text in zip(reversed(range(8)), ranks, strict=True):
        squares = re.sub("[1-8]", lambda gap: " " * int(gap[0]), text[:9])
        if not re.fullmatch("[PNBRQKpnbrqk ]{8}", squares):
            raise Invalid(f"Rank {rank + 1} must fill 8 squares with PNBRQK, pnbrqk and digits, unlike {quote(text)}.")
        if rank in (0, 7) and "p" in squares.lower():
            raise Invalid(f"A pawn cannot stand on rank {rank + 1}.")
        pieces |= {8 * rank + file: letter for file, letter in enumerate(squares) if letter != " "}
    for side, name in enumerate(SIDES):
        view = [letter.upper() for letter in pieces.values() if letter.islower() == side]
        if view.count("K") != 1:
            raise Invalid(f"{name} needs one king, and has {view.count('K')}.")
        if len(view) > 16 or view.count("P") > 8:
            raise Invalid(f"{name} has {len(view)} men, {view.count('P')} of them pawns; the most are 16 and 8.")
    return pieces


def _read_castling(field: str, pieces: dict[int, str]) -> int:
    if field == "-":
        return 0
    if re.fullmatch("[A-Ha-h]{1,4}", field):
        raise Invalid(
            f"Castling rights are some of KQkq. {quote(field)} names files as in Chess960, which is not played."
        )
    if not set(field) <= RIGHTS.keys() or len(set(field)) < len(field):
        raise Invalid(f"Castling rights are some of KQkq, or a dash, not {quote(field)}.")
    for right in field:
        king, rook = RIGHTS[right]
        if [pieces.get(SQUARES.index(square)) for square in (king, rook)] != list("KR" if right.isupper() else "kr"):
            raise Invalid(f"The castling right {right} needs that side's king on {king} and its rook on {rook}.")
    return sum(1 << index for index, right in enumerate(RIGHTS) if right in field)


def _read_en_passant(field: str, pieces: dict[int, str], side: int) -> int:
    if field == "-":
        return 0
    if field not in SQUARES or field[1] != "63"[side]:
        raise Invalid(f"The en passant field is a dash or a square on rank {'63'[side]}, not {quote(field)}.")
    square = SQUARES.index(field)
    ahead = square ^ 8
    if pieces.get(ahead) != "pP"[side] or square in pieces or 2 * square - ahead in pieces:
        raise Invalid(f"No pawn of {SIDES[1 - side]}'s can just have crossed {field}.")
    return square


def _read_counter(field: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", field):
        raise Invalid(f"A move counter is a whole number of up to six digits, not {quote(field)}.")
    return int(field)
