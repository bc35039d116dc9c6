from engine.games.game cimport Game
from engine.rng cimport Random


cdef class InformationSet:
    cdef readonly Game game

    cdef void enter_random_world(self, Random rng) noexcept nogil
    cdef void enter_world(self, long long number) noexcept nogil
    cdef unsigned long long observation(self, int player, int move) noexcept nogil
