cdef class Heuristic:
    cdef char* row_data
    cdef size_t row_bytes

    cdef double estimate(self, int node) noexcept nogil
