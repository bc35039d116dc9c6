cimport cython


# How an arc unpacks. A shortcut has the arcs from its middle node to its lower end, in the opposite graph, and to its
# upper end. An edge has one hop, and then these are its two nodes.
cdef struct Unpacking:
    int hops, lower_hops, lower, upper


@cython.final
cdef class UpwardGraph:
    cdef readonly dict arrays
    cdef int* first
    cdef unsigned short* level
    cdef double* weight
    cdef Unpacking* unpacking
