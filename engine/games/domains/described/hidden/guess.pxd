cimport cython

from engine.games.domains.described.hidden.observer cimport Observer
from engine.games.domains.described.hidden.replay cimport Replay
from engine.memory cimport Block
from engine.rng cimport Random
from engine.rules.machine cimport Entry


@cython.final
cdef class Guesser:
    cdef Observer observer
    cdef Entry entry
    cdef Block frame
    cdef int seed_offset

    cdef bint fill(self, long long* view, int viewer, Random rng) noexcept nogil
    cdef bint enter(self, Replay seen, Random rng) noexcept nogil
