from engine.games.game cimport Game
from engine.rng cimport Random


cdef class HiddenGame(Game):
    cdef void enter_random_world(self, Random rng) noexcept nogil
    cdef void enter_world(self, long long number) noexcept nogil
