from engine.budget cimport Budget
from engine.memory cimport Block
from engine.rng cimport Random


cdef enum:
    CHANCE = -1
    OVER = -2
    MAX_PLAYERS = 8
    HORIZON = 1024
    NEVER = 1_000_000_000  # The `draw_distance` where no such rule can end the game.


cdef class Game:
    cdef readonly int players, max_moves, horizon
    cdef readonly bint has_chance, zero_sum, won_on_points
    cdef readonly double largest_payoff
    cdef Budget budget
    cdef Block scratch
    cdef int* scratch_moves

    cdef int player(self) noexcept nogil
    cdef int moves(self, int* out) noexcept nogil
    cdef void play(self, int move) noexcept nogil
    cdef void undo(self) noexcept nogil
    cdef double payoff(self, int player) noexcept nogil
    cdef unsigned long long key(self) noexcept nogil
    cdef double probability(self, int move) noexcept nogil
    cdef int random_outcome(self, Random rng) noexcept nogil
    cdef int draw_distance(self, int ply) noexcept nogil


cpdef int random_move(Game game, Random rng) noexcept nogil
