cdef long long add(long long a, long long b, bint* faulted) noexcept nogil
cdef long long multiply(long long a, long long b, bint* faulted) noexcept nogil
cdef long long on_integers(int op, long long a, long long b, bint* faulted) noexcept nogil
cdef double on_reals(int op, double a, double b) noexcept nogil
