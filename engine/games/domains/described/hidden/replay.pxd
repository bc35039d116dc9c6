cimport cython

from engine.budget cimport Budget
from engine.games.domains.described.game cimport DescribedGame
from engine.games.domains.described.hidden.observer cimport Observer, SeenPly
from engine.memory cimport Block
from engine.rng cimport Random
from engine.rules.machine cimport Entry


cdef enum:
    UNDECIDED = -1  # In a history, a hidden move that is yet to be drawn.
    SUSPECTS = 3
    CONFLICTS_PER_PLY = 5  # At most: up to three failed tests of its move, the view, and whose turn it is.


@cython.final
cdef class Replay:
    cdef DescribedGame game
    cdef Observer observer
    cdef Budget budget
    cdef readonly object observations
    cdef SeenPly* plies
    cdef long long* views
    cdef int length, viewer
    cdef Entry failed_tests
    cdef Block block
    cdef int[::1] columns  # Each cell's last index.
    cdef unsigned char* is_used  # For each move, during `draw`.

    # From the last `count_conflicts`.
    cdef int* conflicts  # The ply of each.
    cdef int* suspects  # For each ply whose view differed: `SUSPECTS` numbers that a wrong choice may have put there.
    cdef double log_weight

    cdef int count_conflicts(self, int* history, int most, bint thorough, Random rng) noexcept nogil
    cdef int draw(self, SeenPly* ply, int* history, Random rng) noexcept nogil
    cdef int list_candidates(self, SeenPly* ply, int* out) noexcept nogil
    cdef double likelihood(self, SeenPly* ply, int move) noexcept nogil
    cdef bint same_turn(self, int index) noexcept nogil
    cdef bint same_view(self, int index) noexcept nogil
    cdef void correct_view(self, int index) noexcept nogil
