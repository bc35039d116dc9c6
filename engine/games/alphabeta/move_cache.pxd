cimport cython

from engine.memory cimport Block


# The head of a list, which its moves follow.
cdef struct MoveList:
    unsigned long long key
    long long count


@cython.final
cdef class MoveCache:
    cdef Block lists, index
    cdef size_t used, most_bytes, stored, mask

    cdef int find(self, unsigned long long key, int* out) noexcept nogil
    cdef void add(self, unsigned long long key, int* moves, int count) noexcept nogil
    cdef void rebuild_index(self) noexcept nogil
    cdef inline MoveList* list_at(self, size_t offset) noexcept nogil
    cdef inline unsigned int* slot_of(self, unsigned long long key) noexcept nogil
