cimport cython

from engine.games.domains.go.board cimport GoBoard
from engine.games.game cimport Game
from engine.memory cimport Block


# A position of the game, and the move that led to it.
cdef struct GoPly:
    unsigned long long stones  # A hash of the stones alone, for superko.
    unsigned long long trail  # A hash of all the positions so far, which decide what is legal.
    int next_in_bucket  # What `seen` held before this ply went into it.
    short move, ko, passes, captured


@cython.final
cdef class Go(Game):
    cdef GoBoard board
    cdef readonly int size, turn
    cdef readonly double komi
    cdef Block history
    cdef GoPly* first
    cdef GoPly* now
    cdef int seen[4096]  # For some bits of a hash, one more than the latest earlier ply that has them, or 0.
    cdef short prisoners[1445]  # Captured since the last `advance`: at most a board's worth and one for each ply.
    cdef int prisoner_count

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
    cdef int move_before_last(self) noexcept nogil
    cdef bint repeats(self, int point) noexcept nogil
    cdef double black_payoff(self, GoBoard board) noexcept nogil
