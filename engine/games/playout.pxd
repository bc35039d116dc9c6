from engine.games.game cimport MAX_PLAYERS, Game
from engine.rng cimport Random


cdef enum:
    NOBODY = -1
    MOST_POINTS = 448


cdef class Playout:
    cdef readonly Game game
    cdef readonly bint heavy
    cdef readonly double payoffs[MAX_PLAYERS]

    cdef void run(self, Random rng) noexcept nogil


cdef class PlacementPlayout(Playout):
    cdef signed char first_mover[MOST_POINTS]

    cdef void priors(self, int* moves, int count, float* out) noexcept nogil
