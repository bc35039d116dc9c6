from engine.rng cimport Random


cdef enum:
    QUIET_LIMIT = 80  # Plies without a capture or a man's move, after which the game is drawn.
    MOST_MOVES = 256


cdef struct Board:
    unsigned long long pieces[2]
    unsigned long long kings
    int turn
    short quiet  # Plies since a capture or a man's move.
    short repeats  # How often the position stood before.


cdef unsigned long long steppers(Board* board, int player, int way) noexcept nogil
cdef unsigned long long jumpers(Board* board, int player) noexcept nogil
cdef bint can_move(Board* board) noexcept nogil
cdef int list_moves(Board* board, int* out) noexcept nogil
cdef int offset(int way) noexcept nogil
cdef void apply_move(Board* board, int move) noexcept nogil
cdef int count_repeats(Board* board) noexcept nogil
cdef int playout_winner(Board* start, Random rng, bint heavy) noexcept nogil
