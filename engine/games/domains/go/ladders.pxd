cimport cython

from engine.games.domains.go.board cimport GoBoard


@cython.final
cdef class LadderReader:
    cdef GoBoard board, scratch

    cdef bint escapes(self, int stone) noexcept nogil
    cdef bint catches(self, int stone, int atari) noexcept nogil
    cdef bint runs_free(self, int stone) noexcept nogil


cdef int room_at(GoBoard board, int point, int stone) noexcept nogil
