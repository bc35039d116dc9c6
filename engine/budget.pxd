cimport cython


# Why a search stopped, in the order of STOP_REASONS.
cdef enum:
    RUNNING, COMPLETED, OUT_OF_TIME, OUT_OF_NODES, OUT_OF_DEPTH, OUT_OF_MEMORY, TARGET_REACHED, STOPPED


# What the threads of one search have in common.
cdef struct Account:
    int reason
    long long nodes_granted
    long long bytes_held
    double started_at
    const unsigned char* stop_flag


@cython.final
cdef class Budget:
    cdef char[64] padding  # Keeps two threads' counters off one cache line.
    cdef long long credit
    cdef public long long nodes
    cdef public int depth
    cdef readonly double max_ms
    cdef readonly long long max_nodes, max_bytes
    cdef readonly int max_depth, threads
    cdef readonly object limits, error

    cdef Account own_account
    cdef Account* account
    cdef Budget parent
    cdef const unsigned char[::1] stop_flag
    cdef long long stride
    cdef double renewed_at, report_at
    cdef object publish, snapshot

    # Defined here so that other modules inline it.
    cdef inline bint spend(self) noexcept nogil:
        if self.credit <= 0 and not self.renew():
            return False
        self.credit -= 1
        self.nodes += 1
        return True

    cdef bint renew(self) noexcept nogil
    cdef bint check(self, double now) noexcept nogil
    cdef void report(self) noexcept nogil
    cpdef bint spend_many(self, long long count) noexcept nogil
    cpdef bint alive(self) noexcept nogil
    cpdef bint ended(self) noexcept nogil
    cpdef void end(self, int reason) noexcept nogil
    cpdef double elapsed_ms(self) noexcept nogil
    cpdef double fraction_used(self) noexcept nogil
    cpdef bint reserve(self, long long size) noexcept nogil
    cpdef void release(self, long long size) noexcept nogil
    cpdef long long bytes_left(self) noexcept nogil
