from engine.games.game cimport Game


cdef enum:
    NOBODY = -1
    MOST_POINTS = 448


cdef class PlacementGame(Game):
    cdef signed char first_mover[MOST_POINTS]

    cdef void priors(self, int* moves, int count, float* out) noexcept nogil
