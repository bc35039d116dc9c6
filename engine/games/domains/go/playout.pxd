cimport cython

from engine.games.domains.go.board cimport POINTS, GoBoard
from engine.games.domains.go.game cimport Go
from engine.games.domains.go.policy cimport GoPolicy
from engine.games.domains.go.priors cimport GoPriors
from engine.games.playout cimport PlacementPlayout
from engine.rng cimport Random


@cython.final
cdef class GoPlayout(PlacementPlayout):
    cdef Go go
    cdef GoBoard sandbox  # Playouts need no undo, so they run on a copy.
    cdef GoPolicy policy
    cdef readonly GoPriors move_priors
    cdef signed char owners[POINTS]  # At the end of the last heavy playout.
    cdef Random own_rng

    cpdef void run(self, Random rng) noexcept nogil
    cdef void play_on(self, Random rng) noexcept nogil
