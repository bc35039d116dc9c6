cimport cython

from engine.memory cimport Block
from engine.paths.space cimport Word


cdef struct BitField:
    int word, shift
    long long low
    Word mask


@cython.final
cdef class StatePacking:
    cdef readonly int size, words
    cdef Block block
    cdef BitField* fields
    cdef int* owners

    cdef void unpack(self, const Word* state, Word* held, int* cells) noexcept nogil
    cdef bint repack(self, const int* before, const int* after, Word* state) noexcept nogil
