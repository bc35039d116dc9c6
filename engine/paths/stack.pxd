cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.paths.space cimport Word


cdef struct StackFrame:
    double g
    double cost  # Of the move that led here.
    int arrival  # That move.
    int cursor  # The last move tried from here.
    int mark  # The algorithm's own.
    int bucket
    int next_in_bucket
    Word state[1]  # As many words as the space has.


@cython.final
cdef class PathStack:
    cdef int count, words, mask
    cdef size_t stride
    cdef Budget budget
    cdef Block frames, buckets

    cdef inline StackFrame* frame(self, int depth) noexcept nogil:
        return <StackFrame*>(<char*>self.frames.data + depth * self.stride)

    cdef inline void pop(self) noexcept nogil:
        self.count -= 1
        if self.mask:
            (<int*>self.buckets.data)[self.frame(self.count).bucket] = self.frame(self.count).next_in_bucket

    cdef StackFrame* push(self, Word* state) noexcept nogil
    cdef bint holds(self, Word* state) noexcept nogil
    cdef void enter(self, int depth) noexcept nogil
