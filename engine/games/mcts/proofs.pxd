cimport cython

from engine.games.mcts.search_tree cimport SearchTree
from engine.games.game cimport Game


@cython.final
cdef class Prover:
    cdef SearchTree tree
    cdef Game game
    cdef int root_player

    cdef int winning_move(self, int* moves, int count) noexcept nogil
    cdef bint prove(self, int node, double* payoffs, long long plies) noexcept nogil
    cdef void record(self, int parent, int child) noexcept nogil
    cdef bint settle(self, int node) noexcept nogil
    cdef bint settle_chance(self, int node) noexcept nogil
    cdef bint prefers(self, int player, int child, int other) noexcept nogil
    cdef bint ends_the_choice(self, int player, int child) noexcept nogil
