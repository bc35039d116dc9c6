"""Which squares a piece attacks. The tables are made here; the look-ups are in attacks.pxd."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import bit

    Geometry: Any
    NOTHING: cython.int
    PAWN: cython.int
    KNIGHT: cython.int
    BISHOP: cython.int
    ROOK: cython.int
    QUEEN: cython.int
    KING: cython.int
    WHITE: cython.int
    BLACK: cython.int
    bishop_attacks: Any
    rook_attacks: Any
    pawn_attacks: Any
    westward: Any
    eastward: Any
    forward: Any
else:
    from cython.cimports.engine.native import bit

TABLES = cython.declare(Geometry)

A_FILE = 0x0101010101010101
FILE_GATHERER = 0x0004081020408000
KING_STEPS = [(up, right) for up in (-1, 0, 1) for right in (-1, 0, 1) if up or right]
KNIGHT_STEPS = [(up, right) for up in range(-2, 3) for right in range(-2, 3) if abs(up * right) == 2]


def geometry() -> cython.pointer[Geometry]:
    return cython.address(TABLES)


def ray(square: int, up: int, right: int, blockers: int = 0, length: int = 7) -> list[int]:
    """List the squares in one direction, as far as the edge or the first blocker."""
    squares = []
    for far in range(1, length + 1):
        rank, file = square // 8 + up * far, square % 8 + right * far
        if not (0 <= rank < 8 and 0 <= file < 8):
            break
        squares.append(8 * rank + file)
        if blockers & bit(8 * rank + file):
            break
    return squares


def bitboard(squares: list[int]) -> int:
    return sum([bit(square) for square in squares])


def line(square: int, up: int, right: int, blockers: int = 0) -> int:
    return bitboard(ray(square, up, right, blockers) + ray(square, -up, -right, blockers))


def leaps(square: int, steps: list[tuple[int, int]]) -> int:
    return sum([bitboard(ray(square, up, right, length=1)) for up, right in steps])


def fill_tables() -> None:
    square: cython.int
    for square in range(64):
        reach = cython.address(TABLES.reach[square])
        reach.rank, reach.file = line(square, 0, 1), line(square, 1, 0)
        reach.diagonal, reach.antidiagonal = line(square, 1, 1), line(square, 1, -1)
        reach.knight, reach.king = leaps(square, KNIGHT_STEPS), leaps(square, KING_STEPS)
        reach.pawn[WHITE], reach.pawn[BLACK] = leaps(square, [(1, -1), (1, 1)]), leaps(square, [(-1, -1), (-1, 1)])
        for up, right in KING_STEPS:
            squares = ray(square, up, right)
            for far, target in enumerate(squares):
                TABLES.between[square][target] = bitboard(squares[:far])
    for place in range(8):
        for inner in range(64):
            TABLES.along_rank[place][inner] = line(place, 0, 1, inner << 1) * A_FILE
            blockers = bitboard([8 * rank for rank in range(1, 7) if inner << 1 & 1 << rank])
            TABLES.along_file[place][blockers * FILE_GATHERER >> 58 & 63] = line(8 * place, 1, 0, blockers)


fill_tables()
