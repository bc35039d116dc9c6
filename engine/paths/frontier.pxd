cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block


cdef struct Entry:
    double key
    unsigned long long order  # The tie-break above the node's number.


@cython.final
cdef class Frontier:
    cdef size_t count
    cdef Budget budget
    cdef Block heap

    cdef bint push(self, int node, double key, float tie) noexcept nogil
    cdef int pop(self) noexcept nogil
    cdef double lowest(self) noexcept nogil
