cimport cython

from engine.memory cimport Block
from engine.optimisation.domains.fleets.tables cimport FleetTables


cdef enum:
    UNSERVED = -1  # As a visit's route.
    UNUSED = -1  # As a route's kind.


# A visit, or an end of a route. `distance` and `duration` are those of the leg to the next.
cdef struct RouteNode:
    int next, previous, route, place
    double distance, duration
    double leaves  # At the earliest.
    double latest  # The latest arrival that keeps the rest of the route on time.


cdef struct RouteSummary:
    double cost
    double busy  # The time spent driving and serving.
    int kind, size
    bint feasible


@cython.final
cdef class FleetPlan:
    cdef FleetTables tables
    cdef Block block
    cdef RouteNode* nodes
    cdef RouteSummary* routes
    cdef long long* route_room
    cdef long long* node_room
    cdef int* in_use
    cdef int* sequence
    cdef int route_limit, missing
    cdef double cost

    cdef void clear(self) noexcept nogil
    cdef int open_route(self, int kind) noexcept nogil
    cdef void set_kind(self, int route, int kind) noexcept nogil
    cdef void join(self, int node, int following) noexcept nogil
    cdef void link(self, int visit, int after) noexcept nogil
    cdef void unlink(self, int visit) noexcept nogil
    cdef void unlink_request(self, int request) noexcept nogil
    cdef void count_absence(self, int visit, int change) noexcept nogil
    cdef int list_visits(self, int route, int* visits) noexcept nogil
    cdef bint refresh(self, int route) noexcept nogil
    cdef bint refresh_loads(self, int route) noexcept nogil
    cdef bint refresh_times(self, int route) noexcept nogil
    cdef void recompute(self) noexcept nogil
    cdef void copy_route(self, FleetPlan source, int route) noexcept nogil
    cdef void write(self, int* saved) noexcept nogil
    cdef void read(self, const int* saved) noexcept nogil

    # The node at which a route starts. The next number is that of its end.
    cdef inline int head(self, int route) noexcept nogil:
        return self.tables.visit_count + 2 * route
