cimport cython

from engine.budget cimport Budget
from engine.paths.space cimport Space, Word


@cython.final
cdef class Route:
    cdef readonly list path, moves
    cdef public double cost
    cdef readonly bint whole
    cdef Space space
    cdef Budget budget

    cdef int add(self, Word* state, int move, double cost) except -1
