cimport cython

from engine.memory cimport Block
from engine.optimisation.domains.described.evaluator cimport ObjectiveEvaluator, Assessment
from engine.optimisation.domains.described.moves cimport VariableMoves
from engine.optimisation.landscape cimport Landscape, Move
from engine.optimisation.linear.projection cimport EqualityProjection


@cython.final
cdef class DescribedLandscape(Landscape):
    cdef ObjectiveEvaluator evaluator
    cdef VariableMoves moves
    cdef double* cells
    cdef int tried  # Counts neighbours, and is written in each move: the last one need not be evaluated again.
    cdef Assessment tried_assessment
    cdef Block last_defined  # The latest solution with a value that a large change led to.
    cdef bint has_defined
    cdef EqualityProjection projection  # None without linear equalities.
    cdef int exact_condition  # Or -1. See `LinearEqualities`.
    cdef Block before_move

    cdef calibrate(self, Block scratch)
    cdef Assessment assess(self) noexcept nogil
    cdef void meet_exactly(self) noexcept nogil
    cdef void accept(self, Assessment assessment) noexcept nogil
    cdef void accept_defined(self, int redraws) noexcept nogil
