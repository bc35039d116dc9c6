cimport cython

from engine.budget cimport Budget
from engine.memory cimport Block
from engine.rules.machine cimport Entry, Machine


cdef struct Condition:
    Entry holds, violation, penalty, taped_penalty
    double scale, weight, first_weight


# `broken` is the first condition that does not hold, or -1.
cdef struct Assessment:
    double cost
    bint feasible
    int broken


# What tape.py writes. Every field has 8 bytes.
cdef struct TapeNode:
    long long left
    double by_left
    long long right
    double by_right
    double adjoint


cdef struct Tape:
    long long count, capacity
    TapeNode* nodes


cdef struct Output:
    double value
    long long node  # Or the exact value of an integer objective.


@cython.final
cdef class ObjectiveEvaluator:
    cdef object problem
    cdef Budget budget
    cdef Machine machine, smooth_machine
    cdef Block block, tape_block
    cdef double* cells
    cdef int size, count
    cdef Condition* conditions
    cdef Entry objective, taped_objective
    cdef double sign, fallback_cost, margin, steepness, penalty
    cdef bint smooth
    cdef Tape tape
    cdef object record
    cdef bytes undefined_sites
    cdef const char* undefined
    cdef bint met_value, met_undefined, whole, has_large, discrete
    cdef long long exact, best_large

    cdef double run(self, Entry entry) noexcept nogil
    cdef double violation(self, int index) noexcept nogil
    cdef Assessment evaluate(self) noexcept nogil
    cdef double smooth_penalty(self) noexcept nogil
    cdef double smooth_weight(self, int index) noexcept nogil
    cdef Assessment handle_halt(self) noexcept nogil
    cdef void keep_if_best(self) noexcept nogil
    cdef void reweigh(self) noexcept nogil
    cdef void gradient(self, double* out) noexcept nogil
    cdef void add_gradient(self, Entry entry, double weight, double* out) noexcept nogil
