cimport cython

from engine.constraints.propagation.intervals cimport Interval
from engine.constraints.model.model cimport ConstraintModel, Node
from engine.constraints.model.profile cimport ProfileStep
from engine.constraints.propagation.store cimport DomainStore


@cython.final
cdef class BoundsPropagator:
    cdef ConstraintModel model
    cdef DomainStore store
    cdef Interval* known

    cdef Interval enclose(self, int index) noexcept nogil
    cdef Interval enclose_sum(self, Node* node) noexcept nogil
    cdef Interval enclose_selection(self, Node* node) noexcept nogil
    cdef Interval enclose_comparison(self, Node* node) noexcept nogil
    cdef bint may_equal(self, int index, Interval other) noexcept nogil
    cdef bint narrow(self, int index, double low, double high) noexcept nogil
    cdef bint narrow_sum(self, Node* node, Interval target) noexcept nogil
    cdef bint narrow_extreme(self, Node* node, Interval target) noexcept nogil
    cdef bint narrow_selection(self, Node* node, Interval target) noexcept nogil
    cdef bint narrow_comparison(self, Node* node, bint truth) noexcept nogil
    cdef bint narrow_function(self, Node* node, Interval target) noexcept nogil
    cdef bint narrow_factor(self, int index, Interval product, Interval other) noexcept nogil
    cdef bint keep_distinct(self, Node* node) noexcept nogil
    cdef bint keep_within_capacity(self, Node* node) noexcept nogil
    cdef bint keep_one_circuit(self, Node* node) noexcept nogil
    cdef bint exclude(self, int index, double value) noexcept nogil
