cimport cython

from engine.games.domains.go.board cimport GoBoard
from engine.games.domains.go.ladders cimport LadderReader
from engine.rng cimport Random


@cython.final
cdef class GoPolicy:
    cdef GoBoard board
    cdef LadderReader ladders
    cdef const unsigned char* urgent

    cdef bint is_eye(self, int point, int colour) noexcept nogil
    cdef int shape_at(self, int point) noexcept nogil
    cdef int stones_put_in_atari(self, int point, int colour) noexcept nogil
    cdef bint is_sound(self, int point, int colour) noexcept nogil
    cdef int vital_point(self, int captured) noexcept nogil
    cdef int answer_atari(self, Random rng, int last, int colour) noexcept nogil
    cdef int urgent_shape_beside(self, Random rng, int last, int colour) noexcept nogil
    cdef int random_point(self, Random rng, int colour) noexcept nogil
    cdef int choose(self, Random rng, int last, int before_last, int captured, int colour) noexcept nogil
