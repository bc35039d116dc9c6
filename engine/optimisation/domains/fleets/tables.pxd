cimport cython

from engine.native cimport INFINITY
from engine.optimisation.domains.fleets.travel cimport Travel


cdef enum:
    STOP, PICKUP, DELIVERY


# `opens` and `closes` span all its windows.
cdef struct VisitRules:
    double service, opens, closes, prize
    int place, role, first_window, last_window


cdef struct VehicleRules:
    double opens, closes, max_duration, fixed_cost
    int start, end, count


@cython.final
cdef class FleetTables:
    cdef readonly Travel travel
    cdef readonly int visit_count, kind_count, dimensions, route_slots, neighbour_count, request_count
    cdef readonly bint timed, has_windows, has_shipments, has_prizes
    cdef readonly double missing_cost
    cdef readonly list units
    cdef object memory
    cdef VisitRules* visits
    cdef VehicleRules* kinds
    cdef double[:, ::1] windows
    cdef readonly long long[:, ::1] demands, capacities
    cdef readonly unsigned char[:, ::1] has_skills
    cdef int[:, ::1] neighbours
    cdef double[:, ::1] sort_keys
    cdef int[::1] first_order

    cdef double departure(self, int kind, const int* visits, int count) noexcept nogil

    # When service can begin after this arrival: infinity if every window has closed.
    cdef inline double earliest_start(self, int visit, double arrival) noexcept nogil:
        cdef int window = self.visits[visit].first_window
        if arrival > self.visits[visit].closes:
            return INFINITY
        if window == self.visits[visit].last_window:
            return max(arrival, self.visits[visit].opens)
        while arrival > self.windows[window, 1]:
            window += 1
        return max(arrival, self.windows[window, 0])

    # The latest arrival after which service can begin by `limit`.
    cdef inline double latest_arrival(self, int visit, double limit) noexcept nogil:
        cdef int window = self.visits[visit].last_window
        if window == self.visits[visit].first_window:
            return min(limit, self.visits[visit].closes)
        while window > self.visits[visit].first_window and self.windows[window, 0] > limit:
            window -= 1
        return min(limit, self.windows[window, 1])

    cdef inline bint fits(self, int visit, const long long* room) noexcept nogil:
        cdef int dimension
        if self.demands[visit, 0] > room[0]:
            return False
        for dimension in range(1, self.dimensions):
            if self.demands[visit, dimension] > room[dimension]:
                return False
        return True

    # A request is a stop or a whole shipment. It goes by the number of its first visit.
    cdef inline int request_of(self, int visit) noexcept nogil:
        return visit - (self.visits[visit].role == DELIVERY)
