from engine.games.playout cimport Playout
from engine.rng cimport Random


cdef class SteppedPlayout(Playout):
    cdef int plies

    cdef void begin(self) noexcept nogil
    cdef int player(self) noexcept nogil
    cdef int draw(self, Random rng) noexcept nogil
    cdef int moves(self, int* out) noexcept nogil
    cdef bint wins(self, int move) noexcept nogil
    cdef void play(self, int move) noexcept nogil
    cdef void finish(self) noexcept nogil
