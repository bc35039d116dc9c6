cimport cython

from engine.budget cimport Budget
from engine.games.domains.tricks.partitions cimport Holdings, PartitionTable
from engine.games.domains.tricks.table cimport TrickState


cdef enum:
    CUTOFF_BITS = 15


@cython.final
cdef class DoubleDummySolver:
    cdef Budget budget
    cdef PartitionTable table
    cdef bint halted
    cdef unsigned long long relevant  # The cards whose ranks the latest answer rests on.
    cdef unsigned char cutoffs[1 << CUTOFF_BITS]  # By `situation`: the card that last made its target there.

    cdef bint takes(self, TrickState* play, int side, int wanted) noexcept nogil
    cdef int tricks_of(self, TrickState* play, int side, int guess) noexcept nogil
    cdef bint search_lead(self, TrickState* play, Holdings* before, int wanted) noexcept nogil
    cdef int search_cards(self, TrickState* play, Holdings* holdings, int wanted, int hint) noexcept nogil
    cdef bint search_after(self, TrickState* play, Holdings* holdings, int wanted, int card) noexcept nogil
