cimport cython

from engine.rng cimport Random


cdef enum:
    VACANT = -1
    SMALL_BOARD = 30  # Points. Here every move deserves a search.
    LINES = 112  # Rows, columns and both kinds of diagonal on the largest board.


# Where a point lies on each of its four lines, and where the first and last windows through it start.
cdef struct Crossing:
    unsigned char line[4]
    signed char place[4]
    signed char first[4]
    signed char last[4]


@cython.final
cdef class MnkBoard:
    cdef readonly int rows, columns, k, size
    cdef int count
    cdef short stones[361]
    cdef signed char owner[361]
    cdef unsigned int lines[2][LINES]
    cdef int open_windows[2][20]
    cdef int worth[20]
    cdef Crossing crossings[361]
    cdef unsigned long long key

    cdef void put(self, int point, int player) noexcept nogil
    cdef void take_last(self) noexcept nogil
    cdef void recount(self, int point, int player, int change) noexcept nogil
    cdef bint has_line(self, int player) noexcept nogil
    cdef int winning_point(self, int player) noexcept nogil
    cdef bint is_near_a_stone(self, int point) noexcept nogil
    cdef bint makes_a_threat(self, int point, int player) noexcept nogil
    cdef int threat_score(self, int point, int player) noexcept nogil
    cdef int forced_point(self) noexcept nogil
    cdef int move_priority(self, int point) noexcept nogil
    cdef int winner_at_random(self, Random rng) noexcept nogil
