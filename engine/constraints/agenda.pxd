cimport cython

from engine.constraints.propagator cimport Propagator
from engine.constraints.store cimport Store
from engine.rng cimport Random


cdef struct Entrant:
    double score
    int variable


@cython.final
cdef class Agenda:
    cdef Propagator propagator
    cdef Store store
    cdef Random rng
    cdef bint in_given_order, weighted, fixed_is_done, varied
    cdef long long highest_used
    cdef int bands
    cdef Entrant* entrants

    cdef int next_variable(self) noexcept nogil
    cdef Entrant best_in(self, int band) noexcept nogil
    cdef inline Entrant better(self, Entrant a, Entrant b) noexcept nogil
