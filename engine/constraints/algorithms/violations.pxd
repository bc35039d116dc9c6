cimport cython

from engine.constraints.model.evaluator cimport ConstraintEvaluator
from engine.constraints.model.model cimport ConstraintModel
from engine.constraints.propagation.propagator cimport Propagator
from engine.constraints.propagation.store cimport DomainStore


# The members of a group that have one value: how many, and the exclusive or of their numbers.
cdef struct Occupants:
    int count, members_xor


@cython.final
cdef class ConflictCounts:
    cdef ConstraintModel model
    cdef DomainStore store
    cdef ConstraintEvaluator evaluator
    cdef Propagator propagator
    cdef int count
    cdef int* variables
    cdef int* positions
    cdef int* conflict_counts
    cdef unsigned char* has_value
    cdef int** conflicts_at
    cdef Occupants** occupants_at
    cdef double* violations
    cdef double* weights
    cdef double difference_weight

    # Defined here so that other modules inline it.
    cdef inline int conflicts(self, int variable, long long value) noexcept nogil:
        cdef int at, total = 0
        if self.conflicts_at[variable] != NULL:
            total = self.conflicts_at[variable][value - self.model.variables[variable].low]
        for at in range(self.model.memberships.starts[variable], self.model.memberships.starts[variable + 1]):
            total += self.occupants(at, value).count
        return total

    cdef inline Occupants* occupants(self, int membership, long long value) noexcept nogil:
        cdef int group = self.model.memberships.links[membership].other
        value += self.model.memberships.links[membership].offset
        return self.occupants_at[group] + (value - self.model.groups[group].low)

    cdef void place(self, int variable, long long value) noexcept nogil
    cdef void unassign(self, int variable) noexcept nogil
    cdef void change(self, int variable, long long value) noexcept nogil
    cdef void count_differences(self, int variable, int sign) noexcept nogil
    cdef void count_conflict(self, int variable, int amount) noexcept nogil
    cdef void evaluate_conditions(self) noexcept nogil
    cdef void forget_conditions(self) noexcept nogil
    cdef double violation(self, int condition) noexcept nogil
    cdef void record(self, int condition, double violation) noexcept nogil
    cdef bint has_conditions(self, int variable) noexcept nogil
    cdef long long first_cheap_value(self, int variable, long long value, long long last, double penalty) noexcept nogil
    cdef int present_conflicts(self, int variable) noexcept nogil
    cdef double present_penalty(self, int variable) noexcept nogil
    cdef double condition_penalty(self, int variable, long long value) noexcept nogil
    cdef void add_weight(self, int variable) noexcept nogil
