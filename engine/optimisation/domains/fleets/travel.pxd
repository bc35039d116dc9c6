cimport cython

from engine.optimisation.domains.tsp.cities cimport Cities


@cython.final
cdef class Travel:
    cdef readonly object numbers, distances, durations, transposed
    cdef readonly int nowhere
    cdef Cities cities
    cdef size_t size
    cdef double pace
    cdef const double* leaving
    cdef const double* arriving
    cdef const double* times

    cdef inline double distance(self, int a, int b) noexcept nogil:
        return self.leaving[a * self.size + b] if self.leaving != NULL else self.cities.measure(a, b)

    # The same, for a run of calls with one `b`: they then read one row.
    cdef inline double distance_to(self, int a, int b) noexcept nogil:
        return self.arriving[b * self.size + a] if self.arriving != NULL else self.cities.measure(a, b)

    cdef inline double duration(self, int a, int b, double distance) noexcept nogil:
        return self.times[a * self.size + b] if self.times != NULL else distance * self.pace
