from engine.memory cimport Block
from engine.optimisation.landscape cimport Landscape, Move


# What a move adds to the solution and drops from it: an edge, a value in a place. Spare slots repeat an attribute.
cdef struct Attributes:
    unsigned long long added[2]
    unsigned long long dropped[3]


cdef inline unsigned long long attribute(long long place, long long value) noexcept nogil:
    return (<unsigned long long>place << 32) + <unsigned long long>value


cdef class TabuAttributes:
    cdef void describe(self, const Move* move, Attributes* out) noexcept nogil


cdef class Crossover:
    cdef void cross(self, const void* other) noexcept nogil


cdef class Descent:
    cdef void descend(self, bint everywhere, double cutoff) noexcept nogil


cdef class Perturbation:
    cdef Landscape landscape
    cdef Block saved

    cdef void kick(self) noexcept nogil
    cdef void checkpoint(self) noexcept nogil
    cdef void rollback(self) noexcept nogil


cdef class Gradient:
    cdef const double* lower
    cdef const double* upper

    cdef void compute(self, double* out) noexcept nogil


cdef class Penalties:
    cdef void adapt(self) noexcept nogil
    cdef void begin_smooth_stage(self) noexcept nogil
    cdef bint end_smooth_stage(self) noexcept nogil


cdef void random_walk(Landscape landscape, int steps) noexcept nogil
