cimport cython

from engine.budget cimport Budget
from engine.paths.space cimport Space, Word


@cython.final
cdef class SolutionPath:
    cdef readonly list path, moves
    cdef public double cost
    cdef readonly bint whole
    cdef double began_ms
    cdef Space space
    cdef Budget budget

    cdef int add(self, Word* state, int move, double cost) except -1


cdef bint has_time_to_free(Budget budget, double began_ms) noexcept
