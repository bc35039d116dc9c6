cdef double root_of_log(long long count) noexcept nogil
cdef float inverse_root(long long count) noexcept nogil
