from engine.paths.frontier cimport Frontier
from engine.paths.search cimport PathSearch
from engine.rng cimport Random


cdef class BestFirst(PathSearch):
    cdef Frontier frontier
    cdef Random rng
    cdef double g_weight, h_weight, upper_bound
    cdef bint detects_duplicates, reopens, key_is_bound, limits_depth

    cdef int find_goal(self) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef int select(self) noexcept nogil
    cdef void expand(self) noexcept nogil
    cdef int node_for_duplicate(self, int old) noexcept nogil
    cdef double least_open_cost(self) noexcept nogil
    cdef bint on_path(self) noexcept nogil
    cdef void enqueue(self, int index) noexcept nogil
