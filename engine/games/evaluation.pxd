from engine.games.game cimport Game


# Unless a game is won on points, a win in n plies scores WIN - n, and a loss n - WIN.
cdef enum:
    WIN = 1_000_000_000
    DECISIVE = 999_000_000  # Any score beyond this is a win or a loss.


cdef class Evaluation:
    cdef readonly Game game
    cdef readonly object unit
    cdef readonly double margin, score_scale
    cdef readonly bint is_native

    cdef double evaluate(self) noexcept nogil
    cdef double expected_payoff(self, double score) noexcept nogil
    cdef void expected_payoffs(self, double* out) noexcept nogil
    cdef double final_score(self) noexcept nogil
