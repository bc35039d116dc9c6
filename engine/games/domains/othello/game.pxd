cimport cython

from engine.games.game cimport Game


cdef enum:
    PASS = 64


cdef struct OthelloPly:
    unsigned long long own, other
    unsigned long long legal  # The mover's squares.
    int mover  # It stays meaningful when the game is over.
    bint over


@cython.final
cdef class Othello(Game):
    cdef OthelloPly history[128]  # At most a pass for each square.
    cdef OthelloPly* now

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
    cdef void set_position(self, unsigned long long own, unsigned long long other, int mover) noexcept nogil
