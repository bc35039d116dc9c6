cimport cython

from engine.games.domains.othello.game cimport Othello
from engine.games.evaluation cimport Evaluation


@cython.final
cdef class OthelloEvaluation(Evaluation):
    cdef Othello othello
    cdef bint is_linear
    cdef double weights[11]

    cpdef double evaluate(self) noexcept nogil
    cdef double expected_lead(
        self, unsigned long long own, unsigned long long other, unsigned long long legal
    ) noexcept nogil
    cdef double linear_lead(
        self, unsigned long long own, unsigned long long other, unsigned long long legal
    ) noexcept nogil
