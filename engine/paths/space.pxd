from engine.budget cimport Budget
from engine.memory cimport Block

ctypedef unsigned long long Word


cdef enum:
    NO_MOVE = -1


# A cursor over one state's successors.
cdef struct Step:
    int move  # The move last made, or NO_MOVE before the first.
    int arrival  # The move that led to the state itself, or NO_MOVE.
    double cost
    Word* state  # Where the move leads.


cdef class Space:
    cdef readonly int words, size, start_count, label_bytes
    cdef readonly bint names_moves, counts_states, tree_like, uniform
    cdef public bint admissible, consistent, unsolvable
    cdef Budget budget
    cdef object moves_so_far
    cdef Block start_block
    cdef Word* start

    cdef bint advance(self, Word* state, Step* step) noexcept nogil
    cdef bint is_goal(self, Word* state) noexcept nogil
    cdef double estimate(self, Word* state) noexcept nogil
    cdef object label(self, Word* state)


cdef inline void copy_state(Word* target, Word* source, int words) noexcept nogil:
    cdef int i
    target[0] = source[0]
    for i in range(1, words):
        target[i] = source[i]


cdef inline bint same_state(Word* a, Word* b, int words) noexcept nogil:
    cdef int i
    for i in range(words):
        if a[i] != b[i]:
            return False
    return True


# The most that the same costs may come to when added in another order. Less than 1 more, so integers compare exactly.
cdef inline double with_rounding(double cost) noexcept nogil:
    return cost + min(cost * 1e-14, 0.25)
