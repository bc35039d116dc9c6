cimport cython

from engine.constraints.propagation.bounds cimport BoundsPropagator
from engine.constraints.model.evaluator cimport ConstraintEvaluator
from engine.constraints.model.model cimport ConstraintModel
from engine.constraints.propagation.store cimport Queue, DomainStore


@cython.final
cdef class Propagator:
    cdef ConstraintModel model
    cdef DomainStore store
    cdef ConstraintEvaluator evaluator
    cdef BoundsPropagator bounds
    cdef Queue condition_queue, group_queue
    cdef long long* entailed
    cdef long long cost_limit_version
    cdef double* weighted_degree
    cdef unsigned char* assigned

    cdef void lower_cost_limit(self, double cost_limit) noexcept nogil
    cdef bint is_open(self, int condition) noexcept nogil
    cdef inline void bump_weight(self, int variable) noexcept nogil
    cdef bint check(self, int variable, bint look_ahead) noexcept nogil
    cdef bint check_condition(self, int condition, bint look_ahead) noexcept nogil
    cdef bint propagate(self) noexcept nogil
    cdef bint schedule(self, int variable) noexcept nogil
    cdef bint propagate_differences(self, int variable, bint assigned_only) noexcept nogil
    cdef inline bint remove_value(self, int cause, int variable, long long value, bint assigned_only) noexcept nogil
    cdef bint count_values(self, int group) noexcept nogil
    cdef inline unsigned long long values_in_group(self, int group, int member) noexcept nogil
    cdef bint revise(self, int condition) noexcept nogil
    cdef bint revise_bounds(self, int condition) noexcept nogil
    cdef bint keep_supported(self, int condition, int variable, int partner) noexcept nogil
    cdef void mark_entailed(self, int condition) noexcept nogil
    cdef bint has_support(self, int condition, int variable, long long value, int partner) noexcept nogil
