cimport cython

from engine.constraints.bounds cimport Bounds
from engine.constraints.evaluator cimport Evaluator
from engine.constraints.model cimport Model
from engine.constraints.store cimport Queue, Store


@cython.final
cdef class Propagator:
    cdef Model model
    cdef Store store
    cdef Evaluator evaluator
    cdef Bounds bounds
    cdef Queue due_conditions, due_groups
    cdef long long* settled
    cdef long long ceiling_number
    cdef double* blame
    cdef unsigned char* assigned

    cdef void lower_ceiling(self, double ceiling) noexcept nogil
    cdef bint is_open(self, int condition) noexcept nogil
    cdef inline void accuse(self, int variable) noexcept nogil
    cdef bint check(self, int variable, bint look_ahead) noexcept nogil
    cdef bint check_condition(self, int condition, bint look_ahead) noexcept nogil
    cdef bint propagate(self) noexcept nogil
    cdef bint notice(self, int variable) noexcept nogil
    cdef bint separate(self, int variable, bint assigned_only) noexcept nogil
    cdef inline bint deny(self, int cause, int variable, long long value, bint assigned_only) noexcept nogil
    cdef bint count_values(self, int group) noexcept nogil
    cdef inline unsigned long long values_in_group(self, int group, int member) noexcept nogil
    cdef bint revise(self, int condition) noexcept nogil
    cdef bint revise_bounds(self, int condition) noexcept nogil
    cdef bint keep_supported(self, int condition, int variable, int partner) noexcept nogil
    cdef void settle(self, int condition) noexcept nogil
    cdef bint has_support(self, int condition, int variable, long long value, int partner) noexcept nogil
