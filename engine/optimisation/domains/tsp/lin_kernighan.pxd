cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.optimisation.domains.tsp.cities cimport Candidates
from engine.optimisation.domains.tsp.tour cimport Tour


cdef enum:
    DEEPEST = 12
    MOST_PIECES = 2 * DEEPEST + 2
    BROADEST = 5


# Cities that are consecutive in the tour: their ranks are first, first + step, and so on.
cdef struct Piece:
    int first, step, length


cdef struct Path:
    int count
    Piece pieces[MOST_PIECES]


# Where a city is on a path, and its neighbours there; -1 for one across a new leg, which must stay.
cdef struct Location:
    int offset, before, after


# One link of a chain. It frees the city `loose`, after which the legs removed outweigh those added by `gain`.
cdef struct Link:
    double gain
    int kind, loose, t3, t4, t5, near, far


cdef struct Choices:
    int room, count
    Link links[BROADEST]


@cython.final
cdef class LinKernighan:
    cdef Tour tour
    cdef Budget budget
    cdef Block block
    cdef int* queue
    cdef unsigned char* active
    cdef int head, waiting

    cdef int anchor, origin, way, width, reach, best_depth
    cdef double best_gain
    cdef Candidates candidates
    cdef Path[DEEPEST + 1] paths
    cdef Link[DEEPEST] chain

    cdef void activate(self, int city) noexcept nogil
    cdef double optimise(self, double tolerance, int reach) noexcept nogil
    cdef bint improve(self, int city, int way, double tolerance) noexcept nogil
    cdef void extend(self, int depth, int loose, double gain) noexcept nogil
    cdef void list_links(self, int depth, int loose, double gain, Choices* choices) noexcept nogil
    cdef void list_shifts(self, const Path* path, Link link, Choices* choices) noexcept nogil
    cdef Location locate(self, const Path* path, int city) noexcept nogil
    cdef void commit(self) noexcept nogil
