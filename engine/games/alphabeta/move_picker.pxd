cimport cython

from engine.budget cimport Budget
from engine.games.evaluation cimport Evaluation
from engine.games.game cimport Game
from engine.games.hints cimport SearchHints
from engine.memory cimport Block


cdef enum:
    MAX_PLY = 1024
    AS_GIVEN = -1  # A purpose beside those of `ranked_moves`: every move, in the order of the rules.


# The moves of one position, and the one being tried.
cdef struct Frame:
    int first, count, tried
    int move, rank, place
    int mover, ply
    bint lacks_history  # The ranks of its quiet moves are still the game's alone.
    bint ranks_by_evaluation  # Quiet moves are also to be ranked by the static evaluation after them.
    double baseline  # The mover's evaluation, in margins, that earns a move no rank.
    unsigned long long shared_key  # The position's key if other threads may be searching it too, else 0.
    unsigned long long claim


@cython.final
cdef class MovePicker:
    cdef Game game
    cdef SearchHints hints
    cdef Evaluation evaluation
    cdef Block move_block, order_block, rank_block
    cdef int* moves
    cdef long long* order
    cdef int* ranks
    cdef int top, capacity
    cdef bint learns
    cdef unsigned long long* claims

    cdef int[MAX_PLY + 2] line
    cdef int[MAX_PLY + 2] killers
    cdef short[4096] history
    cdef short[32768] continuations

    cdef bint open(self, Frame* frame, int purpose, int mover, int ply, int hash_move) noexcept nogil
    cdef bint next(self, Frame* frame) noexcept nogil
    cdef void rank_quiet_moves(self, Frame* frame) noexcept nogil
    cdef void close(self, Frame* frame) noexcept nogil
    cdef void update_histories(self, Frame* frame, int depth) noexcept nogil
    cdef bint make_room(self) noexcept nogil
