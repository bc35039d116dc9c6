cimport cython


cdef struct Variable:
    long long low, high
    long long base  # The value of the first bit in its set of values.
    int words  # The length of that set, or 0 if only its bounds are kept.
    int first_listed, listed  # Its values in `ConstraintModel.listed`, unless they are a whole range.


cdef struct Node:
    int op
    bint real, safe
    int count
    int* operands
    long long* factors
    long long number
    double low, high


cdef struct Condition:
    int node, origin
    long long weight
    bint bounds_suffice


cdef struct AllDifferent:
    long long low, span  # The values that its members, plus their offsets, can take.
    int origin


cdef struct Link:
    int other, origin
    long long offset


# The links of row r are links[starts[r]] up to links[starts[r + 1]].
cdef struct Lists:
    int* starts
    Link* links


@cython.final
cdef class ConstraintModel:
    cdef readonly int variable_count, node_count, operand_count, condition_count, group_count, origin_count
    cdef readonly int objective
    cdef readonly bint interchangeable
    cdef public long long nbytes
    cdef readonly object builder, numbers, derived
    cdef list owned

    cdef Variable* variables
    cdef long long* listed
    cdef Node* nodes
    cdef Condition* conditions
    cdef AllDifferent* groups
    cdef Lists disequalities, members, memberships, scopes, watchers

    cdef void* allocate(self, size_t size) except NULL
    cdef Lists arrange(self, int rows, owners, others, origins, offsets) except *
    cdef int rank(self, int variable, long long value) noexcept nogil
