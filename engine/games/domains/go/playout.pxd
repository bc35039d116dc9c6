cimport cython

from engine.games.domains.go.board cimport GoBoard
from engine.games.domains.go.game cimport Go
from engine.games.domains.go.policy cimport GoPolicy
from engine.games.playout cimport PlacementPlayout
from engine.rng cimport Random


@cython.final
cdef class GoPlayout(PlacementPlayout):
    cdef Go go
    cdef GoBoard sandbox  # Playouts need no undo, so they run on a copy.
    cdef GoPolicy policy, sandbox_policy

    cpdef void run(self, Random rng) noexcept nogil
    cdef void play_on(self, Random rng) noexcept nogil
