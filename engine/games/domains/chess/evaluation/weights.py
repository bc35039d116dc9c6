"""The linear evaluation, for a request that sends `weights`: named features in centipawns, spread over the terms.

An `early` feature counts in full with all the pieces on the board and fades as they go; a `late` one grows instead.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.games.domains.chess.evaluation.terms import TERM_COUNT, Values, table

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)  # As the tables count them.
PHASES = {"early": (1, 0), "late": (0, 1)}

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


def linear_values(weights: Mapping[str, float]) -> Values:
    """Return the value of every term in the evaluation that has only these features."""
    values = np.zeros((TERM_COUNT, 2))

    def add(feature: str, name: str, amounts: ArrayLike = 1, where: Any = ..., phases: ArrayLike | None = None) -> None:
        phases = phases or PHASES.get(feature.partition("_")[0], (1, 1))
        table(values, name)[where] += weights[feature] * np.multiply.outer(amounts, phases)

    for kind, piece in enumerate(("pawn", "knight", "bishop", "rook", "queen")):
        add(piece, "material", where=kind)
    add("late_pawn", "material", where=PAWN)
    add("late_rook", "material", where=ROOK)
    add("bishop_pair", "bishop_pair")
    add("barren_lead", "barren_lead", 110)
    add("cornered_bare_king", "cornered_bare_king")
    add("tempo", "tempo")

    ranks, files = np.indices((8, 8))
    centrality = np.minimum(ranks, 7 - ranks) + np.minimum(files, 7 - files)
    add("early_central_pawn", "piece_square", centrality == 6, np.s_[:, PAWN])
    add("central_knight", "piece_square", centrality - 3, np.s_[:, KNIGHT])
    add("early_minor_at_home", "piece_square", ranks == 0, np.s_[:, KNIGHT:ROOK])
    add("rook_on_seventh", "piece_square", ranks == 6, np.s_[:, ROOK])
    add("early_exposed_king", "piece_square", np.minimum(ranks, 4) + 2 * np.isin(files, (3, 4, 5)), np.s_[:, KING])
    add("late_central_king", "piece_square", centrality, np.s_[:, KING])

    steps = np.arange(8)
    advance = np.maximum(steps - 1, 0) ** 2
    add("doubled_pawn", "doubled")
    add("isolated_pawn", "isolated")
    add("connected_pawn", "connected", [0, 0, 1, 2, 3, 6, 6, 0])
    add("passed_pawn", "passed", advance)
    add("late_passed_pawn", "passed", advance)
    add("late_free_passer", "passed_way", advance, slice(2, 4))
    add("late_escorted_passer", "passed_other_king", np.outer(advance, steps - 3))
    add("late_escorted_passer", "passed_own_king", np.outer(advance, 3 - steps))
    add("unstoppable_passer", "unstoppable")
    add("early_king_shelter", "shelter", [2, 2, 1, 0, 0, 0, 0, 0])
    add("early_king_on_open_file", "shelter", steps == 7)

    for kind, (piece, usual) in enumerate((("knight", 4), ("bishop", 6), ("rook", 7), ("queen", 12))):
        add(f"{piece}_mobility", "mobility", np.arange(28) - usual, kind)
    add("outpost", "outpost")
    add("rook_on_open_file", "rook_on_file", [1, 2])
    with_queen, fading = np.array([0.4, 1]), (1, 0.25)
    add("king_attack", "king_attack", np.outer(with_queen, np.minimum(np.arange(24) ** 2, 500)), phases=fading)
    add("safe_check", "safe_check", with_queen[:, None, None], phases=fading)
    add("threat_by_pawn", "threat_by_pawn", where=slice(KNIGHT, KING))
    add("threat_by_lesser_piece", "threat_by_minor", [0, 0, 0, 1, 1])
    add("threat_by_lesser_piece", "threat_by_rook", [0, 0, 0, 0, 1])
    add("hanging_piece", "hanging")
    return values
