cimport cython

from engine.games.domains.mnk.board cimport MnkBoard
from engine.games.game cimport Game


@cython.final
cdef class Mnk(Game):
    cdef readonly MnkBoard board

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
