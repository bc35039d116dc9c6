# One side's share of an evaluation. Defined here so that other modules inline it.

cdef enum:
    ALL = 0  # In place of a kind.


# Too wide for an enum.
cdef extern from *:
    const unsigned long long FIRST_RANK "0xFFULL"
    const unsigned long long A_FILE "0x0101010101010101ULL"


# Each side sees the board from its own end, so the other's squares must be turned by `reverse_bytes`.
cdef struct SideView:
    unsigned long long pieces[7]
    unsigned long long attacks[7]
    unsigned long long attacked_twice, passers
    int king, mirror  # A square XORed with `mirror` has the king on the right.
    int material  # Of the pieces, in pawns.
    int force, attackers  # On the other king's zone.
    const long long* values  # Packed.
    short* counts  # For tuning, or null: how often each term was met, Black's counting against White's.
    int sign


cdef inline long long term(SideView* side, int index, int count) noexcept nogil:
    if side.counts:
        side.counts[index] += side.sign * count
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
