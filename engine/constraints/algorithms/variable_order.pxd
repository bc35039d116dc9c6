cimport cython

from engine.constraints.propagation.propagator cimport Propagator
from engine.constraints.propagation.store cimport DomainStore
from engine.rng cimport Random


cdef struct Scored:
    double score
    int variable


@cython.final
cdef class VariableOrder:
    cdef Propagator propagator
    cdef DomainStore store
    cdef Random rng
    cdef bint in_given_order, weighted, fixed_is_done, randomised
    cdef long long highest_used
    cdef int bands
    cdef Scored* tournament

    cdef int next_variable(self) noexcept nogil
    cdef Scored best_in(self, int band) noexcept nogil
    cdef inline Scored better(self, Scored a, Scored b) noexcept nogil
