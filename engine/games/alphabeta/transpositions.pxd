cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.native cimport prefetch


# What a stored score says of the true one. EXACT is both bounds.
cdef enum:
    NO_BOUND, LOWER_BOUND, UPPER_BOUND, EXACT


cdef struct Entry:
    double score
    int bound
    int depth
    int best  # The best move's place in the game's list, or -1.


# One cache line. A check is the key XORed with the rest, so that an entry torn by two threads matches no position.
cdef struct Bucket:
    unsigned long long checks[3]
    unsigned long long scores[3]
    unsigned int data[3]


@cython.final
cdef class TranspositionTable:
    cdef Budget budget
    cdef Block block
    cdef Bucket* buckets
    cdef unsigned long long mask
    cdef long long room, most_bytes
    cdef public bint shared
    cdef int generation

    # Defined here so that other modules inline it.
    cdef inline void prefetch(self, unsigned long long key) noexcept nogil:
        prefetch(&self.buckets[key & self.mask])

    cdef bint probe(self, unsigned long long key, Entry* entry) noexcept nogil
    cdef void store(self, unsigned long long key, Entry* entry) noexcept nogil
    cdef bint double_size(self) noexcept nogil
    cdef void rehash(self, Budget budget, int part, int parts) noexcept nogil
