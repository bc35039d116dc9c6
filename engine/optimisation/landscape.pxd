from engine.budget cimport Budget
from engine.memory cimport Block
from engine.rng cimport Random


# A step to a neighbour. `delta` is the change in cost; only the landscape can read the rest.
cdef struct Move:
    double delta
    int kind, a, b, c
    double x, y


# What a move puts into the solution and takes out of it: an edge, a value in a place. Spare slots repeat a trait.
cdef struct Traits:
    unsigned long long gained[2]
    unsigned long long lost[3]


cdef inline unsigned long long trait(long long place, long long value) noexcept nogil:
    return (<unsigned long long>place << 32) + <unsigned long long>value


cdef class Landscape:
    cdef readonly double cost
    cdef readonly bint feasible
    cdef readonly int size, neighbourhood
    cdef readonly size_t solution_bytes
    cdef Budget budget
    cdef Random rng
    cdef Block marked
    cdef const double* lower
    cdef const double* upper

    # A solution
    cdef void save(self, void* solution) noexcept nogil
    cdef void load(self, const void* solution) noexcept nogil
    cdef void randomise(self) noexcept nogil
    cdef void cross(self, const void* other) noexcept nogil

    # Its neighbours
    cdef bint neighbour(self, int index, Move* move) noexcept nogil
    cdef void apply(self, const Move* move) noexcept nogil
    cdef void traits(self, const Move* move, Traits* out) noexcept nogil

    # Hooks
    cdef void recompute(self) noexcept nogil
    cdef void construct(self) noexcept nogil
    cdef void review(self) noexcept nogil
    cdef void expect_scans(self) noexcept nogil
    cdef bint descend(self, bint everywhere) noexcept nogil
    cdef void kick(self) noexcept nogil
    cdef void mark(self) noexcept nogil
    cdef void revert(self) noexcept nogil

    # Hooks for real variables
    cdef void gradient(self, double* out) noexcept nogil
    cdef void soften(self) noexcept nogil
    cdef bint harden(self) noexcept nogil

    cdef void wander(self, int steps) noexcept nogil

    # The least change in cost that rounding cannot explain.
    cdef inline double tolerance(self) noexcept nogil:
        return 1e-14 * (self.cost if self.cost > 0 else -self.cost)
