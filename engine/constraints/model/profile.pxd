# From `time` until the next step, so much of a resource is in use.
cdef struct ProfileStep:
    double time, load


cdef int add_task(ProfileStep* steps, int count, double start, double end, double use) noexcept nogil
cdef double accumulate(ProfileStep* steps, int count) noexcept nogil
