from engine.games.domains.tricks.table cimport TrickState


cdef bint has_quick_tricks(TrickState* play, int wanted, unsigned long long* relevant) noexcept nogil
cdef bint has_sure_tricks(TrickState* play, int side, int wanted, unsigned long long* relevant) noexcept nogil
