cimport cython

from engine.games.features cimport Features
from engine.games.game cimport MAX_PLAYERS, Game
from engine.learning.mlp.network cimport Network
from engine.memory cimport Block


cdef enum:
    STATE = 128
    DYNAMICS = 256
    MOST_SLOTS_LISTED = 16


# A position as the model imagines it.
cdef struct LatentState:
    unsigned long long key  # Of the moves that led here.
    float units[STATE]
    double payoffs[MAX_PLAYERS]
    int seat  # Whose view the units take.
    bint is_over
    int count
    int slots[MOST_SLOTS_LISTED]  # The likeliest, with their logits.
    float logits[MOST_SLOTS_LISTED]


@cython.final
cdef class LatentGame(Game):
    cdef Features features
    cdef Network network
    cdef const float[:, ::1] representation, first, dynamics, action, next, skip, turn
    cdef const float[::1] next_bias, turn_bias
    cdef float largest_unit
    cdef Block block
    cdef LatentState* root
    cdef LatentState* now
    cdef LatentState* cache
    cdef int[STATE] every_unit
    cdef float[STATE] zeros
    cdef int[DYNAMICS] rows
    cdef float[DYNAMICS] scales, hidden

    cdef void observe(self) noexcept nogil
    cdef void imagine(self, LatentState* before, int slot, LatentState* after) noexcept nogil
    cdef void predict(self, LatentState* before, LatentState* state) noexcept nogil
    cdef void dense(self, float* state, const float* table, const float* bias, float* out, int width) noexcept nogil
    cdef void list_likeliest(self, LatentState* state) noexcept nogil
