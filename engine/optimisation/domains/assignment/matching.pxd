cimport cython

from engine.memory cimport Block


@cython.final
cdef class MinimumCostMatching:
    cdef Block block
    cdef const double* costs
    cdef int rows, columns, scanned
    cdef double* prices
    cdef double* distances
    cdef int* column_of
    cdef int* row_of
    cdef int* previous
    cdef int* order

    cdef void begin(self, const double* costs, int rows, int columns) noexcept nogil
    cdef bint augment(self, int row) noexcept nogil
    cdef double solve(self, const double* costs, int rows, int columns) noexcept nogil
