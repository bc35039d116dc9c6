cimport cython

from engine.memory cimport Block
from engine.paths.domains.described.estimator cimport CellEstimator
from engine.paths.domains.described.packing cimport StatePacking
from engine.paths.space cimport Space, Step, Word
from engine.rules.machine cimport Entry, Machine


@cython.final
cdef class DescribedSpace(Space):
    cdef object rules
    cdef public object make_estimator
    cdef public CellEstimator estimator
    cdef StatePacking packing
    cdef Machine machine
    cdef Entry next_move, cost, apply, invariant, goal, heuristic
    cdef Block buffers
    cdef size_t cell_bytes
    cdef int* parent
    cdef int* child
    cdef Word* packed_parent
    cdef Word* packed_child
    cdef bint has_child
    cdef long long work, first_allowance

    cdef int* cells_of(self, Word* state) noexcept nogil
    cdef inline int run(self, Entry entry, int* cells, void* out, int argument, int move) noexcept nogil
    cpdef long long effort(self) noexcept nogil
