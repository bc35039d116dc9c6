from engine.rng cimport Random


cdef enum:
    QUIET_LIMIT = 80  # Plies without a capture or a man's move, after which the game is drawn.
    MOST_MOVES = 256


cdef struct CheckersBoard:
    unsigned long long pieces[2]
    unsigned long long kings
    int turn
    short quiet  # Plies since a capture or a man's move.
    short repeats  # How often the position stood before.


cdef unsigned long long steppers(CheckersBoard* board, int player, int way) noexcept nogil
cdef unsigned long long jumpers(CheckersBoard* board, int player) noexcept nogil
cdef bint can_move(CheckersBoard* board) noexcept nogil
cdef int list_moves(CheckersBoard* board, int* out) noexcept nogil
cdef int offset(int way) noexcept nogil
cdef void apply_move(CheckersBoard* board, int move) noexcept nogil
cdef int count_repeats(CheckersBoard* board) noexcept nogil
cdef int playout_winner(CheckersBoard* start, Random rng, bint heavy) noexcept nogil
