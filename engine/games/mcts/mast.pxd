cimport cython

from engine.games.evaluation cimport Evaluation
from engine.games.game cimport MAX_PLAYERS
from engine.games.mcts.leaf_evaluator cimport LeafEvaluator
from engine.games.mcts.stepped_playout cimport SteppedPlayout
from engine.memory cimport Block
from engine.rng cimport Random


# The mean payoff of some simulations, and how many they count for.
cdef struct Estimate:
    float mean, weight


# What is known of one player's move, wherever it is made.
cdef struct MoveRecord:
    Estimate estimate
    int move
    char player
    bint is_noted, has_won


cdef inline void add_sample(Estimate* estimate, float payoff, float heaviest) noexcept nogil:
    estimate.weight = min(estimate.weight + 1, heaviest)
    estimate.mean += (payoff - estimate.mean) / estimate.weight


@cython.final
cdef class MastEvaluator(LeafEvaluator):
    cdef SteppedPlayout playout
    cdef Random rng
    cdef int samples, most_plies
    cdef bint decisive, counts_mobility
    cdef double mobility_weight
    cdef Evaluation evaluation
    cdef float[MAX_PLAYERS] moves_offered, turns  # In this playout.
    cdef readonly double effort
    cdef Block block
    cdef MoveRecord* records
    cdef int* index  # A hash table of the records' numbers.
    cdef int record_count, most_records, index_mask
    cdef int* noted  # The numbers of the moves of this simulation, each once.
    cdef int noted_count
    cdef int* moves

    cdef void score_mobility(self, double* payoffs, double half_a_win) noexcept nogil
    cdef void blend_with_mobility(self, double* payoffs, int plies) noexcept nogil
    cdef int choose(self, int player, bint counts_moves) noexcept nogil
    cdef int number_of(self, int player, int move) noexcept nogil
    cdef void note(self, int number) noexcept nogil
    cdef void clear_notes(self) noexcept nogil
