"""The order of the moves that win no material, by a network that `python -m tools.train_chess_ordering` learns.

A search that starts afresh for each request has no history to go by. This stands in for it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.move_network import load_weights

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
        eastward,
        forward,
        geometry,
        pawn_attacks,
        rook_attacks,
        westward,
    )
    from engine.games.domains.chess.board import KIND_SHIFT, PROMOTION_SHIFT, TARGET_SHIFT
    from engine.games.domains.move_network import MoveNetwork
    from engine.games.hints import NOISY
    from engine.native import lowest_bit, memset

    ChessBoard: Any
    Geometry: Any
    PIECES: cython.int
    IN_DANGER: cython.int
    CASTLING: cython.int
    POSITION_FEATURES: cython.int
    TARGET: cython.int
    ORIGIN: cython.int
    SAFETY: cython.int
    THREATS: cython.int
    VICTIM: cython.int
    MOVE_FEATURES: cython.int
    THE_KING: cython.int
    A_GREATER_PIECE: cython.int
    A_LOOSE_PIECE: cython.int
    A_FRIEND_IN_DANGER: cython.int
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
        eastward,
        forward,
        geometry,
        pawn_attacks,
        rook_attacks,
        westward,
    )
    from cython.cimports.engine.games.domains.chess.board import KIND_SHIFT, PROMOTION_SHIFT, TARGET_SHIFT, ChessBoard
    from cython.cimports.engine.games.domains.move_network import MoveNetwork
    from cython.cimports.engine.games.hints import NOISY
    from cython.cimports.engine.native import lowest_bit, memset

FEATURE_COUNTS = POSITION_FEATURES, MOVE_FEATURES
WEIGHTS = load_weights(__package__, "ordering.npz", *FEATURE_COUNTS)
TABLES = cython.declare(cython.pointer[Geometry], geometry())

RANK_PER_LOGIT = cython.declare(cython.const[cython.float], 200)
RANK_OF_LIKELIEST = cython.declare(cython.const[cython.int], 400)
# The network learnt from quick games, which seldom find a sacrifice. Ranked as it thinks, those would be pruned.
LEAST_RANK_OF_CHECK = cython.declare(cython.const[cython.int], 300)


@cython.final
@cython.cclass
class QuietOrdering:
    if TYPE_CHECKING:
        attacks: Any
        attacked_twice: Any
        attacked_by_lesser: Any
        threat_squares: Any

    def __init__(self) -> None:
        self.network = MoveNetwork(WEIGHTS)

    def rank(
        self, board: cython.pointer[ChessBoard], moves: cython.p_int, count: cython.int, ranks: cython.p_int
    ) -> cython.void:
        """Replace each rank that is below `NOISY`."""
        self.map_attacks(board, 0)
        self.map_attacks(board, 1)
        self.find_threats(board)
        self.set_context(board)
        highest: cython.int = -NOISY
        index: cython.int
        for index in range(count):
            if ranks[index] < NOISY:
                ranks[index] = cython.cast(cython.int, RANK_PER_LOGIT * self.logit(board, moves[index]))
                highest = max(highest, ranks[index])
        for index in range(count):
            if ranks[index] < NOISY:
                ranks[index] += RANK_OF_LIKELIEST - highest
                move = moves[index]
                if self.threat_squares[move >> KIND_SHIFT & 7][THE_KING] >> (move >> TARGET_SHIFT & 63) & 1:
                    ranks[index] = max(ranks[index], LEAST_RANK_OF_CHECK)

    def map_attacks(self, board: cython.pointer[ChessBoard], side: cython.int) -> cython.void:
        own, occupied = board.sides[side], board.sides[0] | board.sides[1]
        memset(self.attacks[side], 0, cython.sizeof(self.attacks[side]))
        self.attacked_twice[side] = 0
        self.add_attacks(side, PAWN, forward(westward(board.kinds[PAWN] & own), side))
        self.add_attacks(side, PAWN, forward(eastward(board.kinds[PAWN] & own), side))
        self.add_attacks(side, KING, TABLES.reach[lowest_bit(board.kinds[KING] & own)].king)
        pieces = own & ~(board.kinds[PAWN] | board.kinds[KING])
        while pieces:
            square = lowest_bit(pieces)
            kind: cython.int = board.kind_at[square]
            squares: cython.ulonglong = TABLES.reach[square].knight * (kind == KNIGHT)
            squares |= bishop_attacks(TABLES, square, occupied) * ((kind == BISHOP) | (kind == QUEEN))
            self.add_attacks(side, kind, squares | rook_attacks(TABLES, square, occupied) * (kind >= ROOK))
            pieces &= pieces - 1

    def add_attacks(self, side: cython.int, kind: cython.int, squares: cython.ulonglong) -> cython.void:
        self.attacked_twice[side] |= self.attacks[side][NOTHING] & squares
        self.attacks[side][NOTHING] |= squares
        self.attacks[side][kind] |= squares

    def find_threats(self, board: cython.pointer[ChessBoard]) -> cython.void:
        ours, theirs = self.attacks[board.side], self.attacks[1 - board.side]
        own, other = board.sides[board.side], board.sides[1 - board.side]
        self.attacked_by_lesser[KNIGHT] = self.attacked_by_lesser[BISHOP] = theirs[PAWN]
        self.attacked_by_lesser[ROOK] = theirs[PAWN] | theirs[KNIGHT] | theirs[BISHOP]
        self.attacked_by_lesser[QUEEN] = self.attacked_by_lesser[ROOK] | theirs[ROOK]
        self.in_danger = own & theirs[NOTHING] & ~ours[NOTHING]
        kind: cython.int
        for kind in range(KNIGHT, KING):
            self.in_danger |= own & board.kinds[kind] & self.attacked_by_lesser[kind]

        memset(self.threat_squares, 0, cython.sizeof(self.threat_squares))
        self.add_threats(board, THE_KING, other & board.kinds[KING])
        self.add_threats(board, A_LOOSE_PIECE, other & ~theirs[NOTHING] & ~board.kinds[KING])
        self.add_threats(board, A_FRIEND_IN_DANGER, self.in_danger)
        self.add_threats(board, A_GREATER_PIECE, other & board.kinds[QUEEN])
        by_rook = self.threat_squares[ROOK][A_GREATER_PIECE]
        self.add_threats(board, A_GREATER_PIECE, other & board.kinds[ROOK])
        self.threat_squares[ROOK][A_GREATER_PIECE] = by_rook
        self.threat_squares[PAWN][A_GREATER_PIECE] = pawn_attacks(other & ~board.kinds[PAWN], 1 - board.side)

    def add_threats(
        self, board: cython.pointer[ChessBoard], sort: cython.int, targets: cython.ulonglong
    ) -> cython.void:
        occupied = board.sides[0] | board.sides[1]
        self.threat_squares[PAWN][sort] |= pawn_attacks(targets, 1 - board.side)
        while targets:
            square = lowest_bit(targets)
            self.threat_squares[KNIGHT][sort] |= TABLES.reach[square].knight
            self.threat_squares[BISHOP][sort] |= bishop_attacks(TABLES, square, occupied)
            self.threat_squares[ROOK][sort] |= rook_attacks(TABLES, square, occupied)
            self.threat_squares[KING][sort] |= TABLES.reach[square].king
            targets &= targets - 1
        self.threat_squares[QUEEN][sort] = self.threat_squares[BISHOP][sort] | self.threat_squares[ROOK][sort]

    def set_context(self, board: cython.pointer[ChessBoard]) -> cython.void:
        self.flip = 56 * board.side ^ 7 * (lowest_bit(board.kinds[KING] & board.sides[board.side]) & 7 < 4)
        features = cython.declare(cython.short[66])
        features[0] = CASTLING + (board.castling >> 2 * board.side & 3)
        count: cython.int = 1
        pieces = board.sides[0] | board.sides[1]
        while pieces:
            square = lowest_bit(pieces)
            place: cython.int = 64 * (board.kind_at[square] - PAWN) + (square ^ self.flip)
            features[count] = PIECES + 6 * 64 * (board.sides[1 - board.side] >> square & 1) + place
            features[count + 1] = IN_DANGER + place
            count += 1 + (self.in_danger >> square & 1)
            pieces &= pieces - 1
        self.network.set_context(features, count)

    def logit(self, board: cython.pointer[ChessBoard], move: cython.int) -> cython.float:
        origin: cython.int = move & 63
        target: cython.int = move >> TARGET_SHIFT & 63
        kind: cython.int = move >> KIND_SHIFT & 7
        guarded, attacked = self.attacks[board.side][NOTHING], self.attacks[1 - board.side][NOTHING]
        danger: cython.int = (attacked >> origin & 1) + (self.in_danger >> origin & 1)
        danger += self.attacked_by_lesser[kind] >> origin & 1

        # A piece does not guard its own target, but a pawn that is pushed never did.
        supported: cython.int = (guarded if kind == PAWN else self.attacked_twice[board.side]) >> target & 1
        outnumbered: cython.int = self.attacked_twice[1 - board.side] >> target & 1
        risk: cython.int = (attacked >> target & 1) * (3 - supported * (2 - outnumbered))
        risk = max(risk, 4 * (self.attacked_by_lesser[kind] >> target & 1))
        threats: cython.int = risk >= 3
        sort: cython.int
        for sort in range(4):
            threats = 2 * threats + (self.threat_squares[kind][sort] >> target & 1)

        features = cython.declare(cython.short[5])
        features[0] = TARGET + 64 * (kind - PAWN) + (target ^ self.flip)
        features[1] = ORIGIN + 64 * (kind - PAWN) + (origin ^ self.flip)
        features[2] = SAFETY + 20 * (kind - PAWN) + 5 * danger + risk
        features[3] = THREATS + 32 * (kind - PAWN) + threats
        features[4] = VICTIM + 7 * (kind - PAWN) + (KING if move >> PROMOTION_SHIFT else board.kind_at[target])
        return self.network.logit(features, 5)
