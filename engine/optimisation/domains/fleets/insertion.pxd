cimport cython

from engine.memory cimport Block
from engine.optimisation.domains.fleets.plan cimport FleetPlan
from engine.optimisation.domains.fleets.tables cimport FleetTables
from engine.optimisation.domains.fleets.travel cimport Travel
from engine.rng cimport Random


# What keeps a vehicle from serving a request by itself, in the order tested.
cdef enum:
    NO_VEHICLE, LACKS_SKILLS, LACKS_CAPACITY, NO_WAY, MISSES_WINDOWS, ENDS_LATE, LASTS_TOO_LONG, NOTHING


# The nodes that a request's visits are to follow; or with a `kind`, a new route.
cdef struct Insertion:
    double cost
    int after, delivery_after, kind


@cython.final
cdef class Inserter:
    cdef FleetPlan plan
    cdef FleetTables tables
    cdef Travel travel
    cdef Random rng
    cdef double blink_rate
    cdef Insertion best
    cdef Block block
    cdef long long* scanned_in
    cdef long long scan

    cdef bint find(self, int request, double limit, const int* changed, int changed_count) noexcept nogil
    cdef int insert(self, int request) noexcept nogil
    cdef void try_route(self, int request, int route) noexcept nogil
    cdef void try_stop(self, int stop, int route) noexcept nogil
    cdef void try_stop_after(self, int stop, int node) noexcept nogil
    cdef void try_shipment(self, int pickup, int route) noexcept nogil
    cdef void try_deliveries(self, int pickup, int after, double outward) noexcept nogil
    cdef void offer(self, int request, double cost, int after, int delivery_after) noexcept nogil
    cdef bint keeps_max_duration(self, int request, int after, int delivery_after) noexcept nogil
    cdef void try_new_routes(self, int request) noexcept nogil
    cdef bint try_new_route(self, int request, int kind) noexcept nogil
    cdef double lone_distance(self, int request, int kind) noexcept nogil
    cdef int obstacle(self, int request, int kind) noexcept nogil
