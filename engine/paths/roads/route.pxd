cimport cython


@cython.final
cdef class Route:
    cdef bytearray memory
    cdef int* path
    cdef int count
    cdef readonly double cost


cdef Route blank_route(int count)
