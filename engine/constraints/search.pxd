from engine.budget cimport Budget
from engine.constraints.evaluator cimport Evaluator
from engine.constraints.model cimport Model
from engine.constraints.propagator cimport Propagator
from engine.constraints.store cimport Store
from engine.rng cimport Random


# How a turn ends, in the order of `Turn`.
cdef enum:
    PAUSED, FOUND, EXHAUSTED, TOO_DEEP


cdef class Search:
    cdef Model model
    cdef Budget budget
    cdef Random rng
    cdef readonly Evaluator evaluator
    cdef readonly Store store
    cdef Propagator propagator
    cdef long long* hints
    cdef bint hinted, symmetric, contradicted

    cdef int advance(self, long long until) noexcept nogil
