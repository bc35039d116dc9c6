from engine.budget cimport Budget
from engine.memory cimport Block
from engine.rng cimport Random


cdef enum:
    CHANCE = -1
    OVER = -2
    MAX_PLAYERS = 8
    HORIZON = 1024


cdef class Game:
    cdef readonly int players, max_moves, horizon, slot_count, cell_count
    cdef readonly bint has_chance, zero_sum, won_on_points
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

    # Hooks for sampling
    cdef int random_move(self, Random rng) noexcept nogil
    cdef void playout(self, Random rng, bint heavy, double* payoffs) noexcept nogil

    # Hooks for learning
    cdef int slot(self, int move) noexcept nogil
    cdef void cells(self, int* out) noexcept nogil
    cdef int viewpoint(self) noexcept nogil
