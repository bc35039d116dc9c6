cimport cython


@cython.final
cdef class Arcs:
    cdef readonly int[::1] first, target
    cdef readonly double[::1] weight


cdef class Heuristic:
    cdef char* row_data
    cdef size_t row_bytes

    cdef double estimate(self, int node) noexcept nogil
