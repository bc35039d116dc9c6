cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.optimisation.landscape cimport Landscape, Move
from engine.rng cimport Random


cdef enum:
    HISTORY_POINTS = 200


@cython.final
cdef class Incumbent:
    cdef readonly double cost, bound, target
    cdef Block solution
    cdef int locked, points
    cdef long long improvements, spacing
    cdef double[HISTORY_POINTS] times
    cdef double[HISTORY_POINTS] costs

    cdef void offer(self, Landscape landscape, double ms) noexcept nogil
    cdef bint recall(self, Landscape landscape) noexcept nogil
    cdef void record(self, double ms) noexcept nogil
    cdef void lock(self) noexcept nogil
    cdef void unlock(self) noexcept nogil


@cython.final
cdef class Search:
    cdef readonly object problem
    cdef readonly Landscape landscape
    cdef readonly Budget budget
    cdef Random rng
    cdef Incumbent best
    cdef long long next_keep
    cdef readonly int restarts

    cpdef void keep(self) noexcept nogil
    cdef void notice(self) noexcept nogil
    cdef void take(self, const Move* move) noexcept nogil
    cdef bint step(self) noexcept nogil
    cdef bint restart(self) noexcept nogil
    cdef bint restart_near_best(self, int kicks) noexcept nogil
    cdef double fraction_used(self) noexcept nogil
