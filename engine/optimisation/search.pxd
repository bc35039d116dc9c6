cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.optimisation.landscape cimport Landscape, Move
from engine.optimisation.operators cimport Penalties, Perturbation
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
    cdef bint restore(self, Landscape landscape, Block buffer) noexcept nogil
    cdef void record(self, double ms) noexcept nogil
    cdef void lock(self) noexcept nogil
    cdef void unlock(self) noexcept nogil


@cython.final
cdef class LandscapeSearch:
    cdef readonly object problem
    cdef readonly Landscape landscape
    cdef readonly Budget budget
    cdef Penalties penalties
    cdef Block buffer
    cdef Random rng
    cdef Incumbent incumbent
    cdef long long next_update
    cdef readonly int restarts

    cpdef void update_incumbent(self) noexcept nogil
    cdef void update_incumbent_if_due(self) noexcept nogil
    cdef void make_move(self, const Move* move) noexcept nogil
    cdef bint next_iteration(self) noexcept nogil
    cdef bint restart(self) noexcept nogil
    cdef bint restart_near_best(self, Perturbation perturbation, int kicks) noexcept nogil
    cdef double fraction_used(self) noexcept nogil
