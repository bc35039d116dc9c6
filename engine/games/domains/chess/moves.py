"""The legal moves of a chess position. They are found as sets of targets, so a playout can pick one without a list."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        bishop_attacks,
        eastward,
        forward,
        geometry,
        pawn_attacks,
        rook_attacks,
        westward,
    )
    from engine.games.domains.chess.board import KIND_SHIFT, PROMOTION_SHIFT, TARGET_SHIFT, can_take_en_passant
    from engine.native import bit, lowest_bit, popcount

    ChessBoard: Any
    Geometry: Any
    Moves: Any
else:
    from cython.cimports.engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        PAWN,
        QUEEN,
        ROOK,
        Geometry,
        bishop_attacks,
        eastward,
        forward,
        geometry,
        pawn_attacks,
        rook_attacks,
        westward,
    )
    from cython.cimports.engine.games.domains.chess.board import (
        KIND_SHIFT,
        PROMOTION_SHIFT,
        TARGET_SHIFT,
        ChessBoard,
        can_take_en_passant,
    )
    from cython.cimports.engine.native import bit, lowest_bit, popcount

TABLES = cython.declare(cython.pointer[Geometry], geometry())
INNER_RANKS = cython.declare(cython.const[cython.ulonglong], 0x00FFFFFFFFFFFF00)
THIRD_RANK = cython.declare(cython.const[cython.ulonglong], 0xFF0000)


def find_moves(board: cython.pointer[ChessBoard], noisy_only: cython.bint, moves: cython.pointer[Moves]) -> cython.void:
    """Find every legal move, or only the captures and promotions."""
    own, other = board.sides[board.side], board.sides[1 - board.side]
    occupied = own | other
    king = lowest_bit(board.kinds[KING] & own)
    wanted = other if noisy_only else ~own
    moves.group_count = moves.count = 0

    steps = TABLES.reach[king].king & wanted
    if steps:
        guarded = attacked_squares(board, occupied ^ bit(king))
        steps &= ~guarded
        if board.castling and not board.checkers and not noisy_only:
            steps |= castling_targets(board, occupied, guarded)
        add_piece(moves, KING, king, steps)
    if board.checkers & (board.checkers - 1):
        return

    allowed = ~own  # In check, a move must take the checker or block it.
    if board.checkers:
        allowed = board.checkers | TABLES.between[king][lowest_bit(board.checkers)]
    if board.kinds[PAWN] & own:
        add_pawn_moves(board, moves, king, allowed, ~INNER_RANKS if noisy_only else allowed)
    allowed &= wanted
    pieces = board.kinds[KNIGHT] & own & ~board.pinned
    while pieces:
        add_piece(moves, KNIGHT, lowest_bit(pieces), TABLES.reach[lowest_bit(pieces)].knight & allowed)
        pieces &= pieces - 1
    pieces = (board.kinds[BISHOP] | board.kinds[QUEEN]) & own
    while pieces:
        add_slider(
            board, moves, king, lowest_bit(pieces), bishop_attacks(TABLES, lowest_bit(pieces), occupied) & allowed
        )
        pieces &= pieces - 1
    pieces = (board.kinds[ROOK] | board.kinds[QUEEN]) & own
    while pieces:
        add_slider(board, moves, king, lowest_bit(pieces), rook_attacks(TABLES, lowest_bit(pieces), occupied) & allowed)
        pieces &= pieces - 1


def list_moves(board: cython.pointer[ChessBoard], noisy_only: cython.bint, out: cython.p_int) -> cython.int:
    moves = cython.declare(Moves)
    find_moves(board, noisy_only, cython.address(moves))
    index: cython.int
    for index in range(moves.group_count):
        group = moves.groups[index]
        while group.targets:
            out[0] = group.base + lowest_bit(group.targets) * group.stride
            out += 1
            group.targets &= group.targets - 1
    return moves.count


def nth_move(moves: cython.pointer[Moves], number: cython.int) -> cython.int:
    group = cython.address(moves.groups[0])
    while number >= popcount(group.targets):
        number -= popcount(group.targets)
        group += 1
    targets = group.targets
    for _ in range(number):
        targets &= targets - 1
    return group.base + lowest_bit(targets) * group.stride


def has_move(board: cython.pointer[ChessBoard]) -> cython.bint:
    free_pawns = board.kinds[PAWN] & board.sides[board.side] & ~board.pinned
    if not board.checkers and forward(free_pawns, board.side) & ~(board.sides[0] | board.sides[1]):
        return True
    moves = cython.declare(Moves)
    find_moves(board, False, cython.address(moves))
    return moves.count > 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add(moves: cython.pointer[Moves], targets: cython.ulonglong, base: cython.int, stride: cython.int) -> cython.void:
    group = cython.address(moves.groups[moves.group_count])
    group.targets, group.base, group.stride = targets, base, stride
    moves.group_count += targets != 0
    moves.count += popcount(targets)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_piece(
    moves: cython.pointer[Moves], kind: cython.int, origin: cython.int, targets: cython.ulonglong
) -> cython.void:
    add(moves, targets, origin | kind << KIND_SHIFT, 1 << TARGET_SHIFT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_slider(
    board: cython.pointer[ChessBoard],
    moves: cython.pointer[Moves],
    king: cython.int,
    origin: cython.int,
    targets: cython.ulonglong,
) -> cython.void:
    if board.pinned & bit(origin):
        here, there = cython.address(TABLES.reach[origin]), cython.address(TABLES.reach[king])
        targets &= (
            here.rank & there.rank
            | here.file & there.file
            | here.diagonal & there.diagonal
            | here.antidiagonal & there.antidiagonal
        )
    add_piece(moves, board.kind_at[origin], origin, targets)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_pawns(moves: cython.pointer[Moves], targets: cython.ulonglong, step: cython.int) -> cython.void:
    """Each pawn comes from `step` squares before its target."""
    base: cython.int = (PAWN << KIND_SHIFT) - step
    stride: cython.int = (1 << TARGET_SHIFT) + 1
    add(moves, targets & INNER_RANKS, base, stride)
    if targets & ~INNER_RANKS:
        kind: cython.int
        for kind in range(QUEEN, PAWN, -1):
            add(moves, targets & ~INNER_RANKS, base + (kind << PROMOTION_SHIFT), stride)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_pawn_moves(
    board: cython.pointer[ChessBoard],
    moves: cython.pointer[Moves],
    king: cython.int,
    allowed: cython.ulonglong,
    pushes_wanted: cython.ulonglong,
) -> cython.void:
    side = board.side
    pawns, prey = board.kinds[PAWN] & board.sides[side], board.sides[1 - side] & allowed
    empty = ~(board.sides[0] | board.sides[1])
    lines = cython.address(TABLES.reach[king])  # A pinned pawn may still move along the line of its pin.
    step: cython.int = -8 if side else 8

    pushed = forward(pawns & (~board.pinned | lines.file), side) & empty
    add_pawns(moves, pushed & allowed & pushes_wanted, step)
    add_pawns(moves, forward(pushed & THIRD_RANK << 24 * side, side) & empty & allowed & pushes_wanted, 2 * step)
    takers = pawns & (~board.pinned | (lines.diagonal if side else lines.antidiagonal))
    add_pawns(moves, forward(westward(takers), side) & prey, step - 1)
    takers = pawns & (~board.pinned | (lines.antidiagonal if side else lines.diagonal))
    add_pawns(moves, forward(eastward(takers), side) & prey, step + 1)

    takers = TABLES.reach[board.en_passant].pawn[1 - side] & pawns if board.en_passant else 0
    while takers:
        if can_take_en_passant(board, lowest_bit(takers), board.en_passant):
            add_piece(moves, PAWN, lowest_bit(takers), bit(board.en_passant))
        takers &= takers - 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def attacked_squares(board: cython.pointer[ChessBoard], occupied: cython.ulonglong) -> cython.ulonglong:
    """Return all that the mover's opponent attacks."""
    other = board.sides[1 - board.side]
    squares = pawn_attacks(board.kinds[PAWN] & other, 1 - board.side)
    squares |= TABLES.reach[lowest_bit(board.kinds[KING] & other)].king
    knights = board.kinds[KNIGHT] & other
    one_aside = westward(knights) | eastward(knights)
    two_aside = westward(westward(knights)) | eastward(eastward(knights))
    squares |= one_aside << 16 | one_aside >> 16 | two_aside << 8 | two_aside >> 8
    pieces = (board.kinds[BISHOP] | board.kinds[QUEEN]) & other
    while pieces:
        squares |= bishop_attacks(TABLES, lowest_bit(pieces), occupied)
        pieces &= pieces - 1
    pieces = (board.kinds[ROOK] | board.kinds[QUEEN]) & other
    while pieces:
        squares |= rook_attacks(TABLES, lowest_bit(pieces), occupied)
        pieces &= pieces - 1
    return squares


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def castling_targets(
    board: cython.pointer[ChessBoard], occupied: cython.ulonglong, guarded: cython.ulonglong
) -> cython.ulonglong:
    home: cython.int = 56 * board.side
    rights: cython.int = board.castling >> 2 * board.side
    barred = (occupied | guarded) >> home
    targets: cython.ulonglong = 0
    if rights & 1 and not barred & 0b01100000:
        targets |= bit(home + 6)
    if rights & 2 and not barred & 0b00001100 and not occupied & bit(home + 1):
        targets |= bit(home + 2)
    return targets
