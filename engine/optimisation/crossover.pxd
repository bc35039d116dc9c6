from engine.rng cimport Random


cdef void cross_permutations(int* child, const int* other, int size, int* place_of, Random rng) noexcept nogil
cdef double blend(double a, double b, double lowest, double highest, Random rng) noexcept nogil
