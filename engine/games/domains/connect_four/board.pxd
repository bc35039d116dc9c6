# Bitboards, defined here so that other modules inline them. A column takes seven bits, from the bottom up. The seventh
# stays empty, so that no line wraps into the next column.
from engine.native cimport bit


cdef enum:
    COLUMNS = 7
    ROWS = 6
    CELLS = 42


# Too wide for an enum.
cdef extern from *:
    const unsigned long long FIRST_COLUMN "0x3FULL"
    const unsigned long long BOTTOM_ROW "0x40810204081ULL"
    const unsigned long long ODD_ROWS "0x54A952A54A95ULL"  # The first, third and fifth.
    const unsigned long long BOARD "0xFDFBF7EFDFBFULL"


cdef inline unsigned long long runs_of_four(unsigned long long discs, int step) noexcept nogil:
    pairs = discs & (discs >> step)
    return pairs & (pairs >> 2 * step)


cdef inline bint has_four(unsigned long long discs) noexcept nogil:
    return (runs_of_four(discs, 1) | runs_of_four(discs, 6) | runs_of_four(discs, 7) | runs_of_four(discs, 8)) != 0


cdef inline unsigned long long completions(unsigned long long discs, int step) noexcept nogil:
    two_before = (discs << step) & (discs << 2 * step)
    two_after = (discs >> step) & (discs >> 2 * step)
    return two_before & (discs << 3 * step | discs >> step) | two_after & (discs >> 3 * step | discs << step)


cdef inline unsigned long long threats_of(unsigned long long discs, unsigned long long filled) noexcept nogil:
    """Return the empty cells that would give `discs` four in a row."""
    on_top = (discs << 1) & (discs << 2) & (discs << 3)
    return (on_top | completions(discs, 6) | completions(discs, 7) | completions(discs, 8)) & (BOARD ^ filled)


cdef inline unsigned long long playable_cells(unsigned long long filled) noexcept nogil:
    return (filled + BOTTOM_ROW) & BOARD


cdef inline unsigned long long safe_cells(unsigned long long playable, unsigned long long dangers) noexcept nogil:
    """Return the playable cells after which the other player, who threatens `dangers`, cannot win at once."""
    forced = playable & dangers
    if forced:
        playable = 0 if forced & (forced - 1) else forced
    return playable & ~(dangers >> 1)


cdef inline unsigned long long cell_at(int index) noexcept nogil:
    """Return a cell by its place in reading order."""
    return bit(7 * (index % COLUMNS) + ROWS - 1 - index // COLUMNS)
