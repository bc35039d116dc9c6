"""A chess position, and what a move does to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        NOTHING,
        PAWN,
        QUEEN,
        ROOK,
        bishop_attacks,
        geometry,
        rook_attacks,
    )
    from engine.native import bit, lowest_bit, popcount, scramble

    ChessBoard: Any
    Geometry: Any
    TARGET_SHIFT: cython.int
    KIND_SHIFT: cython.int
    PROMOTION_SHIFT: cython.int
else:
    from cython.cimports.engine.games.domains.chess.attacks import (
        BISHOP,
        KING,
        KNIGHT,
        NOTHING,
        PAWN,
        QUEEN,
        ROOK,
        Geometry,
        bishop_attacks,
        geometry,
        rook_attacks,
    )
    from cython.cimports.engine.native import bit, lowest_bit, popcount, scramble

TABLES = cython.declare(cython.pointer[Geometry], geometry())
LIGHT_SQUARES = cython.declare(cython.const[cython.ulonglong], 0x55AA55AA55AA55AA)
EXCHANGE_VALUES = cython.declare(cython.int[7], [0, 100, 325, 325, 520, 1000, 10000])

# Zobrist's keys, by side, kind and square. The two rows of NOTHING serve the turn: castling rights, en passant.
KEYS = cython.declare(cython.ulonglong[1024])
RIGHTS_LOST = cython.declare(cython.int[64])  # By a move from or to each square.


def fill_tables() -> None:
    index: cython.int
    for index in range(1024):
        KEYS[index] = scramble(scramble(index + 1))
    KEYS[0] = KEYS[512] = 0  # So that an empty board has the key 0.
    for square, rights in {7: 1, 0: 2, 4: 3, 63: 4, 56: 8, 60: 12}.items():
        RIGHTS_LOST[square] = rights


fill_tables()


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def toggle(board: cython.pointer[ChessBoard], side: cython.int, kind: cython.int, square: cython.int) -> cython.void:
    board.kinds[kind] ^= bit(square)
    board.sides[side] ^= bit(square)
    board.key ^= KEYS[512 * side + 64 * kind + square]


def put_piece(board: cython.pointer[ChessBoard], side: cython.int, kind: cython.int, square: cython.int) -> cython.void:
    toggle(board, side, kind, square)
    board.kind_at[square] = kind


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def remove_piece(board: cython.pointer[ChessBoard], side: cython.int, square: cython.int) -> cython.void:
    toggle(board, side, board.kind_at[square], square)
    board.kind_at[square] = NOTHING


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def turn_key(board: cython.pointer[ChessBoard]) -> cython.ulonglong:
    return KEYS[16 * board.side + board.castling] ^ KEYS[512 + board.en_passant]


def make_move(board: cython.pointer[ChessBoard], move: cython.int) -> cython.void:
    side = board.side
    origin: cython.int = move & 63
    target: cython.int = move >> TARGET_SHIFT & 63
    kind: cython.int = move >> KIND_SHIFT & 7
    en_passant_square: cython.int = 0
    board.clock += 1
    if board.kind_at[target]:
        remove_piece(board, 1 - side, target)
        board.clock = 0
    remove_piece(board, side, origin)
    put_piece(board, side, move >> PROMOTION_SHIFT or kind, target)
    if kind == PAWN:
        board.clock = 0
        if origin ^ target == 16:
            en_passant_square = target ^ 8
        elif target == board.en_passant and target:
            remove_piece(board, 1 - side, target ^ 8)
    elif kind == KING and abs(target - origin) == 2:
        remove_piece(board, side, origin + 3 if target > origin else origin - 4)
        put_piece(board, side, ROOK, (origin + target) >> 1)
    begin_turn(board, 1 - side, board.castling & ~(RIGHTS_LOST[origin] | RIGHTS_LOST[target]), en_passant_square)


def begin_turn(
    board: cython.pointer[ChessBoard], side: cython.int, castling: cython.int, en_passant_square: cython.int
) -> cython.void:
    """Give `side` the move, and find its checks and pins. A pawn has just crossed `en_passant_square`, or 0."""
    board.key ^= turn_key(board)
    board.side, board.castling, board.en_passant = side, castling, 0
    own, other = board.sides[side], board.sides[1 - side]
    if en_passant_square:
        takers = TABLES.reach[en_passant_square].pawn[1 - side] & board.kinds[PAWN] & own
        while takers:
            if can_take_en_passant(board, lowest_bit(takers), en_passant_square):
                board.en_passant = en_passant_square
            takers &= takers - 1
    board.key ^= turn_key(board)

    king = lowest_bit(board.kinds[KING] & own)
    reach = cython.address(TABLES.reach[king])
    checkers = other & (reach.knight & board.kinds[KNIGHT] | reach.pawn[side] & board.kinds[PAWN])
    pinned: cython.ulonglong = 0
    snipers = other & (
        (reach.rank | reach.file) & (board.kinds[ROOK] | board.kinds[QUEEN])
        | (reach.diagonal | reach.antidiagonal) & (board.kinds[BISHOP] | board.kinds[QUEEN])
    )
    while snipers:
        shields = TABLES.between[king][lowest_bit(snipers)] & (own | other)
        checkers |= 0 if shields else snipers & -snipers
        pinned |= 0 if shields & (shields - 1) else shields
        snipers &= snipers - 1
    board.checkers, board.pinned = checkers, pinned & own


def attackers(board: cython.pointer[ChessBoard], square: cython.int, occupied: cython.ulonglong) -> cython.ulonglong:
    """Return the pieces of both sides that attack a square, if only `occupied` stood on the board."""
    reach = cython.address(TABLES.reach[square])
    return occupied & (
        (reach.pawn[1] & board.sides[0] | reach.pawn[0] & board.sides[1]) & board.kinds[PAWN]
        | reach.knight & board.kinds[KNIGHT]
        | reach.king & board.kinds[KING]
        | bishop_attacks(TABLES, square, occupied) & (board.kinds[BISHOP] | board.kinds[QUEEN])
        | rook_attacks(TABLES, square, occupied) & (board.kinds[ROOK] | board.kinds[QUEEN])
    )


def can_take_en_passant(board: cython.pointer[ChessBoard], origin: cython.int, target: cython.int) -> cython.bint:
    """Two pawns leave their squares at once, so pins do not tell whether the king is safe."""
    occupied = (board.sides[0] | board.sides[1]) ^ bit(origin) ^ bit(target) ^ bit(target ^ 8)
    king = lowest_bit(board.kinds[KING] & board.sides[board.side])
    return not attackers(board, king, occupied) & board.sides[1 - board.side]


def has_insufficient_material(board: cython.pointer[ChessBoard]) -> cython.bint:
    """Say whether there are only bare kings, a lone knight, or bishops all on one colour."""
    if board.kinds[PAWN] | board.kinds[ROOK] | board.kinds[QUEEN]:
        return False
    if board.kinds[KNIGHT]:
        return popcount(board.kinds[KNIGHT] | board.kinds[BISHOP]) == 1
    return not board.kinds[BISHOP] & LIGHT_SQUARES or not board.kinds[BISHOP] & ~LIGHT_SQUARES


def passes_see(board: cython.pointer[ChessBoard], move: cython.int, threshold: cython.int) -> cython.bint:
    """Static exchange evaluation: say whether a move wins `threshold` centipawns if both sides take on its square."""
    target: cython.int = move >> TARGET_SHIFT & 63
    kind: cython.int = move >> PROMOTION_SHIFT or move >> KIND_SHIFT & 7
    occupied = (board.sides[0] | board.sides[1]) ^ bit(move & 63)
    gain: cython.int = EXCHANGE_VALUES[board.kind_at[target]] - threshold
    if move >> KIND_SHIFT & 7 == PAWN:
        gain += EXCHANGE_VALUES[kind] - EXCHANGE_VALUES[PAWN] * (not target or target != board.en_passant)
    if gain < 0:
        return False
    # Either side may stop. The mover does so once it is not behind, and the other once it is ahead.
    while gain < EXCHANGE_VALUES[kind]:
        takers = attackers(board, target, occupied) & board.sides[1 - board.side]
        if not takers:
            break
        gain -= EXCHANGE_VALUES[kind]
        kind = take_least_valuable(board, takers, cython.address(occupied))
        takers = attackers(board, target, occupied) & board.sides[board.side]
        gain += EXCHANGE_VALUES[kind]
        if not takers or gain < 0:
            return False
        kind = take_least_valuable(board, takers, cython.address(occupied))
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def take_least_valuable(
    board: cython.pointer[ChessBoard], takers: cython.ulonglong, occupied: cython.p_ulonglong
) -> cython.int:
    kind: cython.int = PAWN
    while not takers & board.kinds[kind]:
        kind += 1
    occupied[0] ^= bit(lowest_bit(takers & board.kinds[kind]))
    return kind
