cimport cython

from engine.memory cimport Block


cdef enum:
    EMPTY_SEQUENCE = 0  # The slot that stands before every player's first move.
    NO_ROOM = -1


# An information set. Its moves have the slots from `first`, in the game's order.
cdef struct Decision:
    unsigned long long key
    int first, count
    int player
    int parent  # The slot of the player's previous move.


cdef struct Slot:
    double regret
    double average  # In proportion to the move's probability in the average strategy.
    double value  # The mover's expected payoff after the move.
    double samples  # The weight behind `value`, where that comes from sampling.


@cython.final
cdef class RegretTable:
    cdef Block decision_block, slot_block, index_block
    cdef Decision* decisions
    cdef Slot* slots
    cdef readonly int decision_count, slot_count, most_slots
    cdef readonly bint is_full
    cdef int capacity

    cdef int find(self, unsigned long long key, int count, int player, int parent) noexcept nogil
    cdef int* place_of(self, unsigned long long key) noexcept nogil
    cdef bint make_room(self, int decisions, int slots) noexcept nogil


cdef void match_regrets(Slot* slots, int count, double* policy) noexcept nogil
