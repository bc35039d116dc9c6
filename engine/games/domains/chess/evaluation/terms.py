"""The terms of the evaluation, and the values that self-play found (tools/tune_chess.py, tools/train_chess.py).

Each table counts for White less for Black, seen from the owner's end of the board. A kind counts from the pawn, or from
the knight in a table of four. Values are kept in one array of centipawns, with a middlegame and an endgame column.
"""

import itertools
import math
from importlib import resources

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

SCORE_SCALE = 450
MARGIN = 90
RESIGNATION = 900  # The lead, in centipawns, at which a game of self-play ends.
UNITS_PER_CENTIPAWN = 16
LARGEST_VALUE = 1_000_000  # Keeps a sum within its 32 bits.

SHAPES: dict[str, tuple[int, ...]] = {
    # Material
    "material": (5,),
    "pawn_count": (9,),
    "bishop_pair": (),
    "piece_with_pawns": (4,),  # For each own pawn beyond five.
    "opposite_bishops": (2,),  # For each own pawn: with other pieces, or with none.
    "barren_lead": (),  # Each pawn's worth of a lead that is too small to mate with.
    "cornered_bare_king": (),
    "tempo": (),
    "piece_square": (2, 6, 8, 8),  # By kings on the same wing or not. Mirrored to put the owner's king on the right.
    # Pawns
    "doubled": (4,),  # By the distance from the edge.
    "isolated": (2, 4),  # On a closed or a half-open file.
    "backward": (2,),
    "connected": (3, 8),  # Beside a pawn, guarded by one, or both; by rank.
    "passed": (8,),
    "passed_file": (4,),
    "passed_connected": (8,),
    "passed_own_king": (8, 8),  # By rank, and the king's distance to the square in front.
    "passed_other_king": (8, 8),
    "passed_way": (4, 8),  # The square in front is blocked, attacked or free, or the whole way is free; by rank.
    "passed_before_rook": (),
    "unstoppable": (),
    "shelter": (3, 8),  # On the king's file, its outer or its inner neighbour; by the pawn's distance, 7 for none.
    "storm": (3, 2, 8),  # The same for the other side's pawn, free or blocked.
    # Pieces
    "mobility": (4, 28),
    "own_king_distance": (4, 8),
    "other_king_distance": (4, 8),
    "outpost": (2,),
    "minor_behind_pawn": (),
    "bishop_pawns": (2,),  # Each own pawn on its colour; each that is blocked, too.
    "bishop_on_long_diagonal": (),
    "rook_on_file": (2,),  # Half-open, open.
    "space": (),
    "restricted": (),  # A square that the other side attacks, but cannot safely use.
    # The attack on the other king, without and with a queen
    "king_attack": (2, 24),  # By the force that bears on its zone.
    "king_attackers": (2, 5),
    "weak_king_squares": (2, 3, 5),  # By the number of attackers, and of squares that only king or queen defend.
    "safe_check": (2, 2, 4),  # By fewer than two attackers or more, and the kind that checks.
    "unsafe_check": (2,),
    "open_lines_to_king": (2, 16),
    # Threats, by the victim's kind
    "threat_by_pawn": (5,),
    "threat_by_minor": (2, 5),  # Unguarded by a pawn, or guarded.
    "threat_by_rook": (2, 5),
    "threat_by_king": (),
    "threat_by_push": (),
    "hanging": (2,),  # A pawn, a piece.
}
START = dict(zip(SHAPES, itertools.accumulate(map(math.prod, SHAPES.values()), initial=0), strict=False))
TERM_COUNT = sum(map(math.prod, SHAPES.values()))


def table(values: Values, name: str) -> Values:
    """Return a view of one table, whose last axis is the middlegame and the endgame."""
    return values[START[name] : START[name] + math.prod(SHAPES[name])].reshape(*SHAPES[name], 2)


def packed(values: Values) -> NDArray[np.int64]:
    """Put both values of a term in one integer, so that a single addition sums them."""
    units = np.rint(UNITS_PER_CENTIPAWN * values.clip(-LARGEST_VALUE, LARGEST_VALUE)).astype(np.int64)
    return np.asarray((units[:, 1] << 32) + units[:, 0])


with (resources.files(__package__) / "tuned.npy").open("rb") as _file:
    TUNED: Values = np.load(_file) / UNITS_PER_CENTIPAWN
PACKED = packed(TUNED)
