cimport cython

from engine.games.alphabeta.move_picker cimport Frame
from engine.games.alphabeta.search_thread cimport SearchThread


@cython.final
cdef class Solver(SearchThread):
    cdef readonly bint too_deep
    cdef long long path_draws

    cdef double solve(self, double guess) noexcept nogil
    cdef double test(self, double target) noexcept nogil
    cdef double search(self, double alpha, double beta, int mover, int ply, bint probe_only) noexcept nogil
    cdef double after(self, int move, double alpha, double beta, int mover, int ply, bint probe_only) noexcept nogil
    cdef double transposition_cutoff(self, Frame* frame, double alpha, double beta) noexcept nogil
