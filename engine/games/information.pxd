from engine.games.game cimport MAX_PLAYERS, Game
from engine.rng cimport Random


cdef class InformationSet:
    cdef readonly Game game
    cdef readonly unsigned long long seen[MAX_PLAYERS]
    cdef readonly int simulations_per_world

    cdef void enter_random_world(self, Random rng) noexcept nogil
    cdef void enter_world(self, long long number) noexcept nogil
    cdef void play_observed(self, int move, unsigned long long* seen) noexcept nogil
