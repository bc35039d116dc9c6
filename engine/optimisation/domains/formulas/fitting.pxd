cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.optimisation.domains.formulas.columns cimport MOST_CONSTANTS, MOST_NODES, Formula


cdef enum:
    MOST_PARAMETERS = MOST_CONSTANTS + 2


@cython.final
cdef class Fitter:
    cdef Budget budget
    cdef Block block
    cdef int rows, stride
    cdef bint scales, shifts
    cdef double mean
    cdef double* inputs
    cdef double* outputs
    cdef double* ones
    cdef double* residuals
    cdef double* centred
    cdef double* results
    cdef double* adjoints
    cdef double* columns[MOST_NODES]
    cdef double normal[MOST_PARAMETERS][MOST_PARAMETERS]
    cdef double factor[MOST_PARAMETERS][MOST_PARAMETERS]
    cdef double slope[MOST_PARAMETERS]
    cdef double step[MOST_PARAMETERS]

    cdef void evaluate(self, Formula* formula) noexcept nogil
    cdef void fit(self, Formula* formula, int steps, double least_gain, double cutoff) noexcept nogil
    cdef void differentiate(self, Formula* formula) noexcept nogil
    cdef void pass_down(self, int op, int node, int operand, int other, bint is_first) noexcept nogil
    cdef int linearise(self, Formula* formula, const int* constants, int count) noexcept nogil
    cdef bint solve(self, int count, double damping) noexcept nogil
