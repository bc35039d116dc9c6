from engine.games.domains.chess.board cimport ChessBoard


# Filled by name from `weights.WEIGHTS`.
cdef struct Weights:
    double pawn, knight, bishop, rook, queen, late_pawn, late_rook, bishop_pair, barren_lead
    double early_central_pawn, doubled_pawn, isolated_pawn, connected_pawn
    double passed_pawn, late_passed_pawn, late_free_passer, late_escorted_passer, unstoppable_passer
    double knight_mobility, bishop_mobility, rook_mobility, queen_mobility
    double central_knight, early_minor_at_home, outpost, rook_on_open_file, rook_on_seventh
    double early_king_shelter, early_king_on_open_file, early_exposed_king
    double king_attack, safe_check, late_central_king, cornered_bare_king
    double threat_by_pawn, threat_by_lesser_piece, hanging_piece, tempo


cdef double evaluate_board(ChessBoard* board, Weights* worth) noexcept nogil
