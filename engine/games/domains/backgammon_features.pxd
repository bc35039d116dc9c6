from engine.games.domains.backgammon_board cimport Side


cdef double judge(Side* mover, Side* other, double* weights) noexcept nogil
