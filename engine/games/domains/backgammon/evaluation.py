"""The linear evaluation of backgammon. Its unit is the log-odds of winning.

The weights are fitted to self-play by tools/fit_backgammon.py. They work as a whole: one alone may have an odd sign.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.games.domains.backgammon.board import BAR, CHECKERS, OFF
    from engine.games.domains.backgammon.game import Backgammon
    from engine.games.evaluation import Evaluation
    from engine.native import highest_bit, lowest_bit, popcount, sqrt, tanh

    Side: Any
else:
    from cython.cimports.engine.games.domains.backgammon.board import BAR, CHECKERS, OFF, Side
    from cython.cimports.engine.games.domains.backgammon.game import Backgammon
    from cython.cimports.engine.games.evaluation import Evaluation
    from cython.cimports.engine.native import highest_bit, lowest_bit, popcount, sqrt, tanh

WEIGHTS = {
    # In a race: there is no more contact.
    "race": 1.45,  # The lead in pips and wasted pips, with half a roll for the mover, over the root of those left.
    # With contact.
    "pips": 0.265,  # The same lead.
    "on_roll": 0.01,
    "exposed": -0.185,  # The pips that the waiting player may lose to a hit, by its chance, in tens.
    "loose": -0.05,  # The same for the mover, who can still cover or move them.
    "best_home_point": 0.08,  # A point made on the 4, 5 or 6.
    "low_home_point": -0.005,
    "outer_point": 0.04,  # One on the 7, 8 or 9.
    "anchor": -0.095,  # Holding any point in the other's home.
    "high_anchor": 0.06,  # Holding the other's 4, 5 or 7.
    "trapped": -0.07,  # The prime before the rearmost checker: its points among the next six, squared.
    "on_bar": -0.06,  # A checker there, by the square of the points closed to it.
    "straggler": -0.045,  # A checker in the other's home, or on the bar.
    "buried": -0.06,  # A checker on the 1 or 2, where it has no more use.
    "stacked": -0.04,  # A checker beyond the third on a point.
    "borne_off": 0.125,
}

HOME = cython.declare(cython.const[cython.uint], 0x7E)

# Of the 36 rolls, those that cover each distance on an open board.
SHOTS = cython.declare(cython.int[26])
for _first in range(1, 7):
    for _second in range(1, 7):
        for _distance in {_first, _second, _first + _second} | (
            {3 * _first, 4 * _first} if _first == _second else set()
        ):
            SHOTS[_distance] += 1


@cython.final
@cython.cclass
class BackgammonEvaluation(Evaluation):
    backgammon: Backgammon
    weights: cython.double[16]
    cached_key: cython.ulonglong  # The evaluation ignores the dice, so one serves all 21 rolls.
    cached_score: cython.double

    def __init__(self, game: Backgammon) -> None:
        super().__init__(game, score_scale=2)
        self.backgammon = game
        self.set_weights({})

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_payoff(self, score: cython.double) -> cython.double:
        """It knows nothing of gammons, so where they count it expects a plain win."""
        return tanh(score / self.score_scale) / (3 if self.backgammon.gammons else 1)

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((WEIGHTS | weights).values()):
            self.weights[index] = weight
        self.cached_key = 0

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        key, turn = self.backgammon.checkers_key(), self.backgammon.now.turn
        if key != self.cached_key:
            score = mover_advantage(
                self.backgammon.now.sides + turn, self.backgammon.now.sides + 1 - turn, self.weights
            )
            self.cached_key, self.cached_score = key, -score if turn else score
        return self.cached_score


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mover_advantage(
    mover: cython.pointer[Side], other: cython.pointer[Side], weights: cython.p_double
) -> cython.double:
    """Return the advantage of the player on roll in an unfinished game."""
    own_pips, other_pips = effective_pips(mover), effective_pips(other)
    lead = (other_pips - own_pips + 4) / sqrt(own_pips + other_pips)
    if highest_bit(mover.occupied) + highest_bit(other.occupied) < BAR:
        return weights[0] * lead
    score = weights[1] * lead + weights[2] + side_score(mover, other, weights) - side_score(other, mover, weights)
    return score - weights[3] * blot_risk(other, mover) + weights[4] * blot_risk(mover, other)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def effective_pips(side: cython.pointer[Side]) -> cython.double:
    """Count the pips to go, and some that will be wasted: on each checker, on crossing into home and on low points."""
    pips: cython.int = 0
    outside: cython.int = 0
    point: cython.int
    for point in range(1, BAR + 1):
        pips += point * side.count[point]
        outside += side.count[point] * (point > 6)
    return pips + 0.6 * (CHECKERS - side.count[OFF]) + 0.5 * outside + 1.5 * side.count[1] + 0.7 * side.count[2]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def side_score(own: cython.pointer[Side], other: cython.pointer[Side], weights: cython.p_double) -> cython.double:
    made: cython.uint = 0
    stacked: cython.int = 0
    stragglers: cython.int = own.count[BAR]
    point: cython.int
    for point in range(1, BAR):
        made |= (own.count[point] > 1) << point
        stacked += max(0, own.count[point] - 3)
        stragglers += own.count[point] * (point > 18)
    prime: cython.int = 0
    for point in range(highest_bit(own.occupied), 12, -1):
        prime = max(prime, popcount(other.blocking >> point - 6 & 63))
    closed = popcount(other.blocking >> 18 & HOME)
    return (
        weights[5] * popcount(made & 0x70)
        + weights[6] * popcount(made & 0xE)
        + weights[7] * popcount(made & 0x380)
        + weights[8] * (made >> 19 != 0)
        + weights[9] * (made >> 18 & 0xD != 0)
        + weights[10] * prime * prime / 4
        + weights[11] * own.count[BAR] * (1 + closed * closed) / 4
        + weights[12] * stragglers
        + weights[13] * (own.count[1] + own.count[2])
        + weights[14] * stacked
        + weights[15] * own.count[OFF]
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def blot_risk(own: cython.pointer[Side], other: cython.pointer[Side]) -> cython.double:
    """Add up each blot's chance of being hit, times its loss: the pips, and more the stronger the other's home is."""
    closed = popcount(other.blocking >> 18 & HOME)
    total: cython.double = 0
    points: cython.uint = own.occupied & ~(1 << BAR)
    while points:
        point = lowest_bit(points)
        points &= points - 1
        shooters: cython.uint = other.occupied >> BAR - point & ~1 if own.count[point] == 1 else 0  # By their distance.
        missed: cython.double = 1
        while shooters:
            missed *= 1 - SHOTS[lowest_bit(shooters)] * (1 / 36.0)
            shooters &= shooters - 1
        total += (1 - missed) * (BAR - point + closed * closed)
    return total / (20 if other.count[BAR] else 10)  # A player on the bar has half a roll to hit with.
