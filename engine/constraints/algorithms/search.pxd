from engine.budget cimport Budget
from engine.constraints.model.evaluator cimport ConstraintEvaluator
from engine.constraints.model.model cimport ConstraintModel
from engine.constraints.propagation.propagator cimport Propagator
from engine.constraints.propagation.store cimport DomainStore
from engine.rng cimport Random


# How a time slice ends, in the order of `SearchStatus`.
cdef enum:
    PAUSED, FOUND, EXHAUSTED, TOO_DEEP


cdef class ConstraintSearch:
    cdef ConstraintModel model
    cdef Budget budget
    cdef Random rng
    cdef readonly ConstraintEvaluator evaluator
    cdef readonly DomainStore store
    cdef Propagator propagator
    cdef long long* hints
    cdef bint hinted, symmetric, contradicted

    cdef int advance(self, long long until) noexcept nogil
