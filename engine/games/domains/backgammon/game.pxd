cimport cython

from engine.games.domains.backgammon.board cimport BackgammonBoard
from engine.games.game cimport Game


@cython.final
cdef class Backgammon(Game):
    cdef BackgammonBoard history[1025]
    cdef BackgammonBoard* now
    cdef readonly bint gammons
    cdef bint opening  # The history begins with the game's first roll, which is no double.

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
    cpdef double probability(self, int move) noexcept nogil
    cpdef bint is_first_roll(self) noexcept nogil
    cdef unsigned long long checkers_key(self) noexcept nogil
