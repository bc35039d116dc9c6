from engine.games.game cimport Game


cdef enum:
    NOISY = 1_000_000  # The least rank of a move that changes the evaluation sharply.
    HOPELESS = -1_000_000  # The greatest rank of a move that is worth a look only if all others lose.


# What `ranked_moves` is asked for.
cdef enum:
    TO_SEARCH, TO_SOLVE, FOR_QUIESCENCE


cdef class SearchHints:
    cdef readonly Game game

    cdef int ranked_moves(self, int purpose, int* out, int* ranks) noexcept nogil
    cdef void rank_quiet_moves(self, int* moves, int count, int* ranks) noexcept nogil
    cdef void bounds(self, double target, double* lower, double* upper) noexcept nogil
    cdef int plies_left(self) noexcept nogil
    cdef bint in_check(self) noexcept nogil
    cdef bint may_gain(self, int move, double margins) noexcept nogil
    cdef bint play_null_move(self) noexcept nogil
