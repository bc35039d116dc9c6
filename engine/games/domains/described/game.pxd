cimport cython

from engine.games.game cimport MAX_PLAYERS, Game
from engine.rng cimport Random
from engine.rules.machine cimport Entry, Machine


cdef enum:
    EVERY_MOVE = 1 << 30


# The head of a frame, which the state's cells follow. Compiled rules find the first three by the offsets in rules.py.
cdef struct GameFrame:
    int player, next_player, plies
    int mover  # `player`, CHANCE or OVER.
    int first_move
    double total_weight


@cython.final
cdef class DescribedGame(Game):
    cdef readonly object rules
    cdef readonly str content_hash
    cdef Machine machine
    cdef Entry list_moves, list_chances, weigh, apply, test_end, stalemate, playout, evaluate
    cdef int player_moves, pass_move, max_plies
    cdef bint may_pass

    cdef list blocks
    cdef int frame_size
    cdef GameFrame* root
    cdef GameFrame* frame
    cdef int* history  # The moves since `position`, to reproduce a fault.
    cdef int* root_moves  # Kept, so that a legal move can be given however slow the rules and short the budget.
    cdef int root_count
    cdef int* found  # What `resolve` and `outcomes` listed last.
    cdef double* weights
    cdef double final_payoffs[MAX_PLAYERS]
    cdef object fault

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
    cpdef double probability(self, int move) noexcept nogil
    cdef GameFrame* frame_at(self, GameFrame* frame, int count) noexcept nogil
    cdef void push_frame(self) noexcept nogil
    cdef bint step(self, int move) noexcept nogil
    cdef int resolve(self, int wanted) noexcept nogil
    cdef void resolve_root(self) noexcept nogil
    cdef void score_as_draw(self) noexcept nogil
    cdef int another_can_move(self) noexcept nogil
    cdef int outcomes(self, int* out) noexcept nogil
    cdef int draw_outcome(self, Random rng, int count) noexcept nogil
    cdef int run(self, Entry entry, void* out, long long argument) noexcept nogil
    cdef void halt(self) noexcept nogil
    cdef void* allocate(self, size_t size) except NULL
