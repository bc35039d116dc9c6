cimport cython

from engine.memory cimport Block
from engine.optimisation.landscape cimport Landscape, Move


# Which facility serves a point, and the squared distance to it.
cdef struct Allocation:
    int facility
    double square


@cython.final
cdef class FacilityLandscape(Landscape):
    cdef double[:, ::1] points  # Rows of x, y and weight.
    cdef double[:, ::1] bounds
    cdef const double* lower
    cdef const double* upper
    cdef int count, facilities
    cdef Block block
    cdef double* sites
    cdef double* masses  # For each facility, the sums of w·x, w·y and w over the points that it serves.
    cdef Allocation* served
    cdef long long distances_measured

    cdef double square(self, int point, double x, double y) noexcept nogil
    cdef Allocation nearest(self, int point, int closed) noexcept nogil
    cdef bint in_time(self) noexcept nogil
    cdef void serve_all(self) noexcept nogil
    cdef void relocate(self, int moved, double x, double y) noexcept nogil
    cdef void add_up(self) noexcept nogil
    cdef int draw_by_cost(self) noexcept nogil
