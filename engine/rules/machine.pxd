cimport cython

from engine.budget cimport Budget


cdef enum:
    HALTED = -1  # What an entry point returns after a fault, or when the budget ends inside it.
    CALL_FUEL = 64  # The fuel for a call, and for the little work that it may do without burning any.


# What compiled code knows of its caller. Each field has 8 bytes, in the order of `Context` in llvm/builder.py.
cdef struct Context:
    long long fuel
    long long iterations
    long long site
    long long fault_value
    bint (*refuel)(Context*) noexcept nogil
    void* workspace
    void* machine


ctypedef int (*Entry)(Context* context, void* cells, void* out, long long argument) noexcept nogil


@cython.final
cdef class Machine:
    cdef char[64] padding  # Keeps two threads' fuel off one cache line.
    cdef Context context
    cdef int refills
    cdef long long allowance
    cdef Budget budget
    cdef readonly object code

    # Defined here so that other modules inline it.
    cdef inline int run(self, Entry entry, void* cells, void* out, long long argument) noexcept nogil:
        self.refills = 0
        return self.run_on(entry, cells, out, argument)

    cdef inline int run_on(self, Entry entry, void* cells, void* out, long long argument) noexcept nogil:
        self.context.fuel -= CALL_FUEL
        if self.context.fuel < 0 and not self.refuel_between_calls():
            return HALTED
        return entry(&self.context, cells, out, argument)

    cdef Entry entry(self, str name) except NULL
    cdef bint refuel(self) noexcept nogil
    cdef bint refuel_between_calls(self) noexcept nogil
    cdef bint faulted(self) noexcept nogil
