"""Playing below full strength, the way that people do.

A weak player looks less far ahead, and misjudges moves that look alike. So a level caps the search, in units that are
the same on any machine, and then blurs each move's value before choosing. A blunder that the search saw stays rare.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.games.answer import Candidate
from engine.rng import Random

FULL_STRENGTH = 10
MOVES_WEIGHED = 8  # The best few. On a wide board the aimless moves would win by their sheer number.
AHEAD, FAR_AHEAD = 0.6, 0.8  # Between these values the blur fades, or a won game would be played aimlessly for ever.
CONVERTING_LEVEL = 6  # A player far ahead searches as this level does at least, which is enough to mate with a rook.
SMALLEST_SHARE_OF_VISITS = 0.1  # Of the favourite's. A move sampled less has no value worth comparing.


@dataclass(frozen=True)
class Level:
    depth: int  # For depth-first search, which values several moves of the root so that `misjudge` can choose.
    positions: int  # Also for depth-first search: no deeper iteration starts beyond this many.
    simulations: int
    blur: float  # The scale of the error in each move's value, in payoffs.


LEVELS = {
    1: Level(depth=1, positions=100, simulations=12, blur=0.30),
    2: Level(depth=2, positions=300, simulations=30, blur=0.22),
    3: Level(depth=2, positions=1_000, simulations=80, blur=0.14),
    4: Level(depth=3, positions=2_000, simulations=200, blur=0.09),
    5: Level(depth=4, positions=4_000, simulations=500, blur=0.06),
    6: Level(depth=5, positions=8_000, simulations=1_200, blur=0.04),
    7: Level(depth=6, positions=16_000, simulations=3_000, blur=0.025),
    8: Level(depth=8, positions=50_000, simulations=8_000, blur=0.015),
    9: Level(depth=10, positions=150_000, simulations=20_000, blur=0.008),
}


def handicap(level: int) -> Level | None:
    """Return the limits of a level, or None at full strength."""
    return LEVELS.get(level)


def search_limits(level: Level, value: float) -> Level:
    """Return how far a level searches when it expects this share of a win."""
    return max(level, LEVELS[CONVERTING_LEVEL], key=lambda own: own.positions) if value >= FAR_AHEAD else level


def too_few_simulations(simulations: int, moves: int, level: Level | None) -> bool:
    """Say whether the budget ended a Monte Carlo search before it could try each move. A level may ask for fewer."""
    return simulations < min(moves, level.simulations if level else moves)


def misjudge(ranking: Sequence[Candidate], level: Level, rng: Random, scale: float = 1) -> list[Candidate]:
    """Return `ranking` with the move that this level plays in front. `scale` is the size of the game's payoffs.

    Adding Gumbel noise to the values picks each move with a probability in proportion to exp(value / blur).
    """
    enough_visits = SMALLEST_SHARE_OF_VISITS * (ranking[0].visits or 0)
    blur = scale * level.blur * min(1, max(0, (FAR_AHEAD - ranking[0].value / scale) / (FAR_AHEAD - AHEAD)))

    def impression(candidate: Candidate) -> float:
        uniform = (rng.draw_seed() % 2**52 + 0.5) / 2**52
        return candidate.value - blur * math.log(-math.log(uniform))

    weighed = [candidate for candidate in ranking[:MOVES_WEIGHED] if (candidate.visits or 0) >= enough_visits]
    chosen = max(weighed, key=impression)
    return [chosen, *(candidate for candidate in ranking if candidate is not chosen)]
