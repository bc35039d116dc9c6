from engine.budget cimport Budget
from engine.games.features cimport Features
from engine.games.game cimport MAX_PLAYERS, Game
from engine.learning.mlp.network cimport Network
from engine.memory cimport Block
from engine.rng cimport Random


cdef struct Step:
    double estimate[MAX_PLAYERS]  # Each player's expected payoff, after looking ahead from here.
    double trace  # How far the rest of the game counts instead: λ, or 0 after an exploring move.


cdef class Actor:
    cdef Game game
    cdef Features features
    cdef Budget budget
    cdef Random rng
    cdef Network network
    cdef double trace
    cdef int[:, ::1] cells, slots
    cdef float[:, ::1] values, shares
    cdef object episode
    cdef Block step_storage
    cdef Step* steps

    cdef int play_out(self) noexcept nogil
    cdef void evaluate(self, double* payoffs) noexcept nogil
    cdef int choose(self, int ply) noexcept nogil
