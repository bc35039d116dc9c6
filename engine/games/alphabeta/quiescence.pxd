from engine.games.alphabeta.search_thread cimport SearchThread


cdef class QuiescenceSearch(SearchThread):
    cdef bint quiescence, uses_table

    cdef double quiescent_score(self, int viewer, int depth, double alpha, double beta, int ply) noexcept nogil
    cdef double static_evaluation(self, int mover) noexcept nogil
