cimport cython

from engine.games.mcts.search_tree cimport SearchTree
from engine.games.playout cimport PlacementPlayout


# What simulations paid in which a move was played at any later time. One for each child follows the children.
cdef struct Shared:
    float mean
    float weight


@cython.final
cdef class Rave:
    cdef SearchTree tree
    cdef PlacementPlayout playout

    cdef Shared* shared(self, int node) noexcept nogil
    cdef void start_family(self, int node) noexcept nogil
    cdef void start_simulation(self) noexcept nogil
    cdef int select(self, int node, double boldness) noexcept nogil
    cdef void learn(self, int node, int move, double payoff) noexcept nogil
