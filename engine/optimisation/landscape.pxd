from engine.budget cimport Budget
from engine.rng cimport Random


# A step to a neighbour. `delta` is the change in cost; only the landscape can read the rest.
cdef struct Move:
    double delta
    int kind, a, b, c
    double x, y


cdef class Landscape:
    cdef readonly double cost
    cdef readonly bint feasible
    cdef readonly int size, neighbourhood
    cdef readonly size_t solution_bytes
    cdef Budget budget
    cdef Random rng

    cdef void save(self, void* solution) noexcept nogil
    cdef void load(self, const void* solution) noexcept nogil
    cdef void randomise(self) noexcept nogil
    cdef void construct(self) noexcept nogil
    cdef void recompute(self) noexcept nogil
    cdef bint neighbour(self, int index, Move* move) noexcept nogil
    cdef void apply(self, const Move* move) noexcept nogil

    # The least change in cost that rounding cannot explain.
    cdef inline double tolerance(self) noexcept nogil:
        return 1e-14 * (self.cost if self.cost > 0 else -self.cost)
