cimport cython

from engine.games.alphabeta.move_cache cimport MoveCache
from engine.games.game cimport MAX_PLAYERS, Game
from engine.rng cimport Random
from engine.rules.machine cimport Entry, Machine


cdef enum:
    EVERY_MOVE = 1 << 30
    POSITION_BUCKETS = 1024


cdef struct CellWrite:
    int cell, old


# The head of a frame, which the state's cells follow. Compiled rules find the first six by the offsets in rules.py.
cdef struct GameFrame:
    int player, next_player, plies, repetitions
    CellWrite* log  # Where the next write is logged.
    unsigned long long dense  # A bit for each action, kept by the sampler.
    int mover  # `player`, CHANCE or OVER.
    int some_move  # A legal one.
    double total_weight
    unsigned long long cells_hash, history_hash


# A position of the line so far. Those with the same low bits of `key` are chained, latest first.
cdef struct Occurrence:
    unsigned long long key
    int earlier  # One more than the index of the next in the chain, or 0.
    int count


@cython.final
cdef class DescribedGame(Game):
    cdef readonly object rules
    cdef public object knowledge  # What the mover has seen, where something is hidden.
    cdef Machine machine
    cdef Entry list_moves, list_chances, test_move, weigh, apply, apply_logged, test_end, stalemate
    cdef int player_moves, pass_move, max_plies, cell_count, hashed_from
    cdef bint may_pass, cycles_draw, has_history_rule
    cdef bint root_is_ahead  # By `evaluate`, for the mover when a search began.
    cdef public bint quiet  # A fault only halts, and is not reported.

    cdef list blocks
    cdef int frame_size
    cdef GameFrame* frame  # `live`, except during a playout.
    cdef GameFrame* live
    cdef GameFrame* first  # As it was at `start`.
    cdef GameFrame* heads  # The frame's head before each move that can be undone.
    cdef int depth
    cdef CellWrite* writes
    cdef Occurrence* occurrences
    cdef int noted  # How many `occurrences` there are.
    cdef int* buckets
    cdef int* history  # The moves since `position`.
    cdef int* root_moves  # Kept, so that a legal move can be given however slow the rules and short the budget.
    cdef int root_count
    cdef int* found  # What `resolve` and `outcomes` listed last.
    cdef bint listing_halted
    cdef MoveCache move_cache  # Or None.
    cdef int known_moves[MAX_PLAYERS]  # One of each player's that was legal lately, or -1.
    cdef double* weights
    cdef double final_payoffs[MAX_PLAYERS]
    cdef object fault

    cpdef int player(self) noexcept nogil
    cpdef void play(self, int move) noexcept nogil
    cpdef void undo(self) noexcept nogil
    cpdef double payoff(self, int player) noexcept nogil
    cpdef unsigned long long key(self) noexcept nogil
    cpdef double probability(self, int move) noexcept nogil
    cpdef bint is_legal(self, int move) noexcept nogil
    cpdef void rewind(self) noexcept nogil
    cdef int list_legal_moves(self, int* out) noexcept nogil
    cdef int* cells(self) noexcept nogil
    cdef bint step(self, int move) noexcept nogil
    cdef bint step_unlogged(self, int move) noexcept nogil
    cdef bint run_move(self, Entry entry, int move) noexcept nogil
    cdef bint try_move(self, int move) noexcept nogil
    cdef void take_back(self) noexcept nogil
    cdef void hash_writes(self, CellWrite* write) noexcept nogil
    cdef void rehash(self) noexcept nogil
    cdef unsigned long long position_key(self) noexcept nogil
    cdef void note_position(self) noexcept nogil
    cdef void forget_positions(self, int kept) noexcept nogil
    cdef bint has_ended(self) noexcept nogil
    cdef int resolve(self, int wanted) noexcept nogil
    cdef void resolve_by_known_move(self) noexcept nogil
    cdef int resolve_mover(self, int wanted) noexcept nogil
    cdef void resolve_root(self) noexcept nogil
    cdef void score_as_draw(self) noexcept nogil
    cdef int another_can_move(self) noexcept nogil
    cdef int outcomes(self, int* out) noexcept nogil
    cdef int draw_weighted(self, Random rng, int count, double total) noexcept nogil
    cdef int run(self, Entry entry, void* out, long long argument) noexcept nogil
    cdef void halt(self) noexcept nogil
    cdef void* allocate(self, size_t size) except NULL
