from engine.paths.space cimport Space, Step, Word


cdef enum:
    DIRECTIONS = 8
    STRAIGHT_DIRECTIONS = 4


cdef class GridSpace(Space):
    cdef int width, goal_count
    cdef bint diagonal
    cdef unsigned char[::1] exits
    cdef double[::1] costs
    cdef bint has_costs
    cdef double unit
    cdef int[:, ::1] goals  # Rows of x, y and cell, sorted by cell.
    cdef int[:, ::1] boxes  # Rows of left, top, right and bottom: rectangles that hold every goal.
    cdef int[8] dx, dy, offset
    cdef double[8] length

    cdef bint advance(self, Word* state, Step* step) noexcept nogil
    cdef bint is_goal(self, Word* state) noexcept nogil
    cdef double estimate(self, Word* state) noexcept nogil
    cdef object label(self, Word* state)
