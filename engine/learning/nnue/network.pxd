cimport cython

from engine.games.features cimport Features
from engine.games.game cimport MAX_PLAYERS
from engine.learning.nnue.kernels cimport SECOND_WIDTH, InputField
from engine.memory cimport Block


@cython.final
cdef class QuantisedNetwork:
    cdef Features features
    cdef bint avx2, is_relative, is_linear, has_policy
    cdef int width, padded_cells, field_count, output_count, players, viewpoint
    cdef double payoff_scale, payoff_limit
    cdef const int[:, ::1] field_table, rows, policy_rows
    cdef const int[::1] first_field
    cdef const short[:, ::1] first, second, policy
    cdef const float[::1] second_scales, second_bias, value_bias, policy_scales
    cdef const float[:, ::1] value

    cdef Block storage
    cdef short* accumulators  # One for each viewpoint, as are `seen` and `current_rows`.
    cdef int* seen
    cdef int* current_rows
    cdef short* units
    cdef int* cells
    cdef int* changed
    cdef int* added
    cdef int* removed
    cdef int[SECOND_WIDTH] sums

    cdef void refresh(self) noexcept nogil
    cdef void apply_changes(self, int count) noexcept nogil
    cdef void forward(self) noexcept nogil
    cdef double output(self, int index) noexcept nogil
    cdef double to_payoff(self, double output) noexcept nogil
    cdef void payoffs(self, double* out) noexcept nogil
    cdef float logit(self, int move) noexcept nogil
