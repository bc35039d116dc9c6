cimport cython

from engine.budget cimport Budget
from engine.games.features cimport Features
from engine.games.game cimport MAX_PLAYERS, Game
from engine.learning.mlp.network cimport Network
from engine.memory cimport Block
from engine.rng cimport Random


cdef struct Node:
    int move
    float prior  # The policy's probability for the move, or chance's.
    int first_child  # Children lie side by side. None until the node is expanded.
    int child_count
    int mover  # Who chooses among them.
    int verdict  # 0 while open. If player 0 has a forced win in n plies, WIN - n; if player 1 has, n - WIN.
    long long visits
    double total  # Of payoffs, for the player who chose the move.


@cython.final
cdef class GuidedTree:
    cdef Game game
    cdef Features features
    cdef Network network
    cdef Random rng
    cdef Budget budget
    cdef double exploration
    cdef int max_depth, size
    cdef readonly int deepest
    cdef Block storage, path_storage
    cdef Node* nodes
    cdef int* path
    cdef int* movers
    cdef int* moves
    cdef double[MAX_PLAYERS] root_totals

    cdef bint plant(self) noexcept nogil
    cdef bint simulate(self) noexcept nogil
    cdef bint expand(self, int index, double* payoffs) noexcept nogil
    cdef bint prove(self, Node* parent, int mover) noexcept nogil
    cdef int select(self, Node* parent, int mover) noexcept nogil
    cdef int draw(self, Node* parent) noexcept nogil
    cdef int favourite(self, int index, int mover) noexcept nogil
    cdef void add_noise(self, double share) noexcept nogil
