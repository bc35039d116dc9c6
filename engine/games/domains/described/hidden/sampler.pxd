cimport cython

from engine.budget cimport Budget
from engine.games.domains.described.hidden.proposals cimport Proposals
from engine.games.domains.described.hidden.replay cimport Replay
from engine.memory cimport Block
from engine.rng cimport Random


@cython.final
cdef class HistorySampler:
    cdef Replay replay
    cdef Proposals proposals
    cdef Budget budget
    cdef Block block
    cdef int length
    cdef int* history  # It fits, once `found`.
    cdef int* draft
    cdef int* trial
    cdef int* conflicts  # The draft's.
    cdef int* suspects
    cdef unsigned char* in_conflict
    cdef bint found
    cdef double log_weight
    cdef long long replays, repair_cost, restart_at

    cdef bint advance(self, Random rng) noexcept nogil
    cdef bint mix(self, int steps, Random rng) noexcept nogil
    cdef bint repair(self, long long most_replays, Random rng) noexcept nogil
    cdef int try_trial(self, int most, bint thorough, Random rng) noexcept nogil
    cdef void keep_trial(self, int count) noexcept nogil
