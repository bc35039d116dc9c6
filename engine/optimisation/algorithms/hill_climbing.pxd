from engine.optimisation.search cimport LandscapeSearch


cdef void climb_briefly(LandscapeSearch search) noexcept nogil
