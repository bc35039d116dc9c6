cimport cython

from engine.games.domains.go.board cimport POINTS, GoBoard
from engine.games.domains.go.game cimport Go
from engine.games.domains.go.policy cimport GoPolicy
from engine.games.domains.move_network cimport MoveNetwork


cdef enum:
    MARGIN = 3  # Of `cells`, so that a point's surroundings need no test for the edge.
    PADDED = 19 + 2 * MARGIN
    AROUND_COUNT = 28


# What a point looks like to the mover. 0 is off the board.
cdef enum:
    VACANT_CELL = 1  # By its likely owner.
    STONE_CELL = VACANT_CELL + 5  # Own or enemy, by its liberties up to 4, and as dead, in doubt or alive.
    CELL_KINDS = STONE_CELL + 2 * 4 * 3


# Where each group of a move's features begins.
cdef enum:
    EMPTINESS = 0  # Of the board, in quarters.
    OWNER = EMPTINESS + 4
    LINES = OWNER + 8  # Counted from the two nearest edges, up to 5.
    NEAR_LAST = LINES + 25
    NEAR_BEFORE_LAST = NEAR_LAST + 14
    SELF_ATARI = NEAR_BEFORE_LAST + 14  # None, or of 1 stone, 2, up to 5, or more.
    LAST_FIGHT = SELF_ATARI + 5  # A liberty of a chain that the last move touches, by how many it has.
    TACTIC = LAST_FIGHT + 4  # For each kind below: the chain has one stone, two or three, or more.
    OWN_FEATURES = TACTIC + 3 * 8  # The context goes on with the cells around the move, and then its shape.
    SHAPE = OWN_FEATURES + AROUND_COUNT * CELL_KINDS


# What a move does to a chain that is short of liberties.
cdef enum:
    CAPTURES, CAPTURES_THE_DOOMED, RESCUES_BY_CAPTURE, ESCAPES, RUNS_IN_VAIN, CATCHES, GIVES_ATARI, DEFENDS


@cython.final
cdef class GoPriors:
    cdef Go go
    cdef GoBoard board
    cdef GoPolicy policy
    cdef public MoveNetwork network
    cdef const unsigned short[:, ::1] shapes
    cdef float ownership[POINTS]  # The mean over recent playouts: 1 for Black, -1 for White.
    cdef public int playouts
    cdef unsigned short tactics[POINTS]  # Two bits for each kind: 0, or the size of the largest such chain.
    cdef unsigned char liberties[POINTS]  # Of the chain that a point heads, up to 4.
    cdef unsigned char last_fight[POINTS]
    cdef unsigned char cells[PADDED * PADDED]

    cdef void add_playout(self, signed char* owners) noexcept nogil
    cdef void rate(self, int* moves, int count, float* out) noexcept nogil
    cdef void read_tactics(self) noexcept nogil
    cdef void mark(self, int point, int kind, int stone) noexcept nogil
    cdef void describe_cells(self) noexcept nogil
    cdef float logit(self, int point) noexcept nogil
    cdef int own_features(self, int point, short* out) noexcept nogil
    cdef int distance(self, int point, int other) noexcept nogil
    cdef bint is_settled(self) noexcept nogil
