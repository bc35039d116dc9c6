cimport cython

from engine.games.domains.tricks.table cimport TrickState
from engine.memory cimport Block


# A position between two tricks, by relative ranks.
cdef struct Holdings:
    unsigned long long live  # The cards in the hands.
    unsigned long long lengths  # Four bits for each suit and seat.
    unsigned int owners[4]  # For each suit, two bits for the seat of each card, from the top card and the top bit down.


# The positions of one shape whose `owners` agree under `mask`, and bounds on the tricks of the leader's side in them.
cdef struct Partition:
    unsigned long long owners[2]
    unsigned long long mask[2]
    signed char lower, upper
    signed char lead  # What reached `lower`: 16 * suit + its place among the leader's cards of that suit, or -1.


# The partitions of one set of suit lengths and one leader, the most recently useful last.
cdef struct Shape:
    unsigned long long key
    int first
    short count, capacity


cdef enum:
    UNDECIDED = -1


cdef void read_holdings(TrickState* play, Holdings* out) noexcept nogil
cdef void remove_cards(Holdings* holdings, unsigned long long cards) noexcept nogil


@cython.final
cdef class PartitionTable:
    cdef Block shape_block, partition_block
    cdef Shape* shapes
    cdef int shape_bits, shape_count, used, most_partitions

    cdef Shape* find(self, Holdings* holdings, int leader) noexcept nogil
    cdef int probe(self, Holdings* holdings, int leader, int wanted, unsigned long long* relevant, int* lead) noexcept nogil
    cdef void store(self, Holdings* holdings, int leader, unsigned long long relevant, int lower, int upper, int lead) noexcept nogil
    cdef Partition* append(self, Shape* shape) noexcept nogil
    cdef void clear(self) noexcept nogil
