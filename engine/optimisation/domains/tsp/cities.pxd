cimport cython


# How a distance is measured, in the order of METRICS.
cdef enum:
    MATRIX, EUCLIDEAN, HAVERSINE, ROUNDED, ROUNDED_UP, PSEUDO_EUCLIDEAN, MANHATTAN, MAXIMUM, GEOGRAPHICAL


# For each city, a row of its `width` candidate neighbours, nearest first, and the lengths of those legs.
cdef struct Candidates:
    const int* cities
    const double* lengths


@cython.final
cdef class Cities:
    cdef readonly int size, dummy, width
    cdef readonly bint symmetric
    cdef int metric
    cdef const double* places
    cdef const double* table
    cdef const double* true_table
    cdef readonly object names
    cdef const int* partners
    cdef Candidates leaving, arriving
    cdef readonly list arrays

    cdef double measure(self, int a, int b) noexcept nogil
    cdef const void* keep_array(self, object array, object kind) except NULL
    cdef Candidates list_candidates(self, object nearest, bint arriving) except *

    # Defined here so that other modules inline them. Searches go by `distance`, which may differ from the true one in
    # a way that changes every tour's length alike.
    cdef inline double distance(self, int a, int b) noexcept nogil:
        return self.table[<size_t>a * self.size + b] if self.table != NULL else self.measure(a, b)

    cdef inline bint are_partners(self, int a, int b) noexcept nogil:
        return self.partners != NULL and (self.partners[2 * a] == b or self.partners[2 * a + 1] == b)

    cdef inline double true_distance(self, int a, int b) noexcept nogil:
        return self.true_table[<size_t>a * self.size + b] if self.true_table != NULL else self.distance(a, b)
