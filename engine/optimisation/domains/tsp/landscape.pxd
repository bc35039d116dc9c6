cimport cython

from engine.memory cimport Block
from engine.optimisation.domains.tsp.cities cimport Cities
from engine.optimisation.domains.tsp.lin_kernighan cimport LinKernighan
from engine.optimisation.domains.tsp.tour cimport Tour
from engine.optimisation.landscape cimport Landscape, Move


cdef struct MoveEndpoints:
    int b, d, e, f


@cython.final
cdef class TourLandscape(Landscape):
    cdef Cities cities
    cdef Tour tour
    cdef LinKernighan lin_kernighan  # Every change marks its cities active here, for the next descent.
    cdef Block block
    cdef int* scratch

    cdef int pin_ends(self) noexcept nogil
    cdef MoveEndpoints ends(self, const Move* move) noexcept nogil
