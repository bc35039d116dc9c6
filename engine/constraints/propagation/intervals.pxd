from engine.constraints.model.model cimport Node


cdef struct Interval:
    double low, high


cdef Interval apply(Node* node, Interval a, Interval b) noexcept nogil
cdef Interval corners(int op, Interval a, Interval b) noexcept nogil
cdef double error_of(double size) noexcept nogil
cdef Interval loosened(Interval a, double size) noexcept nogil


# Defined here so that other modules inline them.

cdef inline Interval between(double low, double high) noexcept nogil:
    return Interval(low=low, high=high)


cdef inline bint is_point(Interval a) noexcept nogil:
    return a.low == a.high


cdef inline double magnitude(Interval a) noexcept nogil:
    return max(-a.low, a.high)


cdef inline Interval scaled(Interval a, double factor) noexcept nogil:
    return between(a.low * factor, a.high * factor) if factor >= 0 else between(a.high * factor, a.low * factor)


cdef inline Interval hull(Interval a, Interval b) noexcept nogil:
    return between(min(a.low, b.low), max(a.high, b.high))
