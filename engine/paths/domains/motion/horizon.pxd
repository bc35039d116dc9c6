cimport cython

from engine.budget cimport Budget
from engine.paths.domains.motion.obstacles cimport Obstacles
from engine.paths.frontier cimport Frontier


cdef enum:
    SECTORS = 512


# The directions that some points span, in sectors either side of the first, and how far they reach.
cdef struct AngularSpan:
    int points
    double first, low, high
    double reach


@cython.final
cdef class Horizon:
    cdef Obstacles obstacles
    cdef Budget budget
    cdef Frontier queue
    cdef double x, y
    cdef double[SECTORS] depths
    cdef int[::1] pieces
    cdef int count

    cdef void reset(self, double depth) noexcept nogil
    cdef void open_tangents(self, double* wedge) noexcept nogil
    cdef bint compute(self, double x, double y) noexcept nogil
    cdef bint hides(self, double dx, double dy) noexcept nogil
    cdef void enqueue(self, int box) noexcept nogil
    cdef bint hides_box(self, int box, double distance) noexcept nogil
    cdef void cast_shadow(self, int piece) noexcept nogil
