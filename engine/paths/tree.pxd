cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.native cimport scramble
from engine.paths.space cimport Word


cdef enum:
    NO_NODE = -1


cdef struct PathNode:
    double g  # The cost of the path from the start.
    double h  # The estimate of the cost left.
    double cost  # Of the move from the parent.
    int parent
    int move
    int depth
    int mark  # The algorithm's own; 0 in a new node.
    Word state[1]  # As many words as the space has.


@cython.final
cdef class PathTree:
    cdef readonly int count, states
    cdef int words
    cdef size_t stride, mask
    cdef Budget budget
    cdef Block nodes, slots
    cdef long long borrowed
    cdef public bint optional
    cdef bint full

    cdef inline PathNode* node(self, int index) noexcept nogil:
        return <PathNode*>(<char*>self.nodes.data + index * self.stride)

    cdef int find(self, Word* state) noexcept nogil
    cdef int add(self, Word* state) noexcept nogil
    cdef int add_again(self, Word* state) noexcept nogil
    cdef int add_instead(self, Word* state, int old) noexcept nogil
    cdef int out_of_room(self) noexcept nogil
    cdef void enter(self, int index) noexcept nogil
    cdef bint rehash(self) noexcept nogil


cdef inline Word hash_state(Word* state, int words) noexcept nogil:
    cdef Word mixed = 0
    cdef int i
    for i in range(words):
        mixed = scramble(mixed + state[i] + 1)
    return mixed
