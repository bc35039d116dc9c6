cimport cython

from engine.games.domains.tricks.table cimport TrickState
from engine.games.game cimport Game


@cython.final
cdef class Tricks(Game):
    cdef TrickState history[53]
    cdef TrickState* now
    cdef int trick_count  # In the position that the game started from.
    cdef readonly object knowledge  # As of the latest `advance`.

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
    cdef double payoff_of(self, double margin) noexcept nogil
