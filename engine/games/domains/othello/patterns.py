"""Pattern tables (Buro, 1997): a position's value is a sum of learnt entries, one for each line and corner.

A pattern's squares, read in base three, index its table. Each stage of the game has tables of its own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.domains.othello.board import legal_squares
    from engine.native import popcount, reverse_bytes

    FEATURES: cython.int
    PLIES_PER_STAGE: cython.int
    STAGE_SIZE: cython.int
    STAGES: cython.int
    UNITS_PER_DISC: cython.int
else:
    from cython.cimports.engine.games.domains.othello.board import legal_squares
    from cython.cimports.engine.native import popcount, reverse_bytes

# Where each table starts within a stage.
EDGE = cython.declare(cython.const[cython.int], 0)  # With its two X-squares.
CORNER_BLOCK = cython.declare(cython.const[cython.int], 59_049)  # Two by five.
CORNER_SQUARE = cython.declare(cython.const[cython.int], 118_098)  # Three by three.
ROWS = cython.declare(cython.const[cython.int], 137_781)  # The second, third and fourth.
DIAGONALS = cython.declare(cython.const[cython.int], 157_464)  # Of eight squares down to four.
MOBILITY = cython.declare(cython.const[cython.int], 167_265)  # By side, ply of the stage and number of moves.

MAIN_DIAGONAL = cython.declare(cython.const[cython.ulonglong], 0x8040201008040201)
ALL_ROWS = cython.declare(cython.const[cython.ulonglong], 0x0101010101010101)
SWAPPED_CELLS = cython.declare(cython.const[cython.ulonglong], 0x00AA00AA00AA00AA)  # The steps of a transposition.
SWAPPED_PAIRS = cython.declare(cython.const[cython.ulonglong], 0x0000CCCC0000CCCC)
SWAPPED_QUARTERS = cython.declare(cython.const[cython.ulonglong], 0x00000000F0F0F0F0)
TERNARY = cython.declare(cython.ushort[1024], [int(f"{bits:b}", 3) for bits in range(1024)])


def pattern_score(
    tables: cython.pointer[cython.const[cython.schar]],
    own: cython.ulonglong,
    other: cython.ulonglong,
    legal: cython.ulonglong,
) -> cython.int:
    """Return the mover's expected lead, in `UNITS_PER_DISC`."""
    entries = cython.declare(cython.int[50])
    find_entries(own, other, legal, entries)
    total: cython.int = 0
    index: cython.int
    for index in range(FEATURES):
        total += tables[entries[index]]
    return total


def find_entries(
    own: cython.ulonglong, other: cython.ulonglong, legal: cython.ulonglong, out: cython.p_int
) -> cython.void:
    """Each pattern is read at the top left of the board's reflections."""
    ply: cython.int = min(popcount(own | other) - 4, STAGES * PLIES_PER_STAGE - 1)
    stage: cython.int = ply // PLIES_PER_STAGE * STAGE_SIZE
    ours, theirs = cython.declare(cython.ulonglong[8]), cython.declare(cython.ulonglong[8])
    reflect(own, ours)
    reflect(other, theirs)
    index: cython.int
    for index in range(4):
        read_edge(ours[2 * index], theirs[2 * index], stage, out + 12 * index)
        read_corner(ours[index], theirs[index], stage, out + 12 * index + 4)
        out[12 * index + 10] = stage + CORNER_BLOCK + ternary(corner_block(ours[index]), corner_block(theirs[index]))
        out[12 * index + 11] = (
            stage + CORNER_BLOCK + ternary(corner_block(ours[index + 4]), corner_block(theirs[index + 4]))
        )
    mobility: cython.int = stage + MOBILITY + 64 * (ply % PLIES_PER_STAGE)
    out[48] = mobility + min(popcount(legal), 31)
    out[49] = mobility + 32 + min(popcount(legal_squares(other, own)), 31)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_edge(own: cython.ulonglong, other: cython.ulonglong, stage: cython.int, out: cython.p_int) -> cython.void:
    out[0] = stage + EDGE + ternary(edge(own), edge(other))
    out[1] = stage + ROWS + ternary(own >> 8 & 255, other >> 8 & 255)
    out[2] = stage + ROWS + 6_561 + ternary(own >> 16 & 255, other >> 16 & 255)
    out[3] = stage + ROWS + 13_122 + ternary(own >> 24 & 255, other >> 24 & 255)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_corner(own: cython.ulonglong, other: cython.ulonglong, stage: cython.int, out: cython.p_int) -> cython.void:
    out[0] = stage + CORNER_SQUARE + ternary(corner_square(own), corner_square(other))
    out[1] = stage + DIAGONALS + ternary(diagonal(own, 0), diagonal(other, 0))
    out[2] = stage + DIAGONALS + 6_561 + ternary(diagonal(own, 1), diagonal(other, 1))
    out[3] = stage + DIAGONALS + 8_748 + ternary(diagonal(own, 2), diagonal(other, 2))
    out[4] = stage + DIAGONALS + 9_477 + ternary(diagonal(own, 3), diagonal(other, 3))
    out[5] = stage + DIAGONALS + 9_720 + ternary(diagonal(own, 4), diagonal(other, 4))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def ternary(own: cython.ulonglong, other: cython.ulonglong) -> cython.int:
    return TERNARY[own] + 2 * TERNARY[other]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def edge(squares: cython.ulonglong) -> cython.ulonglong:
    return squares & 0xFF | squares >> 1 & 0x100 | squares >> 5 & 0x200


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def corner_square(squares: cython.ulonglong) -> cython.ulonglong:
    return squares & 7 | squares >> 5 & 0x38 | squares >> 10 & 0x1C0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def corner_block(squares: cython.ulonglong) -> cython.ulonglong:
    return squares & 0x1F | squares >> 3 & 0x3E0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def diagonal(squares: cython.ulonglong, offset: cython.int) -> cython.ulonglong:
    """Gather the diagonal that starts `offset` squares right of the corner."""
    return (squares & MAIN_DIAGONAL >> 8 * offset) * ALL_ROWS >> 56 + offset


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def reflect(squares: cython.ulonglong, out: cython.p_ulonglong) -> cython.void:
    """The first four reflections bring each corner to the top left, and the even ones each edge to the top."""
    out[0], out[1], out[4] = squares, mirror(squares), transpose(squares)
    out[5] = mirror(out[4])
    out[2], out[3] = reverse_bytes(out[0]), reverse_bytes(out[1])
    out[6], out[7] = reverse_bytes(out[4]), reverse_bytes(out[5])


def antitranspose(squares: cython.ulonglong) -> cython.ulonglong:
    """Reflect in the other diagonal. Every symmetric pattern is then read from its other end."""
    return reverse_bytes(mirror(transpose(squares)))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mirror(squares: cython.ulonglong) -> cython.ulonglong:
    squares = swap_bits(squares, ALL_ROWS * 0x55, 1)
    return swap_bits(swap_bits(squares, ALL_ROWS * 0x33, 2), ALL_ROWS * 0x0F, 4)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def transpose(squares: cython.ulonglong) -> cython.ulonglong:
    squares = swap_bits(squares, SWAPPED_CELLS, 7)
    return swap_bits(swap_bits(squares, SWAPPED_PAIRS, 14), SWAPPED_QUARTERS, 28)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def swap_bits(bits: cython.ulonglong, mask: cython.ulonglong, shift: cython.int) -> cython.ulonglong:
    """Exchange the bits of `mask` with those `shift` higher."""
    differing = (bits ^ bits >> shift) & mask
    return bits ^ differing ^ differing << shift
