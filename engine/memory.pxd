cimport cython

from engine.budget cimport Budget


@cython.final
cdef class Block:
    cdef void* data
    cdef readonly size_t size
    cdef Budget budget

    cdef bint grow(self, size_t size) noexcept nogil
    cdef bint make_room(self, size_t size) noexcept nogil
    cdef void* require(self, size_t size) except NULL
    cpdef void discard(self) noexcept nogil
