cimport cython


cdef extern from "games/domains/move_network.h" nogil:
    enum:
        MOVE_UNITS

    void activate_units(short* units, const short* rows, const short* features, int count)
    int read_out(const short* units, const short* rows, const short* features, int count)


cdef class MoveNetwork:
    cdef const short[:, ::1] inputs, readouts
    cdef short units[MOVE_UNITS]

    cdef void set_context(self, short* features, int count) noexcept nogil
    cdef float logit(self, short* features, int count) noexcept nogil


@cython.final
cdef class FeatureRecorder(MoveNetwork):
    cdef readonly list contexts, moves
