from engine.games.domains.chess.board cimport ChessBoard


# Moves that differ only in their target: the move to square t is `base + t * stride`.
cdef struct MoveGroup:
    unsigned long long targets
    int base, stride


cdef struct Moves:
    MoveGroup groups[52]  # Enough for sixteen pieces of any kinds.
    int group_count, count


cdef void find_moves(ChessBoard* board, bint noisy_only, Moves* moves) noexcept nogil
cdef int list_moves(ChessBoard* board, bint noisy_only, int* out) noexcept nogil
cdef int nth_move(Moves* moves, int number) noexcept nogil
cdef bint has_move(ChessBoard* board) noexcept nogil
