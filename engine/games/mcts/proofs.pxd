cimport cython

from engine.games.mcts.search_tree cimport SearchTree
from engine.games.game cimport Game
from engine.memory cimport Block


cdef enum:
    MOST_PROOF_DEPTH = 4


@cython.final
cdef class Prover:
    cdef SearchTree tree
    cdef Game game
    cdef int root_player, depth
    cdef Block move_block
    cdef int[MOST_PROOF_DEPTH] killers

    cdef int winning_move(self, int* moves, int count) noexcept nogil
    cdef bint prove_by_search(self, int node) noexcept nogil
    cdef int forced_win(self, int winner, int depth) noexcept nogil
    cdef bint prove(self, int node, double* payoffs, long long plies) noexcept nogil
    cdef void record(self, int parent, int child) noexcept nogil
    cdef bint settle(self, int node) noexcept nogil
    cdef bint settle_chance(self, int node) noexcept nogil
    cdef bint prefers(self, int player, int child, int other) noexcept nogil
    cdef bint ends_the_choice(self, int player, int child) noexcept nogil
