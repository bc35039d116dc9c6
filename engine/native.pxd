cdef extern from "native.h" nogil:
    int popcount(unsigned long long bits)
    int lowest_bit(unsigned long long bits)
    int highest_bit(unsigned long long bits)
    unsigned long long bit(int index)
    unsigned long long reverse_bytes(unsigned long long bits)
    unsigned long long fold_multiply(unsigned long long a, unsigned long long b)
    unsigned long long scramble(unsigned long long x)
    void prefetch(const void* address)

    # Macros, so they take a pointer to any integer type.
    long long atomic_add(void* target, long long amount)
    long long atomic_read(const void* source)
    void atomic_write(void* target, long long value)
    bint atomic_replace(void* target, long long expected, long long value)

    double clock_ms()

    void* map_pages(size_t size)
    void* remap_pages(void* pages, size_t size, size_t new_size)
    void unmap_pages(void* pages, size_t size)

from libc.math cimport INFINITY, ceil, cos, exp, fabs, floor, isfinite, log, nextafter, pow, sin, sqrt, tanh
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memmove, memset
