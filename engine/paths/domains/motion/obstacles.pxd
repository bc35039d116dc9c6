cimport cython


# The stretch of a line from `begin` to `end`, measured from (x, y) along the unit vector (dx, dy).
cdef struct Segment:
    double x, y, dx, dy, begin, end
    double tolerance
    bint seeks_seam  # A piece lies along its left: is there one along its right?


@cython.final
cdef class Obstacles:
    cdef readonly object nbytes
    cdef int[::1] first
    cdef double[:, ::1] edges, boxes
    cdef double[::1] tolerances
    cdef int leaves
    cdef bint has_seams

    cpdef bint collides(self, double x, double y) noexcept nogil
    cdef bint blocks(self, double x, double y, double to_x, double to_y) noexcept nogil
    cdef bint box_blocks(self, int box, Segment* way) noexcept nogil
    cdef bint piece_blocks(self, int piece, Segment* way) noexcept nogil
    cdef bint is_seam(self, int edge, Segment* way, double tolerance) noexcept nogil
    cdef int box_contact(self, int box, double x, double y) noexcept nogil
    cdef int piece_contact(self, int piece, double x, double y) noexcept nogil
