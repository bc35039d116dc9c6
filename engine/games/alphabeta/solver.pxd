cimport cython

from engine.games.alphabeta.move_picker cimport Frame
from engine.games.alphabeta.search_thread cimport Walker


@cython.final
cdef class Solver(Walker):
    cdef readonly bint too_deep
    cdef long long path_draws

    cdef double solve(self, double guess) noexcept nogil
    cdef double test(self, double target) noexcept nogil
    cdef double search(self, double alpha, double beta, int mover, int ply, bint glance) noexcept nogil
    cdef double after(self, int move, double alpha, double beta, int mover, int ply, bint glance) noexcept nogil
    cdef double best_at_a_glance(self, Frame* frame, double alpha, double beta) noexcept nogil
