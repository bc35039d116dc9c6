from engine.budget cimport Budget
from engine.games.alphabeta.move_picker cimport Frame, MovePicker
from engine.games.alphabeta.transpositions cimport Entry, TranspositionTable
from engine.games.evaluation cimport Evaluation
from engine.games.game cimport Game
from engine.games.hints cimport SearchHints
from engine.memory cimport Block


cdef double terminal_score(Evaluation evaluation, int player, int ply) noexcept nogil
cdef double static_score(Evaluation evaluation, int player) noexcept nogil


cdef class SearchThread:
    cdef readonly Game game
    cdef readonly Evaluation evaluation
    cdef readonly SearchHints hints
    cdef readonly Budget budget
    cdef readonly TranspositionTable table
    cdef readonly double decisive, margin
    cdef public long long static_evaluations
    cdef readonly bint halted
    cdef MovePicker picker
    cdef Block shared
    cdef int* abort_flag
    cdef long long last_node
    cdef int deepest

    # Defined here so that other modules inline it.
    cdef inline bint visit(self) noexcept nogil:
        if self.budget.nodes >= self.last_node or self.abort_flag[0] or not self.budget.spend():
            self.halted = True
        return not self.halted

    cdef void score_bounds(self, double target, int ply, double* lower, double* upper) noexcept nogil
    cdef void probe(self, unsigned long long key, int ply, Entry* entry) noexcept nogil
    cdef void store(self, unsigned long long key, int ply, Entry* entry) noexcept nogil
    cdef bint list_moves(self, Frame* frame, int purpose, int mover, int ply, int hash_move) noexcept nogil
