# One side's share of an evaluation. Defined here so that other modules inline it.

cdef enum:
    ALL = 0  # In place of a kind.


# Too wide for an enum.
cdef extern from *:
    const unsigned long long FIRST_RANK "0xFFULL"
    const unsigned long long A_FILE "0x0101010101010101ULL"


cdef extern from "games/domains/chess/evaluation/kernels.h" nogil:
    enum:
        NETWORK_WIDTH
        NETWORK_ONE

    ctypedef struct ListedTerm:
        short index, count

    void add_terms(short* sums, const short* rows, const ListedTerm* first, const ListedTerm* last)
    void weigh_units(int* out, const short* mover, const short* other, const short* weights)


cdef enum:
    BOTH_SUMS = 2 * NETWORK_WIDTH  # White's, and then Black's.


# Each side sees the board from its own end, so the other's squares must be turned by `reverse_bytes`.
cdef struct SideView:
    unsigned long long pieces[7]
    unsigned long long attacks[7]
    unsigned long long attacked_twice, passers
    int king, mirror  # A square XORed with `mirror` has the king on the right.
    int piece_square  # Where the table of squares begins that fits the wings of the two kings.
    int material  # Of the pieces, in pawns.
    int force, attackers  # On the other king's zone.
    const long long* values  # Packed.
    ListedTerm* last  # Where the list of the terms that were met ends.
    ListedTerm listed[256]  # Sixteen men meet at most nine each, and the side as a whole fewer than ninety.


cdef inline long long term(SideView* side, int index, int count) noexcept nogil:
    cdef ListedTerm* last = side.last
    last.index, last.count = index, count
    side.last = last + (count != 0)
    return side.values[index] * count


cdef inline unsigned long long downwards(unsigned long long squares) noexcept nogil:
    """Return `squares` and all below them."""
    squares |= squares >> 8
    squares |= squares >> 16
    return squares | squares >> 32


cdef inline int from_edge(int line) noexcept nogil:
    return min(line, 7 - line)


cdef inline int distance(int first, int second) noexcept nogil:
    """In a king's steps."""
    return max(abs((first & 7) - (second & 7)), abs((first >> 3) - (second >> 3)))
