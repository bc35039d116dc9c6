cdef class CellEstimator:
    cdef public long long effort

    cdef double estimate(self, const int* cells) noexcept nogil
