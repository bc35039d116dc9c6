cimport cython

from engine.memory cimport Block
from engine.optimisation.landscape cimport Landscape


@cython.final
cdef class Population:
    cdef Landscape landscape
    cdef Block block
    cdef size_t stride

    cdef bint reserve(self, int count) noexcept nogil
    cdef void* solution(self, int member) noexcept nogil
    cdef double cost(self, int member) noexcept nogil
    cdef void save(self, int member) noexcept nogil
    cdef void load(self, int member) noexcept nogil
