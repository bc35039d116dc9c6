cimport cython

from engine.games.game cimport Game


@cython.final
cdef class ConnectFour(Game):
    cdef unsigned long long own  # The mover's discs.
    cdef unsigned long long filled
    cdef int count
    cdef bint won
    cdef unsigned long long dropped[43]
    cdef unsigned long long threats[44]  # At `count` the mover's, one perhaps just blocked; next, the other player's.

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
