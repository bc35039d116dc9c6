cimport cython

from engine.budget cimport Budget
from engine.games.game cimport MAX_PLAYERS, Game
from engine.memory cimport Block


cdef enum:
    NOWHERE = 0
    ROOT = 1
    OTHER_ROOTS = 2  # One for each player, where the players see different things and so need a tree each.
    FIRST_FREE = OTHER_ROOTS + MAX_PLAYERS


cdef enum:
    OBSERVATION = -3  # The `player` of a family whose children are not moves, but what a player may see next.


cdef struct Node:
    double mean  # The payoff so far of the player who chose `move`; exact once there is a proof.
    long long visits
    float weight  # The probability of an outcome of chance. For a player's move, the tree policy's to use.
    int move
    int family  # Its slot, or NOWHERE.
    int proof


# A node's children follow their family's slot.
cdef struct Family:
    int player
    int legal, listed, tried  # The children are tried in order. A wide family lists more as it runs out.
    int first  # Which of the legal moves comes first.
    int solved, best_solved  # How many children have a proof, and the index of the best of those.
    int memo  # The tree policy's: the index of the child to visit next, or if it `has_tables` the slot of one.


cdef struct Proof:
    long long plies
    double payoffs[MAX_PLAYERS]  # Only as many as there are players are stored.


@cython.final
cdef class SearchTree:
    cdef Node* nodes
    cdef bint crowded, has_tables
    cdef bint is_imagined  # Below the root its moves are a model's, and mean nothing to the rules.
    cdef bint has_priors  # The root's weights are priors, which rank even the moves that were never visited.
    cdef readonly double largest_payoff
    cdef readonly int prunings, reused
    cdef int used, most_used, room, most_slots, proof_slots, kept, kept_nodes, spare_room
    cdef int side_bytes  # What a family keeps for each child, after the last of them.
    cdef long long fewest_visits
    cdef Block block, spare
    cdef public Block policy_memory  # What a tree policy keeps outside the nodes, and needs in order to read them.
    cdef Budget budget

    # Defined here so that other modules inline them.
    cdef inline Family* family_of(self, int node) noexcept nogil:
        return <Family*>&self.nodes[self.nodes[node].family]

    cdef inline Proof* proof_of(self, int node) noexcept nogil:
        return <Proof*>&self.nodes[self.nodes[node].proof]

    cdef inline int first_child(self, int node) noexcept nogil:
        return self.nodes[node].family + 1

    cdef inline bint is_lost(self, Node* node) noexcept nogil:
        return node.proof != NOWHERE and node.mean <= -self.largest_payoff

    # A table's first slot says how many follow.
    cdef inline int table_slots(self, Family* family) noexcept nogil:
        return self.nodes[family.memo].move

    cdef void clear(self) noexcept nogil
    cdef int family_slots(self, int children) noexcept nogil
    cdef int allocate(self, int slots) noexcept nogil
    cdef bint grow_table(self, int node, int size) noexcept nogil
    cdef void prune(self) noexcept nogil
    cdef int child_by_move(self, int node, int move) noexcept nogil
    cdef bint copy_to_spare(self, int root) noexcept nogil
    cdef bint keep_below(self, Node* node) noexcept nogil
    cdef int keep(self, int slot, int slots) noexcept nogil
    cdef int favourite(self, int node) noexcept nogil
