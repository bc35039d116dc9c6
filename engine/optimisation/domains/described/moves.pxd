cimport cython

from engine.optimisation.domains.described.evaluator cimport ObjectiveEvaluator
from engine.optimisation.landscape cimport Move
from engine.rng cimport Random


# A cell's `CellKind`, and the first cell and the size of its variable.
cdef struct CellType:
    int kind, first, size


# As in `CellKind`.
cdef enum:
    REAL = 0
    PERMUTED = 2


# The kinds of move that a cell may be listed with, each with one detail.
cdef enum:
    ROTATE  # Go `detail` values on, round its range.
    STEP  # Go up or down, as `detail` is even or odd.
    REDRAW  # Take any value.
    PAIR  # Change together with another cell.
    SWAP  # Trade values with the cell `detail` places on, or any.
    REVERSE  # Reverse the segment up to some other cell.
    INSERT  # Leave a permutation, and come back elsewhere.
    ASSIGN  # What all but the last two come to: cell `a` takes `x`, and cell `b` takes `y`.


cdef struct Listing:
    int cell, kind, detail


@cython.final
cdef class VariableMoves:
    cdef object model
    cdef ObjectiveEvaluator evaluator
    cdef Random rng
    cdef int size
    cdef double* cells
    cdef const CellType* types
    cdef const Listing* listings
    cdef const double* lower
    cdef const double* upper

    cdef double span(self, int cell) noexcept nogil
    cdef double draw(self, int cell) noexcept nogil
    cdef double step(self, int cell, int detail) noexcept nogil
    cdef double clip(self, int cell, double value) noexcept nogil
    cdef int partner(self, int cell, int offset) noexcept nogil
    cdef void draw_all(self) noexcept nogil
    cdef void draw_close_together(self) noexcept nogil
    cdef void approach(self, const double* other) noexcept nogil
    cdef void mutate(self) noexcept nogil
    cdef bint describe(self, int index, Move* move) noexcept nogil
    cdef bint describe_pair(self, Move* move) noexcept nogil
    cdef Move make(self, const Move* move) noexcept nogil
    cdef void repair(self, int condition, int cell) noexcept nogil
