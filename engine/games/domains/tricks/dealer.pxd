cimport cython

from engine.memory cimport Block
from engine.rng cimport Random


@cython.final
cdef class Dealer:
    cdef readonly double count
    cdef int card_count, seat_count, states
    cdef int[52] cards
    cdef int[4] needs, strides
    cdef unsigned long long[4] known, ruled_out
    cdef Block block
    cdef double* ways

    cdef void count_ways(self) noexcept nogil
    cdef void deal(self, unsigned long long* hands, double number, Random rng) noexcept nogil
