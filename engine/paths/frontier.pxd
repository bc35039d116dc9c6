cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block


# The bits of a number that is not negative sort as the number does, and integers are quicker to compare.
cdef struct HeapEntry:
    unsigned long long key
    unsigned long long order  # The tie-break above the node's number.


@cython.final
cdef class Frontier:
    cdef size_t count
    cdef Budget budget
    cdef Block heap

    cdef bint push(self, int node, double key, float tie) noexcept nogil
    cdef int pop(self) noexcept nogil
    cdef double lowest(self) noexcept nogil
