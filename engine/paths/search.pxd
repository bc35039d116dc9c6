from engine.budget cimport Budget
from engine.memory cimport Block
from engine.paths.solution_path cimport SolutionPath
from engine.paths.space cimport Space, Step, Word
from engine.paths.tree cimport PathTree


cdef class PathSearch:
    cdef readonly object problem
    cdef readonly Space space
    cdef readonly Budget budget
    cdef readonly PathTree tree
    cdef public SolutionPath route
    cdef public double bound
    cdef public double pruned_bound
    cdef public list trace
    cdef readonly list warnings
    cdef readonly dict stats
    cdef bint tracing, depth_limited
    cdef Block buffers
    cdef Word* here
    cdef Step step
    cdef int current, estimated_move
    cdef unsigned int successors

    cdef bint visit(self, Word* state, int depth) noexcept nogil
    cdef bint visit_node(self, int index) noexcept nogil
    cdef bint may_deepen(self, int depth, double least_cost) noexcept nogil
    cdef double estimate_successor(self) noexcept nogil
    cdef int add_root(self, Word* state) noexcept nogil
    cdef void link(self, int index) noexcept nogil
    cdef list path_to(self, int index)
    cdef SolutionPath route_to(self, int index)

    # Moves `step` on to the next successor of `here`. One state may have a million, so this too watches the clock.
    cdef inline bint next_successor(self) noexcept nogil:
        self.successors += 1
        if self.successors & 255 == 0 and not self.budget.alive():
            return False
        return self.space.advance(self.here, &self.step)
