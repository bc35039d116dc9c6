from engine.budget cimport Budget
from engine.games.alphabeta.move_picker cimport Frame, MoveStack
from engine.games.alphabeta.transpositions cimport Entry, Table
from engine.games.evaluation cimport Evaluation
from engine.games.game cimport Game
from engine.games.hints cimport SearchHints
from engine.memory cimport Block


cdef double final_result(Evaluation evaluation, int player, int ply) noexcept nogil
cdef double guessed_result(Evaluation evaluation, int player) noexcept nogil


cdef class Walker:
    cdef readonly Game game
    cdef readonly Evaluation evaluation
    cdef readonly SearchHints hints
    cdef readonly Budget budget
    cdef readonly Table table
    cdef readonly double decisive, margin
    cdef public long long guesses
    cdef readonly bint halted
    cdef MoveStack stack
    cdef Block meeting
    cdef int* called_off
    cdef long long last_node
    cdef int deepest

    # Defined here so that other modules inline it.
    cdef inline bint visit(self) noexcept nogil:
        if self.budget.nodes >= self.last_node or self.called_off[0] or not self.budget.spend():
            self.halted = True
        return not self.halted

    cdef void limits(self, double target, int ply, double* lower, double* upper) noexcept nogil
    cdef void recall(self, unsigned long long key, int ply, Entry* entry) noexcept nogil
    cdef void remember(self, unsigned long long key, int ply, Entry* entry) noexcept nogil
    cdef bint list_moves(self, Frame* frame, int purpose, int mover, int ply, int favourite) noexcept nogil
