"""The features of the chess evaluation and their weights, in centipawns. Each is White's amount less Black's.

An `early` feature counts in full with all the pieces on the board and fades as they go; a `late` one grows instead.
"""

WEIGHTS: dict[str, float] = {
    # Material
    "pawn": 85,
    "knight": 325,
    "bishop": 335,
    "rook": 500,
    "queen": 990,
    "late_pawn": 25,
    "late_rook": 50,
    "bishop_pair": 40,
    "barren_lead": -0.8,  # Each centipawn of a lead that is too small to mate with, when the leader has no pawn.
    # Pawns
    "early_central_pawn": 14,
    "doubled_pawn": -14,
    "isolated_pawn": -11,
    "connected_pawn": 3,  # Beside another or guarded by one, for each rank that it has come.
    "passed_pawn": 2,  # For the square of the ranks that it has come, as are the next three.
    "late_passed_pawn": 2,
    "late_free_passer": 2,  # Nothing stands on or attacks the square in front.
    "late_escorted_passer": 0.9,  # For each step by which its own king is the nearer to that square.
    "unstoppable_passer": 400,  # Against a king and pawns.
    # Pieces
    "knight_mobility": 6,  # Each square, beyond the usual number, that no enemy pawn guards.
    "bishop_mobility": 5,
    "rook_mobility": 3.5,
    "queen_mobility": 2,
    "central_knight": 6,  # For each step from a corner.
    "early_minor_at_home": -14,
    "outpost": 20,  # A knight or bishop, guarded by a pawn, that no pawn can drive off.
    "rook_on_open_file": 14,  # Twice if neither side has a pawn there.
    "rook_on_seventh": 15,
    # Kings
    "early_king_shelter": 12,  # A pawn just in front, twice; one a rank further, once.
    "early_king_on_open_file": -16,
    "early_exposed_king": -18,  # For each rank that it has come, and for standing on the middle files.
    "king_attack": 1.0,  # The square of the force that bears on the enemy king.
    "safe_check": 28,
    "late_central_king": 11,
    "cornered_bare_king": 14,  # For each step that it is driven out, and that the other king draws near.
    # Threats
    "threat_by_pawn": 40,
    "threat_by_lesser_piece": 28,
    "hanging_piece": 18,
    "tempo": 12,
}
