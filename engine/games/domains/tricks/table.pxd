from engine.rng cimport Random


cdef enum:
    NO_SUIT = 4


# The state of play, small enough to be copied at each move.
cdef struct TrickState:
    unsigned long long hands[4]
    unsigned long long trick  # The cards on the table.
    int seats, trump
    int seat  # Who is to play.
    int led, placed  # The suit of the trick, and how many cards it has.
    int best, winner  # The strength of its best card, and who played that.
    int margin  # Tricks won by seats 0 and 2, less those by 1 and 3.
    int left  # Tricks, counting the one on the table.


cdef unsigned long long legal_cards(TrickState* play) noexcept nogil
cdef void play_card(TrickState* play, int card) noexcept nogil
cdef unsigned long long relative_key(TrickState* play) noexcept nogil
cdef int rank_cards(TrickState* play, int* out, int* ranks) noexcept nogil
cdef int quick_tricks(TrickState* play) noexcept nogil
cdef int top_trumps(TrickState* play, int side) noexcept nogil
cdef int margin_after_play(TrickState* start, Random rng) noexcept nogil
