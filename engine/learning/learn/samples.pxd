cimport cython

from engine.games.features cimport Features
from engine.games.game cimport MAX_PLAYERS
from engine.learning.nnue.kernels cimport InputField
from engine.memory cimport Block


cdef enum:
    POLICY_CHOICES = 8


cdef struct Sample:
    float targets[MAX_PLAYERS]  # The payoff that each output should stand for.
    unsigned short viewpoint, input_count, slot_count
    unsigned short slots[POLICY_CHOICES]  # The best move, then some of the others.
    unsigned short inputs[1]  # It goes on for as many as there are fields.


@cython.final
cdef class SampleBuffer:
    cdef readonly long long added
    cdef readonly int capacity
    cdef size_t stride
    cdef Block storage
    cdef int[::1] cells
    cdef const int[:, ::1] field_table, rows

    cdef inline Sample* at(self, long long number) noexcept nogil:
        return <Sample*>(<char*>self.storage.data + (number % self.capacity) * self.stride)

    cdef Sample* add(self, Features features) noexcept nogil
