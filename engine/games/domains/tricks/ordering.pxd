from engine.games.domains.tricks.table cimport TrickState
from engine.rng cimport Random


cdef int rank_cards(TrickState* play, int* out, int* ranks) noexcept nogil
cdef int margin_after_play(TrickState* start, Random rng) noexcept nogil
