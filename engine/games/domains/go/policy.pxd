cimport cython

from engine.games.domains.go.board cimport GoBoard
from engine.games.domains.go.ladders cimport LadderReader
from engine.rng cimport Random


@cython.final
cdef class GoPolicy:
    cdef GoBoard board
    cdef LadderReader ladders
    cdef const unsigned char[:, ::1] as_reply, elsewhere

    cdef int choose(self, Random rng, int last, int captured, int colour) noexcept nogil
    cdef int vital_point(self, int captured) noexcept nogil
    cdef inline int answer_atari(self, Random rng, int last, int colour) noexcept nogil
    cdef int escape(self, int stone) noexcept nogil
    cdef int trap(self, int stone) noexcept nogil
    cdef inline int shape_beside(self, Random rng, int last, int colour) noexcept nogil
    cdef inline int random_point(self, Random rng, int colour) noexcept nogil
    cdef bint gives_atari(self, int point, int colour) noexcept nogil
    cdef inline bint is_sound(self, int point, int colour) noexcept nogil
    cdef int stones_put_in_atari(self, int point, int colour) noexcept nogil
