from engine.native cimport bit, highest_bit


cdef enum:
    NO_SUIT = 4
    # A card's strength in a trick is its rank plus one of these, or 0 if it is a discard.
    FOLLOWS = 16
    TRUMPS = 32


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


# These are defined here so that other modules inline them.

cdef inline unsigned long long cards_of(int suit) noexcept nogil:
    return 0 if suit == NO_SUIT else (bit(16) - 1) << (16 * suit)


# The set of the one card that is `place`th from the top, counted from 1. It is empty for place 0.
cdef inline unsigned long long nth_highest(unsigned long long cards, int place) noexcept nogil:
    for _ in range(place - 1):
        cards ^= bit(highest_bit(cards))
    return bit(highest_bit(cards)) if place else 0


# The hand so many seats after the mover's. In a game for two, seats 2 and 3 are empty.
cdef inline unsigned long long hand_at(TrickState* play, int steps) noexcept nogil:
    return play.hands[(play.seat + steps) & (play.seats - 1)] if steps < play.seats else 0


cdef inline int strength(TrickState* play, int card, int led) noexcept nogil:
    return TRUMPS + (card & 15) if card >> 4 == play.trump else FOLLOWS + (card & 15) if card >> 4 == led else 0


# The best card of the trick on the table, or of the one just finished, to which `led` was led.
cdef inline int winning_card(TrickState* play, int led) noexcept nogil:
    return 16 * (play.trump if play.best >= TRUMPS else led) + (play.best & 15)


# The cards that the mover's may yet have to beat. Two of the mover's with none of these between are equivalent.
cdef inline unsigned long long rivals(TrickState* play) noexcept nogil:
    cdef unsigned long long held = play.hands[0] | play.hands[1] | play.hands[2] | play.hands[3]
    return held ^ play.hands[play.seat] | (bit(winning_card(play, play.led)) if play.placed else 0)


cdef inline unsigned long long legal_cards(TrickState* play) noexcept nogil:
    cdef unsigned long long following = play.hands[play.seat] & cards_of(play.led)
    return following if following else play.hands[play.seat]


cdef void play_card(TrickState* play, int card) noexcept nogil
cdef unsigned long long relative_key(TrickState* play) noexcept nogil
