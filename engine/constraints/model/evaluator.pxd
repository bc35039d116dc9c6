cimport cython

from engine.budget cimport Budget
from engine.constraints.model.model cimport ConstraintModel
from engine.constraints.model.profile cimport ProfileStep


@cython.final
cdef class ConstraintEvaluator:
    cdef ConstraintModel model
    cdef Budget budget
    cdef list owned
    cdef long long* values
    cdef long long* results
    cdef long long* seen
    cdef ProfileStep* profiles
    cdef long long visit
    cdef unsigned char* disabled
    cdef bint faulted
    cdef public double cost_limit

    cdef void* allocate(self, size_t size) except NULL
    cdef long long integer(self, int index) noexcept nogil
    cdef double real(self, int index) noexcept nogil
    cdef double number(self, int index) noexcept nogil
    cdef int selected(self, int index) noexcept nogil
    cdef int repeats(self, int index) noexcept nogil
    cdef double overload(self, int index) noexcept nogil
    cdef int off_circuit(self, int index) noexcept nogil
    cdef double distance(self, int index) noexcept nogil
    cdef bint holds(self, int condition) noexcept nogil
    cdef double violation(self, int condition) noexcept nogil
    cdef bint is_solution(self) noexcept nogil
