cimport cython

from engine.native cimport fold_multiply


@cython.final
cdef class Random:
    cdef unsigned long long state
    cdef char[64] padding  # Keeps two threads' generators off one cache line.

    # Defined here so that other modules inline them.
    cdef inline unsigned long long bits(self) noexcept nogil:
        self.state += 0xA0761D6478BD642FULL
        return fold_multiply(self.state, self.state ^ 0xE7037ED1A0B428DBULL)

    cdef inline int below(self, int limit) noexcept nogil:
        return <int>(((self.bits() >> 32) * <unsigned long long>limit) >> 32)

    cdef inline double uniform(self) noexcept nogil:
        return <long long>(self.bits() >> 11) * (1.0 / 9007199254740992.0)

    cdef double normal(self) noexcept nogil
    cdef void shuffle(self, int* items, int count) noexcept nogil
