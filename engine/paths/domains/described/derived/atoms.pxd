from engine.paths.domains.described.estimator cimport CellEstimator


cdef class AtomEstimator(CellEstimator):
    cdef int count
    cdef const int[::1] cells, lows, firsts

    # Defined here so that other modules inline it. The task has every value that can occur, so clipping only
    # keeps a mistake in that from reading the wrong memory.
    cdef inline int atom(self, const int* state, int index) noexcept nogil:
        cdef unsigned int value = <unsigned int>state[self.cells[index]] - <unsigned int>self.lows[index]
        return self.firsts[index] + <int>min(value, <unsigned int>(self.firsts[index + 1] - self.firsts[index] - 1))
