cimport cython

from engine.paths.frontier cimport Frontier
from engine.paths.roads.hierarchy.contraction cimport ShortcutGraph


# A way round an arc through a node below both its ends: the arcs from there to the lower end and to the upper.
cdef struct LowerTriangle:
    int middle, to_lower, to_upper


@cython.final
cdef class Metric:
    cdef readonly ShortcutGraph graph
    cdef readonly double[::1] up, down
    cdef list journal

    cdef void relax_lower_triangles(self, int node, double* up, double* down) noexcept nogil
    cdef LowerTriangle triangle_of(self, int lower, int arc, bint upward) noexcept nogil
    cdef int recompute(self, int lower, int arc, double up, double down) noexcept nogil
    cdef int enqueue_dependents(self, Frontier queue, int lower, int arc, double old_up, double old_down) noexcept nogil
