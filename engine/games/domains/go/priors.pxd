cimport cython

from engine.games.domains.go.board cimport POINTS, GoBoard
from engine.games.domains.go.game cimport Go
from engine.games.domains.go.policy cimport GoPolicy


# Where each group of features begins among the weights. A move has at most one feature of a group.
cdef enum:
    PASSING = 0  # Whether the board is settled, and whether the last move was a pass.
    SELF_ATARI = PASSING + 4  # Of one stone, of more; or filling an eye.
    TACTIC = SELF_ATARI + 3  # For each kind below: the chain has one stone, two or three, or more.
    NEAR_LAST = TACTIC + 3 * 8
    NEAR_BEFORE_LAST = NEAR_LAST + 14
    LAST_FIGHT = NEAR_BEFORE_LAST + 14  # A liberty of a chain that the last move touches, by how many it has.
    LINE = LAST_FIGHT + 3  # Counted from the nearest edge, up to 5.
    OPEN_GROUND = LINE + 5  # With no stone near: the lines from both edges.
    JUMPS = OPEN_GROUND + 25  # Own and enemy stones a jump away, then a knight's move: none, one or more of each.
    OWNER = JUMPS + 2 * 9
    SHAPE = OWNER + 8
    MOST_FEATURES = 24


# What a move does to a chain that is short of liberties.
cdef enum:
    CAPTURES, CAPTURES_THE_DOOMED, RESCUES_BY_CAPTURE, ESCAPES, RUNS_IN_VAIN, CATCHES, GIVES_ATARI, DEFENDS


@cython.final
cdef class GoPriors:
    cdef Go go
    cdef GoBoard board
    cdef GoPolicy policy
    cdef const float[::1] weights
    cdef const unsigned short[:, ::1] shapes
    cdef float ownership[POINTS]  # The mean over recent playouts: 1 for Black, -1 for White.
    cdef int playouts
    cdef unsigned short tactics[POINTS]  # Two bits for each kind: 0, or the size of the largest such chain.
    cdef unsigned char last_fight[POINTS]

    cdef void add_playout(self, signed char* owners) noexcept nogil
    cdef void rate(self, int* moves, int count, float* out) noexcept nogil
    cdef void read_tactics(self) noexcept nogil
    cdef void mark(self, int point, int kind, int stone) noexcept nogil
    cdef int features(self, int point, int* out) noexcept nogil
    cdef int distance(self, int point, int other) noexcept nogil
    cdef int surroundings(self, int point, int* out) noexcept nogil
    cdef bint is_settled(self) noexcept nogil
