cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block


@cython.final
cdef class EqualityProjection:
    cdef Budget budget
    cdef Block block
    cdef int size, count
    cdef const int[::1] starts, columns
    cdef const double[::1] coefficients, targets
    cdef const unsigned char[::1] fixed
    cdef const double[:, ::1] bounds
    cdef double* lower
    cdef double* upper
    cdef double* shifted
    cdef double* clipped
    cdef double* change
    cdef double* residual
    cdef double* step
    cdef double* remainder
    cdef double* direction
    cdef double* product

    cdef void project(self, double* cells) noexcept nogil
    cdef void reduce_gradient(self, const double* cells, double* gradient) noexcept nogil
    cdef void solve(self, double share, double floor) noexcept nogil
    cdef bint measure_residual(self, double share, double floor) noexcept nogil
    cdef void find_newton_step(self) noexcept nogil
    cdef void spread(self, const double* multipliers) noexcept nogil
    cdef double line_search(self) noexcept nogil
