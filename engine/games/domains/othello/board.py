"""The rules of Othello on bitboards. Bit 0 is a1, the top left, and bit 7 is h1."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.native import bit, highest_bit, lowest_bit, popcount
    from engine.rng import Random
else:
    from cython.cimports.engine.native import bit, highest_bit, lowest_bit, popcount
    from cython.cimports.engine.rng import Random

LEFT_EDGE = cython.declare(cython.const[cython.ulonglong], 0x0101010101010101)
NOT_RIGHT_EDGE = cython.declare(cython.const[cython.ulonglong], 0x7F7F7F7F7F7F7F7F)
INNER_COLUMNS = cython.declare(cython.const[cython.ulonglong], 0x7E7E7E7E7E7E7E7E)
INNER_ROWS = cython.declare(cython.const[cython.ulonglong], 0x00FFFFFFFFFFFF00)
CORNERS = 0x8100000000000081

# For each square, the squares beyond it in four directions that lead to higher bits, then the four opposite ones.
RAYS = cython.declare(cython.ulonglong[512])


def _trace_rays() -> None:
    steps = [(0, 1), (1, -1), (1, 0), (1, 1), (0, -1), (-1, 1), (-1, 0), (-1, -1)]
    for square in range(64):
        for direction, (down, right) in enumerate(steps):
            cells = [(square // 8 + down * far, square % 8 + right * far) for far in range(1, 8)]
            inside = [(row, column) for row, column in cells if 0 <= row < 8 and 0 <= column < 8]
            RAYS[8 * square + direction] = sum([bit(8 * row + column) for row, column in inside])


_trace_rays()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def beyond_runs(own: cython.ulonglong, other: cython.ulonglong, step: cython.int) -> cython.ulonglong:
    """Return the squares just past each run of `other` that starts beside `own`, both ways along one line."""
    pairs = other & other << step
    up = other & own << step
    up |= other & up << step
    up |= pairs & up << 2 * step
    up |= pairs & up << 2 * step
    pairs >>= step
    down = other & own >> step
    down |= other & down >> step
    down |= pairs & down >> 2 * step
    down |= pairs & down >> 2 * step
    return up << step | down >> step


def legal_squares(own: cython.ulonglong, other: cython.ulonglong) -> cython.ulonglong:
    inner = other & INNER_COLUMNS
    ends = beyond_runs(own, inner, 1) | beyond_runs(own, inner, 7) | beyond_runs(own, inner, 9)
    return (ends | beyond_runs(own, other, 8)) & ~(own | other)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def flips_along(
    own: cython.ulonglong, other: cython.ulonglong, rising: cython.ulonglong, falling: cython.ulonglong
) -> cython.ulonglong:
    """On each ray, the first square that is not the other player's must be one's own."""
    stops = rising & ~other
    anchor = stops & -stops & own
    flips: cython.ulonglong = (anchor - (anchor != 0)) & rising
    anchor = bit(highest_bit(falling & ~other | 1)) & falling & own
    return flips | -anchor << 1 & falling


def flips_of(own: cython.ulonglong, other: cython.ulonglong, square: cython.int) -> cython.ulonglong:
    rays: cython.p_ulonglong = cython.address(RAYS[8 * square])
    return (
        flips_along(own, other, rays[0], rays[4])
        | flips_along(own, other, rays[1], rays[5])
        | flips_along(own, other, rays[2], rays[6])
        | flips_along(own, other, rays[3], rays[7])
    )


def neighbours(squares: cython.ulonglong) -> cython.ulonglong:
    """Return `squares` and all that touch them."""
    wide = squares | squares << 1 & ~LEFT_EDGE | squares >> 1 & NOT_RIGHT_EDGE
    return wide | wide << 8 | wide >> 8


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def full_lines(
    filled: cython.ulonglong, step: cython.int, entering_up: cython.ulonglong, entering_down: cython.ulonglong
) -> cython.ulonglong:
    """Return the squares whose whole line is filled. The masks hold the squares that a step can reach."""
    up = down = ~filled
    for _ in range(3):
        up |= up << step & entering_up
        down |= down >> step & entering_down
        entering_up &= entering_up << step
        entering_down &= entering_down >> step
        step *= 2
    return ~(up | down)


def stable_discs(discs: cython.ulonglong, filled: cython.ulonglong) -> cython.ulonglong:
    """Return discs that can never be flipped: each of their four lines is full, or has a wall or such a disc next."""
    everywhere: cython.ulonglong = ~LEFT_EDGE | NOT_RIGHT_EDGE
    rim = ~(INNER_COLUMNS & INNER_ROWS)
    across = full_lines(filled, 1, ~LEFT_EDGE, NOT_RIGHT_EDGE) | ~INNER_COLUMNS
    down = full_lines(filled, 8, everywhere, everywhere) | ~INNER_ROWS
    leftward = full_lines(filled, 7, NOT_RIGHT_EDGE, ~LEFT_EDGE) | rim
    rightward = full_lines(filled, 9, ~LEFT_EDGE, NOT_RIGHT_EDGE) | rim
    stable: cython.ulonglong = 0
    while True:
        more = discs & (across | stable << 1 | stable >> 1) & (down | stable << 8 | stable >> 8)
        more &= (leftward | stable << 7 | stable >> 7) & (rightward | stable << 9 | stable >> 9)
        if more == stable:
            return stable
        stable = more


def final_lead(own: cython.ulonglong, other: cython.ulonglong) -> cython.int:
    """Return the disc difference of a finished game, the empty squares going to the winner."""
    lead = popcount(own) - popcount(other)
    return lead + ((lead > 0) - (lead < 0)) * popcount(~(own | other))


def play_out(own: cython.ulonglong, other: cython.ulonglong, rng: Random, heavy: cython.bint) -> cython.int:
    """Play at random and return the mover's final lead. A heavy player takes corners, and shuns squares beside them."""
    sign: cython.int = 1
    passed: cython.bint = False
    while True:
        choices = legal_squares(own, other)
        if choices:
            if heavy:
                careful = choices & ~neighbours(CORNERS & ~(own | other))
                choices = choices & CORNERS or careful or choices
            square = nth_square(choices, rng.below(popcount(choices)))
            flips = flips_of(own, other, square)
            own |= flips | bit(square)
            other ^= flips
        elif passed:
            return sign * final_lead(own, other)
        passed = not choices
        own, other, sign = other, own, -sign


def nth_square(squares: cython.ulonglong, number: cython.int) -> cython.int:
    for _ in range(number):
        squares &= squares - 1
    return lowest_bit(squares)
