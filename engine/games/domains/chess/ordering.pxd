cimport cython

from engine.games.domains.chess.board cimport ChessBoard
from engine.games.domains.move_network cimport MoveNetwork


# Where each group of a position's features begins. Squares are seen from the mover's end, with its king on the right.
cdef enum:
    PIECES = 0  # Own or enemy, by kind and square.
    IN_DANGER = PIECES + 2 * 6 * 64  # The mover's, by kind and square.
    CASTLING = IN_DANGER + 6 * 64
    POSITION_FEATURES = CASTLING + 4


# The same for a move. Each group is indexed first by the moving piece's kind.
cdef enum:
    TARGET = 0
    ORIGIN = TARGET + 6 * 64
    SAFETY = ORIGIN + 6 * 64  # How badly the origin is attacked, and the target.
    THREATS = SAFETY + 6 * 4 * 5  # A bit for each sort of target below, and one for an unsafe square.
    VICTIM = THREATS + 6 * 32  # A promotion counts as taking a king.
    MOVE_FEATURES = VICTIM + 6 * 7


# What a piece may attack once it has moved.
cdef enum:
    THE_KING, A_GREATER_PIECE, A_LOOSE_PIECE, A_FRIEND_IN_DANGER


@cython.final
cdef class QuietOrdering:
    cdef public MoveNetwork network
    cdef unsigned long long attacks[2][7]  # By side and kind. Under NOTHING, by any kind.
    cdef unsigned long long attacked_twice[2]
    cdef unsigned long long attacked_by_lesser[7]  # For each of the mover's kinds.
    cdef unsigned long long threat_squares[7][4]  # From where each kind attacks each sort of target.
    cdef unsigned long long in_danger
    cdef int flip

    cdef void rank(self, ChessBoard* board, int* moves, int count, int* ranks) noexcept nogil
    cdef inline void map_attacks(self, ChessBoard* board, int side) noexcept nogil
    cdef inline void add_attacks(self, int side, int kind, unsigned long long squares) noexcept nogil
    cdef inline void find_threats(self, ChessBoard* board) noexcept nogil
    cdef inline void add_threats(self, ChessBoard* board, int sort, unsigned long long targets) noexcept nogil
    cdef inline void set_context(self, ChessBoard* board) noexcept nogil
    cdef inline float logit(self, ChessBoard* board, int move) noexcept nogil
