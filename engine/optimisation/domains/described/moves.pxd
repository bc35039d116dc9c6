cimport cython

from engine.memory cimport Block
from engine.optimisation.domains.described.judge cimport Judge
from engine.optimisation.landscape cimport Move, Traits
from engine.rng cimport Random


# A cell's `CellKind`, and the first cell and the size of its variable.
cdef struct Cell:
    int kind, first, size


cdef struct Listing:
    int cell, step, detail


@cython.final
cdef class Moves:
    cdef object model
    cdef Judge judge
    cdef Random rng
    cdef Block scratch
    cdef int size
    cdef double* cells
    cdef const Cell* about
    cdef const Listing* listings
    cdef const double* lower
    cdef const double* upper

    cdef double draw(self, int cell) noexcept nogil
    cdef double nudge(self, int cell, int detail) noexcept nogil
    cdef double clip(self, int cell, double value) noexcept nogil
    cdef int partner(self, int cell, int offset) noexcept nogil
    cdef void draw_all(self) noexcept nogil
    cdef void draw_close_together(self) noexcept nogil
    cdef void approach(self, const double* other) noexcept nogil
    cdef void jolt(self) noexcept nogil
    cdef void cross(self, const double* other) noexcept nogil
    cdef bint describe(self, int index, Move* move) noexcept nogil
    cdef bint describe_pair(self, Move* move) noexcept nogil
    cdef Move make(self, const Move* move) noexcept nogil
    cdef void traits(self, const Move* move, Traits* out) noexcept nogil
    cdef unsigned long long trait_of(self, int cell, double value, double instead_of) noexcept nogil
    cdef void mend(self, int condition, int cell) noexcept nogil
