cimport cython

from engine.memory cimport Block
from engine.optimisation.landscape cimport Landscape, Move


cdef enum:
    NO_ITEM = -1


@cython.final
cdef class KnapsackLandscape(Landscape):
    cdef object problem
    cdef double[::1] values, weights
    cdef double capacity, safe_weight, weight
    cdef Block block
    cdef unsigned char* taken

    cdef void empty(self) noexcept nogil

    cdef inline void take_if_it_fits(self, int item) noexcept nogil:
        if not self.taken[item] and self.weight + self.weights[item] <= self.capacity:
            self.taken[item] = True
            self.weight += self.weights[item]
