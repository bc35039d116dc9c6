cimport cython

from engine.memory cimport Block
from engine.optimisation.domains.tsp.cities cimport Cities


cdef enum:
    JOURNAL_SIZE = 2048


cdef struct Reversal:
    int first, length


@cython.final
cdef class Tour:
    cdef Cities cities
    cdef int size, dummy, start, end, orientation
    cdef bint has_fixed_legs
    cdef Block block
    cdef int* order
    cdef int* position
    cdef Reversal[JOURNAL_SIZE] journal
    cdef int flips, saved_orientation

    cdef void index(self) noexcept nogil
    cdef void enforce_fixed_legs(self, int* scratch) noexcept nogil
    cdef void write(self, int* out) noexcept nogil
    cdef double length(self) noexcept nogil
    cdef void reverse(self, int first, int last, int way) noexcept nogil
    cdef void flip(self, Reversal segment) noexcept nogil
    cdef void checkpoint(self) noexcept nogil
    cdef bint rollback(self) noexcept nogil

    # Defined here so that other modules inline them. `way` is 1 along the tour and -1 against it.

    # Brings a place that is up to one lap out back into the array, with no branch to mispredict.
    cdef inline int wrap(self, int place) noexcept nogil:
        return place + (self.size & (place >> 31)) - (self.size & ((self.size - 1 - place) >> 31))

    # The city some steps after another, fewer than `size`; before it, if they are negative.
    cdef inline int after(self, int city, int steps) noexcept nogil:
        return self.order[self.wrap(self.position[city] + steps * self.orientation)]

    cdef inline int steps(self, int first, int last, int way) noexcept nogil:
        return self.wrap((self.position[last] - self.position[first]) * self.orientation * way)

    # The length of the leg from a to b, as one who walks `way` meets them.
    cdef inline double leg(self, int a, int b, int way) noexcept nogil:
        return self.cities.distance(a, b) if way > 0 else self.cities.distance(b, a)

    # Whether the leg between two adjacent cities must stay: it is fixed, or holds an end of an open tour in its place.
    cdef inline bint is_fixed(self, int a, int b) noexcept nogil:
        if not self.has_fixed_legs:
            return False
        if a == self.dummy:
            return b == self.start or b == self.end
        if b == self.dummy:
            return a == self.start or a == self.end
        return self.cities.are_partners(a, b)
