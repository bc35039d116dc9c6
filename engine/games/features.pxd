from engine.games.game cimport Game


cdef class Features:
    cdef readonly Game game
    cdef readonly int cell_count, slot_count

    cdef void cells(self, int* out) noexcept nogil
    cdef int viewpoint(self) noexcept nogil
    cdef int slot(self, int move) noexcept nogil
