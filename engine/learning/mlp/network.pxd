cimport cython

from engine.games.features cimport Features
from engine.memory cimport Block


@cython.final
cdef class Network:
    cdef readonly object model
    cdef int cell_count, first_width, second_width, value_count
    cdef readonly bint has_policy
    cdef const long long[::1] low, step, levels, offsets, zero_levels
    cdef const float[:, ::1] first, second, value, policy
    cdef const float[::1] first_bias, second_bias, value_bias, policy_bias
    cdef Block scratch
    cdef int* cells
    cdef int* rows
    cdef float* ones
    cdef float* scales
    cdef float* first_units
    cdef float* second_units

    cdef void evaluate(self, Features features, double* payoffs) noexcept nogil
    cdef void sum_inputs(self, Features features, const float* table, const float* bias, float* out, int width) noexcept nogil
    cdef void upper_layers(self) noexcept nogil
    cdef void write_payoffs(self, int viewpoint, int players, double* payoffs) noexcept nogil
    cdef float logit(self, int slot) noexcept nogil


cdef void read_cells(Features features, int* out) noexcept nogil
