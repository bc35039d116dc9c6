from engine.rng cimport Random


cdef enum:
    OFF = 0
    BAR = 25
    CHECKERS = 15
    MOST_PLAYS = 3060  # Ways to choose four of fifteen checkers, with repetition.
    LOW_DIE_FIRST = 1 << 20


# One player's checkers, on points counted from that player's own end.
cdef struct Side:
    unsigned char count[32]
    unsigned int occupied  # A bit for each point, and the bar, with a checker on it.
    unsigned int blocking  # A bit for each point with two or more, as the other player counts it.


cdef struct BackgammonBoard:
    Side sides[2]
    int turn
    int high, low  # The dice, or 0 before they are rolled.


cdef void set_count(Side* side, int point, int count) noexcept nogil
cdef int list_plays(BackgammonBoard* board, int* out) noexcept nogil
cdef void apply_play(BackgammonBoard* board, int play) noexcept nogil
cdef int points_lost(Side* loser) noexcept nogil
cdef int playout_points(BackgammonBoard* start, Random rng, bint heavy) noexcept nogil
