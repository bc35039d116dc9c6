cimport cython

from engine.games.domains.go.board cimport GoBoard
from engine.rng cimport Random


@cython.final
cdef class GoPolicy:
    cdef GoBoard board
    cdef const unsigned char* urgent

    cdef bint is_eye(self, int point, int colour) noexcept nogil
    cdef bint has_urgent_shape(self, int point) noexcept nogil
    cdef int stones_put_in_atari(self, int point, int colour) noexcept nogil
    cdef bint is_sound(self, int point, int colour) noexcept nogil
    cdef int answer_atari(self, Random rng, int last, int colour) noexcept nogil
    cdef int choose(self, Random rng, int last, int colour) noexcept nogil
    cdef float prior(self, int point, int last, int colour) noexcept nogil
    cdef bint is_open_ground(self, int point) noexcept nogil
