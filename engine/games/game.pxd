from engine.budget cimport Budget
from engine.memory cimport Block
from engine.rng cimport Random


cdef enum:
    CHANCE = -1
    OVER = -2
    MAX_PLAYERS = 8
    HORIZON = 1024


# For depth-first search. Unless a game is won on points, a win in n plies scores WIN - n, and a loss n - WIN.
cdef enum:
    WIN = 1_000_000_000
    DECISIVE = 999_000_000  # Any score beyond this is a win or a loss.
    NOISY = 1_000_000  # The least rank of a move that changes the evaluation sharply.
    HOPELESS = -1_000_000  # The greatest rank of a move that is worth a look only if all others lose.


# What `ranked_moves` is asked for.
cdef enum:
    TO_SEARCH, TO_SOLVE, TO_QUIETEN


cdef class Game:
    cdef readonly int players, max_moves, horizon, slot_count, cell_count
    cdef readonly bint has_chance, zero_sum, won_on_points
    cdef readonly double largest_payoff, margin, score_scale
    cdef readonly object unit
    cdef Budget budget
    cdef Block scratch
    cdef int* scratch_moves

    # The rules
    cdef int player(self) noexcept nogil
    cdef int moves(self, int* out) noexcept nogil
    cdef void play(self, int move) noexcept nogil
    cdef void undo(self) noexcept nogil
    cdef double payoff(self, int player) noexcept nogil
    cdef double probability(self, int move) noexcept nogil
    cdef unsigned long long key(self) noexcept nogil

    # Judging a position
    cdef double evaluate(self) noexcept nogil
    cdef double expected_payoff(self, double score) noexcept nogil

    # Hooks for depth-first search
    cdef double final_score(self) noexcept nogil
    cdef int ranked_moves(self, int purpose, int* out, int* ranks) noexcept nogil
    cdef void bounds(self, double target, double* lower, double* upper) noexcept nogil
    cdef int plies_left(self) noexcept nogil
    cdef int draw_distance(self, int ply) noexcept nogil
    cdef bint threatened(self) noexcept nogil
    cdef bint skip_turn(self) noexcept nogil

    # Hooks for sampling
    cdef int random_move(self, Random rng) noexcept nogil
    cdef void playout(self, Random rng, bint heavy, double* payoffs) noexcept nogil

    # Hooks for learning
    cdef int slot(self, int move) noexcept nogil
    cdef void cells(self, int* out) noexcept nogil
    cdef int viewpoint(self) noexcept nogil
