cdef class Heuristic:
    cdef double estimate(self, int node) noexcept nogil
