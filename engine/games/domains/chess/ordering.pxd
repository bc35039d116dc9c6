cimport cython

from engine.games.domains.chess.board cimport ChessBoard
from engine.games.domains.move_network cimport MoveNetwork


# Where each group of a position's features begins. Squares are seen from the mover's end, with its king on the right.
cdef enum:
    PIECES = 0  # Own or enemy, by kind and square.
    IN_DANGER = PIECES + 2 * 6 * 64  # The mover's, by kind and square.
    CASTLING = IN_DANGER + 6 * 64
    POSITION_FEATURES = CASTLING + 4


# The same for a move. Each group goes first by the kind that moves.
cdef enum:
    TARGET = 0
    ORIGIN = TARGET + 6 * 64
    SAFETY = ORIGIN + 6 * 64  # How badly the origin is attacked, and the target.
    AIMS = SAFETY + 6 * 4 * 5  # A bit for each of the aims below, and one for an unsafe target.
    VICTIM = AIMS + 6 * 32  # A promotion counts as taking a king.
    MOVE_FEATURES = VICTIM + 6 * 7


# What a piece may attack from its target.
cdef enum:
    THE_KING, A_GREATER_PIECE, A_LOOSE_PIECE, A_FRIEND_IN_DANGER


@cython.final
cdef class QuietOrdering:
    cdef public MoveNetwork network
    cdef unsigned long long attacks[2][7]  # By side and kind. Under NOTHING, by any kind.
    cdef unsigned long long attacked_twice[2]
    cdef unsigned long long by_lesser[7]  # Where each of the mover's kinds is attacked by a lesser one.
    cdef unsigned long long aims[7][4]  # The squares from which each kind has each aim.
    cdef unsigned long long in_danger
    cdef int flip

    cdef void rank(self, ChessBoard* board, int* moves, int count, int* ranks) noexcept nogil
    cdef inline void map_attacks(self, ChessBoard* board, int side) noexcept nogil
    cdef inline void add_attacks(self, int side, int kind, unsigned long long squares) noexcept nogil
    cdef inline void find_aims(self, ChessBoard* board) noexcept nogil
    cdef inline void aim_at(self, ChessBoard* board, int aim, unsigned long long targets) noexcept nogil
    cdef inline void look_at(self, ChessBoard* board) noexcept nogil
    cdef inline float logit(self, ChessBoard* board, int move) noexcept nogil
