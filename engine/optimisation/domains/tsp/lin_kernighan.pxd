cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.optimisation.domains.tsp.cities cimport Candidates
from engine.optimisation.domains.tsp.tour cimport Tour


cdef enum:
    MAX_DEPTH = 12
    MOST_PIECES = 2 * MAX_DEPTH + 2
    MAX_BREADTH = 5


# Cities that are consecutive in the tour: their ranks are first, first + step, and so on.
cdef struct Piece:
    int first, step, length


cdef struct HamiltonianPath:
    int count
    Piece pieces[MOST_PIECES]


# Where a city is on a path, and its neighbours there; -1 for one across a new leg, which must stay.
cdef struct PathPosition:
    int offset, before, after


# One link of a chain. It makes a city the `free_end`, after which the legs removed outweigh those added by `gain`.
cdef struct ChainLink:
    double gain
    int kind, free_end, t3, t4, t5, near, far


cdef struct RankedLinks:
    int room, count
    ChainLink links[MAX_BREADTH]


@cython.final
cdef class LinKernighan:
    cdef Tour tour
    cdef Budget budget
    cdef Block block
    cdef int* queue
    cdef unsigned char* active
    cdef int head, queued

    cdef int anchor, origin, way, width, reach, best_depth
    cdef double best_gain
    cdef Candidates candidates
    cdef HamiltonianPath[MAX_DEPTH + 1] paths
    cdef ChainLink[MAX_DEPTH] chain

    cdef void activate(self, int city) noexcept nogil
    cdef double optimise(self, double tolerance, int reach) noexcept nogil
    cdef bint improve(self, int city, int way, double tolerance) noexcept nogil
    cdef void extend(self, int depth, int free_end, double gain) noexcept nogil
    cdef void list_links(self, int depth, int free_end, double gain, RankedLinks* choices) noexcept nogil
    cdef void list_shifts(self, const HamiltonianPath* path, ChainLink link, RankedLinks* choices) noexcept nogil
    cdef PathPosition locate(self, const HamiltonianPath* path, int city) noexcept nogil
    cdef void commit(self) noexcept nogil
