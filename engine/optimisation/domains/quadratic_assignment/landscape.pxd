cimport cython

from engine.memory cimport Block
from engine.optimisation.landscape cimport Landscape, Move


@cython.final
cdef class SwapLandscape(Landscape):
    cdef double[:, ::1] flows, distances
    cdef double[:, :, :, ::1] layers
    cdef Block block, table
    cdef int* place
    cdef double* deltas  # Null, or the delta of every swap and room for two rows.

    cdef void refresh(self) noexcept nogil
    cdef double swap_delta(self, int a, int b) noexcept nogil
    cdef void tabulate(self) noexcept nogil
    cdef void update_table(self, int a, int b) noexcept nogil
