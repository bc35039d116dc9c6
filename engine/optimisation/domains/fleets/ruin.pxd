cimport cython

from engine.memory cimport Block
from engine.optimisation.domains.fleets.plan cimport FleetPlan
from engine.optimisation.domains.fleets.tables cimport FleetTables
from engine.rng cimport Random


@cython.final
cdef class Ruin:
    cdef FleetPlan plan
    cdef FleetTables tables
    cdef Random rng
    cdef Block block
    cdef int* requests
    cdef int* routes
    cdef int* sequence
    cdef unsigned char* request_listed
    cdef unsigned char* route_listed
    cdef int request_count, route_count

    cdef bint remove_strings(self) noexcept nogil
    cdef void remove_string(self, int visit, double longest) noexcept nogil
    cdef void change_vehicle(self, int route) noexcept nogil
    cdef void add_missing(self) noexcept nogil
    cdef void list_request(self, int request) noexcept nogil
    cdef void list_route(self, int route) noexcept nogil
    cdef void settle(self, FleetPlan source, FleetPlan target) noexcept nogil
