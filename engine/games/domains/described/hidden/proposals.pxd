cimport cython

from engine.memory cimport Block
from engine.rng cimport Random


cdef struct Choice:
    int ply
    int first, stride, size  # Its value is `(move - first) // stride % size`.
    int base  # The number of its domain's first value.
    int first_peer, peers  # The choices of its domain.


@cython.final
cdef class Proposals:
    cdef Choice* choices
    cdef int count
    cdef int[:, ::1] clues
    cdef int[::1] first_clue, named_at, numbers
    cdef object tables
    cdef Block block
    cdef int* uses
    cdef int* pool
    cdef int* movable

    cdef void change_blindly(self, int* history, Random rng) noexcept nogil
    cdef void swap(self, int* history, Choice* choice, Random rng) noexcept nogil
    cdef void swap_at(self, int* history, int ply, Random rng) noexcept nogil
    cdef void reshuffle(self, int* history, Choice* choice, Random rng) noexcept nogil
    cdef bint follow_clue(self, int* history, int ply, int* suspects, unsigned char* in_conflict, Random rng) noexcept nogil
