cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.optimisation.domains.tsp.tour cimport Tour
from engine.rng cimport Random


cdef enum:
    MOST_CHILDREN = 30
    LONGEST_CYCLE = 256
    MOST_JOINS = 3 * LONGEST_CYCLE


cdef struct Join:
    int a, b


# A child, as the pairs of ports to join in its first parent, in order.
cdef struct Offspring:
    double delta
    int count
    Join joins[MOST_JOINS]


@cython.final
cdef class EdgeAssembly:
    cdef Tour tour
    cdef Budget budget
    cdef Random rng
    cdef Block block
    cdef int* mate
    cdef int* other_side
    cdef int* trail
    cdef int* visited_at
    cdef int* differing
    cdef int* stamp
    cdef int* members
    cdef unsigned char* unused
    cdef int differing_count, stamp_now

    cdef Offspring child, best
    cdef int cut_count
    cdef int[LONGEST_CYCLE] cuts
    cdef int[LONGEST_CYCLE] subtour_of
    cdef int[LONGEST_CYCLE] subtour_size

    cdef void cross(self, const int* other) noexcept nogil
    cdef void compare(self, const int* other) noexcept nogil
    cdef int choose_side(self, int city, int parent, int side) noexcept nogil
    cdef int follow_trail(self, int city, int children) noexcept nogil
    cdef void try_cycle(self, const int* ports, int count) noexcept nogil
    cdef int find_subtours(self) noexcept nogil
    cdef int piece_of(self, int city) noexcept nogil
    cdef bint merge_smallest_subtour(self) noexcept nogil
    cdef double length(self, int port, int other) noexcept nogil
    cdef void join(self, int port, int other) noexcept nogil
    cdef int parents_mate(self, int port) noexcept nogil
    cdef void adopt_best(self) noexcept nogil
