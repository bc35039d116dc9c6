from engine.rng cimport Random


cdef unsigned long long CORNERS

cdef unsigned long long legal_squares(unsigned long long own, unsigned long long other) noexcept nogil
cdef unsigned long long flips_of(unsigned long long own, unsigned long long other, int square) noexcept nogil
cdef unsigned long long neighbours(unsigned long long squares) noexcept nogil
cdef unsigned long long stable_discs(unsigned long long discs, unsigned long long filled) noexcept nogil
cdef int final_lead(unsigned long long own, unsigned long long other) noexcept nogil
cdef int nth_square(unsigned long long squares, int number) noexcept nogil
cdef int play_out(unsigned long long own, unsigned long long other, Random rng, bint heavy) noexcept nogil
