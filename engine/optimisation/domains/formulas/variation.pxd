cimport cython

from engine.optimisation.domains.formulas.columns cimport MOST_NODES, Formula, Gene
from engine.rng cimport Random


@cython.final
cdef class Variation:
    cdef Random rng
    cdef int inputs, length
    cdef int[::1] unary, binary
    cdef int joiner
    cdef bint multiplies
    cdef Gene written[4 * MOST_NODES]

    cdef bint random_formula(self, Formula* child, int longest) noexcept nogil
    cdef bint breed(self, const Formula* parent, const Formula* donor, Formula* child, int longest) noexcept nogil
    cdef void rewrite(self, const Formula* parent, int node, const Formula* donor) noexcept nogil
    cdef void write_operand(self, const Formula* donor) noexcept nogil
    cdef void write_tree(self, int size) noexcept nogil
    cdef void write(self, int op) noexcept nogil
    cdef void copy(self, const Formula* source, int first, int stop) noexcept nogil
    cdef int draw(self, int operands) noexcept nogil
    cdef bint finish(self, Formula* child, int longest) noexcept nogil
