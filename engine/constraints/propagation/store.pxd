cimport cython

from engine.budget cimport Budget
from engine.constraints.model.evaluator cimport ConstraintEvaluator
from engine.constraints.model.model cimport ConstraintModel
from engine.memory cimport Block


cdef struct Domain:
    long long low, high, size
    long long saved_at  # The level at which those three were last put on the trail.
    long long base
    unsigned long long* bits  # NULL if only the bounds are kept.


cdef struct Change:
    long long* place
    long long old


# Numbers below `capacity`, first in, first out, each at most once.
cdef struct Queue:
    int* items
    unsigned char* holds
    int capacity, head, count


cdef inline void enqueue(Queue* queue, int item) noexcept nogil:
    cdef int tail = queue.head + queue.count
    if not queue.holds[item]:
        queue.holds[item] = True
        queue.items[tail if tail < queue.capacity else tail - queue.capacity] = item
        queue.count += 1


cdef inline int dequeue(Queue* queue) noexcept nogil:
    cdef int item = queue.items[queue.head]
    queue.holds[item] = False
    queue.head = queue.head + 1 if queue.head + 1 < queue.capacity else 0
    queue.count -= 1
    return item


cdef Queue new_queue(ConstraintEvaluator owner, int capacity) except *


@cython.final
cdef class DomainStore:
    cdef ConstraintModel model
    cdef Budget budget
    cdef ConstraintEvaluator evaluator
    cdef Domain* domains
    cdef Queue changed, stale_bands
    cdef int band_shift  # Two to this power of variables in a row are ranked together.
    cdef Block trail
    cdef long long trail_length, level
    cdef readonly long long effort
    cdef public long long most_effort
    cdef long long next_check
    cdef readonly bint halted

    # Defined here so that other modules inline them.
    cdef inline bint contains(self, int variable, long long value) noexcept nogil:
        cdef Domain* domain = &self.domains[variable]
        if value < domain.low or value > domain.high:
            return False
        return domain.bits == NULL or (domain.bits[(value - domain.base) >> 6] >> ((value - domain.base) & 63)) & 1

    cdef inline void mark_stale(self, unsigned int variable) noexcept nogil:
        enqueue(&self.stale_bands, variable >> self.band_shift)

    cdef inline bint work(self, long long amount) noexcept nogil:
        self.effort += amount
        return self.effort < self.next_check or self.check_budget()

    cdef bint check_budget(self) noexcept nogil
    cdef void fill(self, int variable, unsigned long long* bits) noexcept nogil
    cdef long long first_from(self, int variable, long long value) noexcept nogil
    cdef long long last_up_to(self, int variable, long long value) noexcept nogil
    cdef bint remove(self, int variable, long long value) noexcept nogil
    cdef bint narrow(self, int variable, long long low, long long high) noexcept nogil
    cdef long long clear(self, Domain* domain, long long low, long long high) noexcept nogil
    cdef void touch(self, int variable) noexcept nogil
    cdef void save(self, long long* place) noexcept nogil
    cdef long long mark(self) noexcept nogil
    cdef void undo(self, long long mark) noexcept nogil
