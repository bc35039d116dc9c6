# Kinds of piece. A square's number is 8 * rank + file, from a1.
cdef enum:
    NOTHING, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING

cdef enum:
    WHITE, BLACK


# What is reached from one square of an empty board. The lines leave the square itself out.
cdef struct Reach:
    unsigned long long rank, file, diagonal, antidiagonal
    unsigned long long knight, king
    unsigned long long pawn[2]


cdef struct Geometry:
    Reach reach[64]
    unsigned long long between[64][64]
    unsigned long long along_rank[8][64]  # By file and the six inner squares' occupancy; repeated on every rank.
    unsigned long long along_file[8][64]  # By rank and the same; on the a-file.


cdef Geometry* geometry() noexcept nogil


# Defined here so that other modules inline them. One multiplication gathers a line's occupancy into six bits: Gerd
# Isenberg's kindergarten bitboards, whose tables are small enough to stay in the fastest cache.
cdef inline unsigned long long slide(
    const Geometry* tables, int square, unsigned long long line, unsigned long long occupied
) noexcept nogil:
    return tables.along_rank[square & 7][((occupied & line) * 0x0202020202020202ULL) >> 58] & line


cdef inline unsigned long long bishop_attacks(
    const Geometry* tables, int square, unsigned long long occupied
) noexcept nogil:
    return (
        slide(tables, square, tables.reach[square].diagonal, occupied)
        | slide(tables, square, tables.reach[square].antidiagonal, occupied)
    )


cdef inline unsigned long long rook_attacks(
    const Geometry* tables, int square, unsigned long long occupied
) noexcept nogil:
    cdef unsigned long long file = (occupied >> (square & 7)) & 0x0101010101010101ULL
    return (
        slide(tables, square, tables.reach[square].rank, occupied)
        | tables.along_file[square >> 3][(file * 0x0004081020408000ULL) >> 58] << (square & 7)
    )


cdef inline unsigned long long westward(unsigned long long squares) noexcept nogil:
    return (squares >> 1) & 0x7F7F7F7F7F7F7F7FULL


cdef inline unsigned long long eastward(unsigned long long squares) noexcept nogil:
    return (squares << 1) & 0xFEFEFEFEFEFEFEFEULL


cdef inline unsigned long long forward(unsigned long long squares, int side) noexcept nogil:
    return squares >> 8 if side else squares << 8


cdef inline unsigned long long pawn_attacks(unsigned long long pawns, int side) noexcept nogil:
    return forward(westward(pawns) | eastward(pawns), side)
