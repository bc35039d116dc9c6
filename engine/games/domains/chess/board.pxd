# A move is its origin, its target, the kind that moves and the kind that a pawn becomes. The king's move castles.
cdef enum:
    TARGET_SHIFT = 6
    KIND_SHIFT = 12
    PROMOTION_SHIFT = 15


cdef struct ChessBoard:
    unsigned long long kinds[7]  # The squares of each kind of piece. Those of NOTHING are not kept.
    unsigned long long sides[2]
    unsigned long long key
    unsigned long long checkers, pinned  # Of the mover's king.
    unsigned char kind_at[64]
    int side
    int castling  # From the lowest bit: K, Q, k, q.
    int en_passant  # The square behind a pawn that can legally be taken so, or 0.
    int clock  # Plies since a capture or a pawn's move.


cdef void put_piece(ChessBoard* board, int side, int kind, int square) noexcept nogil
cdef void begin_turn(ChessBoard* board, int side, int castling, int en_passant_square) noexcept nogil
cdef void make_move(ChessBoard* board, int move) noexcept nogil
cdef unsigned long long attackers(ChessBoard* board, int square, unsigned long long occupied) noexcept nogil
cdef bint can_take_en_passant(ChessBoard* board, int origin, int target) noexcept nogil
cdef bint has_insufficient_material(ChessBoard* board) noexcept nogil
cdef bint passes_see(ChessBoard* board, int move, int threshold) noexcept nogil
