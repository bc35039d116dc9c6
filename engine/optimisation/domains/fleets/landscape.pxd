cimport cython

from engine.optimisation.domains.fleets.insertion cimport Inserter
from engine.optimisation.domains.fleets.plan cimport FleetPlan
from engine.optimisation.domains.fleets.tables cimport FleetTables
from engine.optimisation.landscape cimport Landscape


@cython.final
cdef class FleetLandscape(Landscape):
    cdef FleetTables tables
    cdef FleetPlan plan
    cdef Inserter inserter

    cdef void insert_unserved(self) noexcept nogil
