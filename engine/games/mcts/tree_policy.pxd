from engine.budget cimport Budget
from engine.games.game cimport MAX_PLAYERS, Game
from engine.games.mcts.leaf_evaluator cimport LeafEvaluator
from engine.games.mcts.proofs cimport Prover
from engine.games.mcts.search_tree cimport SearchTree
from engine.memory cimport Block
from engine.rng cimport Random


cdef enum:
    DEEPEST = 1023


# One ply of a simulation. Both are NOWHERE for a move that was made outside the tree.
cdef struct Edge:
    int parent, child


cdef class TreePolicy:
    cdef Game game
    cdef SearchTree tree
    cdef LeafEvaluator evaluator
    cdef Prover prover
    cdef Budget budget
    cdef Random rng
    cdef double exploration
    cdef int leaf_visits, chance_depth, side_bytes
    cdef bint widens, shuffles, selects_ahead, has_tables
    cdef long long top
    cdef int most_plies
    cdef Block move_block
    cdef int* moves
    cdef Block allowed_block
    cdef int allowed_count  # Of the root's moves, or 0 for all.

    # The last descent.
    cdef Edge path[DEEPEST]
    cdef int leaf, depth
    cdef int evaluated  # A node whose expansion has already put its value in `leaf_payoffs`, or NOWHERE.
    cdef double leaf_payoffs[MAX_PLAYERS]

    cdef int descend(self) noexcept nogil
    cdef bint start(self) noexcept nogil
    cdef int list_moves(self, int node) noexcept nogil
    cdef bint expand(self, int node) noexcept nogil
    cdef void start_family(self, int node) noexcept nogil
    cdef int select(self, int node) noexcept nogil
    cdef void update(self, int plies, double* payoffs) noexcept nogil
    cdef bint is_out_of_depth(self) noexcept nogil
    cdef bint has_tried_enough(self) noexcept nogil
