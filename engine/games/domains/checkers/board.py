"""The moves of English draughts, on bitboards.

The 32 squares take 35 bits, with a gap after every eight, so that a diagonal step is a shift by 4 or 5 from anywhere.
The ways 0 and 1 lead up the bits, which is forward for Black, and 2 and 3 lead down. A move holds its square in six
bits, its number of jumps in four, and then two bits for each way that it goes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import bit, lowest_bit, memcpy, popcount
    from engine.rng import Random

    QUIET_LIMIT: cython.int
    MOST_MOVES: cython.int
    CheckersBoard: Any
else:
    from cython.cimports.engine.native import bit, lowest_bit, memcpy, popcount
    from cython.cimports.engine.rng import Random

SQUARES = cython.declare(cython.const[cython.ulonglong], 0x7FBFDFEFF)
END_ROWS = cython.declare(cython.const[cython.ulonglong], 0x78000000F)
CAUTIOUS_TRIES = cython.declare(cython.const[cython.int], 3)


def offset(way: cython.int) -> cython.int:
    return (4 + (way & 1)) * (1 - (way & 2))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def behind(squares: cython.ulonglong, way: cython.int) -> cython.ulonglong:
    """Return the squares from which a step this way reaches `squares`."""
    return squares >> 4 + way if way < 2 else squares << 2 + way


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def facing(board: cython.pointer[CheckersBoard], player: cython.int, way: cython.int) -> cython.ulonglong:
    """Return a player's pieces that may go this way: all of them forwards, and kings backwards."""
    return board.pieces[player] & (board.kings | -cython.cast(cython.ulonglong, way >> 1 == player))


def steppers(board: cython.pointer[CheckersBoard], player: cython.int, way: cython.int) -> cython.ulonglong:
    return facing(board, player, way) & behind(SQUARES ^ board.pieces[0] ^ board.pieces[1], way)


def jumpers(board: cython.pointer[CheckersBoard], player: cython.int) -> cython.ulonglong:
    empty, prey = SQUARES ^ board.pieces[0] ^ board.pieces[1], board.pieces[1 - player]
    upwards = behind(prey & behind(empty, 0), 0) | behind(prey & behind(empty, 1), 1)
    downwards = behind(prey & behind(empty, 2), 2) | behind(prey & behind(empty, 3), 3)
    return facing(board, player, 0) & upwards | facing(board, player, 2) & downwards


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def any_steppers(board: cython.pointer[CheckersBoard]) -> cython.ulonglong:
    turn = board.turn
    return steppers(board, turn, 0) | steppers(board, turn, 1) | steppers(board, turn, 2) | steppers(board, turn, 3)


def can_move(board: cython.pointer[CheckersBoard]) -> cython.bint:
    return any_steppers(board) != 0 or jumpers(board, board.turn) != 0


def list_moves(board: cython.pointer[CheckersBoard], out: cython.p_int) -> cython.int:
    """Write the captures, or the plain steps if there is none, by the number of their square."""
    count: cython.int = 0
    pieces = jumpers(board, board.turn)
    if pieces:
        empty = SQUARES ^ board.pieces[0] ^ board.pieces[1]
        while pieces:
            square = lowest_bit(pieces)
            pieces &= pieces - 1
            ways: cython.int = 15 if board.kings & bit(square) else 3 << 2 * board.turn
            count += list_jumps(square, square, ways, board.pieces[1 - board.turn], empty | bit(square), out + count)
        return count
    able = cython.declare(cython.ulonglong[4])
    way: cython.int
    for way in range(4):
        able[way] = steppers(board, board.turn, way)
        pieces |= able[way]
    while pieces:
        square = lowest_bit(pieces)
        pieces &= pieces - 1
        for way in range(4):
            out[count] = square | way << 10
            count += able[way] >> square & 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_jumps(
    move: cython.int,
    square: cython.int,
    ways: cython.int,
    prey: cython.ulonglong,
    empty: cython.ulonglong,
    out: cython.p_int,
) -> cython.int:
    """Write every way to finish a capture that has reached `square`. A man stops when crowned: it has no way on."""
    count: cython.int = 0
    way: cython.int
    for way in range(4):
        if ways >> way & behind(prey & behind(empty, way), way) >> square & 1:
            longer = move + (1 << 6) + (way << 10 + 2 * (move >> 6 & 15))
            taken = square + offset(way)
            count += list_jumps(longer, taken + offset(way), ways, prey ^ bit(taken), empty, out + count)
    if count == 0:
        out[0] = move
    return max(count, 1)


def apply_move(board: cython.pointer[CheckersBoard], move: cython.int) -> cython.void:
    square, jumps, ways = move & 63, move >> 6 & 15, move >> 10
    source = bit(square)
    taken: cython.ulonglong = 0
    if jumps == 0:
        square += offset(ways)
    for _ in range(jumps):
        taken |= bit(square + offset(ways & 3))
        square += 2 * offset(ways & 3)
        ways >>= 2
    is_king: cython.ulonglong = (board.kings & source) != 0
    board.pieces[board.turn] ^= source ^ bit(square)
    board.pieces[1 - board.turn] ^= taken
    board.kings = board.kings & ~(source | taken) | bit(square) & (END_ROWS | -is_king)
    board.quiet = (board.quiet + 1) * (is_king & (jumps == 0))
    board.turn ^= 1


def count_repeats(board: cython.pointer[CheckersBoard]) -> cython.int:
    """Count the earlier occurrences of a position, which stands in an array after those that led to it."""
    back: cython.int
    for back in range(4, board.quiet + 1, 2):
        earlier = board - back
        if earlier.pieces[0] == board.pieces[0] and earlier.pieces[1] == board.pieces[1]:
            return earlier.repeats + 1  # Only kings have moved, so they are the same too.
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def random_step(board: cython.pointer[CheckersBoard], rng: Random) -> cython.int:
    """Draw a plain move without listing them all, or return -1."""
    able = cython.declare(cython.ulonglong[4])
    before = cython.declare(cython.int[5])
    before[0] = 0
    way: cython.int
    for way in range(4):
        able[way] = steppers(board, board.turn, way)
        before[way + 1] = before[way] + popcount(able[way])
    if before[4] == 0:
        return -1
    index = rng.below(before[4])
    way = (index >= before[1]) + (index >= before[2]) + (index >= before[3])
    pieces = able[way]
    for _ in range(index - before[way]):
        pieces &= pieces - 1
    return lowest_bit(pieces) | way << 10


def playout_winner(start: cython.pointer[CheckersBoard], rng: Random, heavy: cython.bint) -> cython.int:
    """Play to the end and return who wins, or -1. A heavy playout tries not to give a piece away."""
    moves = cython.declare(cython.int[256])
    recent = cython.declare(CheckersBoard[81])  # The positions since the last capture or man's move.
    memcpy(recent, start - start.quiet, (start.quiet + 1) * cython.sizeof(CheckersBoard))
    board = start[0]
    now = cython.address(board)
    while True:
        if jumpers(now, now.turn):
            move = moves[rng.below(list_moves(now, moves))]
        else:
            move = random_step(now, rng)
            if move < 0:
                return 1 - now.turn
            for _ in range(CAUTIOUS_TRIES if heavy else 0):
                after = board
                apply_move(cython.address(after), move)
                if not jumpers(cython.address(after), after.turn):
                    break
                move = random_step(now, rng)
        if now.quiet >= QUIET_LIMIT or now.repeats >= 2:
            return -1
        apply_move(now, move)
        recent[now.quiet] = board
        now.repeats = recent[now.quiet].repeats = count_repeats(recent + now.quiet)
