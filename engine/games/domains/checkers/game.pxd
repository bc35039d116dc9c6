cimport cython

from engine.games.domains.checkers.board cimport CheckersBoard
from engine.games.game cimport Game


@cython.final
cdef class Checkers(Game):
    cdef CheckersBoard history[1106]  # The plies that could still be repeated, and a horizon more.
    cdef CheckersBoard* now

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
