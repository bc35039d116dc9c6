from engine.optimisation.search cimport Search


cdef void settle(Search search) noexcept nogil
