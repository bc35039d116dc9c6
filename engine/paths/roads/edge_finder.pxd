cimport cython

from engine.paths.domains.graph.space cimport Arcs


@cython.final
cdef class EdgeFinder:
    cdef Arcs arcs
    cdef int[::1] arc_edges, changed
    cdef double[::1] new_weights
    cdef int edge

    cdef double cheapest(self, int tail, int head) noexcept nogil
    cdef double weight_of(self, int arc) noexcept nogil
