cimport cython

from engine.budget cimport Budget
from engine.games.game cimport MAX_PLAYERS, Game
from engine.games.mcts.proofs cimport Prover
from engine.games.mcts.search_tree cimport SearchTree
from engine.games.mcts.tree_policy cimport TreePolicy


@cython.final
cdef class TreeSearch:
    cdef readonly SearchTree tree
    cdef TreePolicy policy
    cdef Prover prover  # None without the solver.
    cdef Game game
    cdef Budget budget
    cdef double payoffs[MAX_PLAYERS]  # Of the last simulation, as they reached the root.

    cpdef bint start(self) noexcept nogil
    cdef void simulate(self) noexcept nogil
    cdef void back_up(self, int plies, bint newly_proven) noexcept nogil
    cdef bint back_up_proofs(self, int parent, int child) noexcept nogil
    cdef void take_proven_payoffs(self, int node) noexcept nogil
