"""The moves of backgammon.

A play holds five bits for each step: the point that a checker leaves. The steps take the high die first, unless the
play has the bit `LOW_DIE_FIRST`. A play without steps is a pass.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.native import highest_bit, lowest_bit, popcount, scramble
    from engine.rng import Random

    OFF: cython.int
    BAR: cython.int
    CHECKERS: cython.int
    MOST_PLAYS: cython.int
    LOW_DIE_FIRST: cython.int
    Side: Any
    BackgammonBoard: Any
else:
    from cython.cimports.engine.native import highest_bit, lowest_bit, popcount, scramble
    from cython.cimports.engine.rng import Random

# The plays found so far. Only those that use as much of the roll as possible are legal.
Plays: Any = cython.struct(out=cython.p_int, count=cython.int, pips=cython.int, results=cython.ulonglong[450])

CHECKER_HASH = cython.declare(cython.ulonglong[52])  # One's own on each point, then a hit there.
for _point in range(52):
    CHECKER_HASH[_point] = scramble(_point + 1)


def set_count(side: cython.pointer[Side], point: cython.int, count: cython.int) -> cython.void:
    side.count[point] = count
    side.occupied = (side.occupied & ~(1 << point) | (count > 0) << point) & ~(1 << OFF)
    side.blocking = side.blocking & ~(1 << BAR - point) | (count > 1) << BAR - point


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def movable_points(own: cython.pointer[Side], other: cython.pointer[Side], die: cython.int) -> cython.uint:
    """Return a bit for each point from which a checker may move by `die`."""
    movable: cython.uint = 1 << BAR if own.occupied >> BAR else own.occupied
    found: cython.uint = movable & ~(other.blocking << die) & ~((2 << die) - 1)
    if 0 < own.occupied < 1 << 7:  # All are home, so they may bear off: exactly, or from the highest point.
        found |= own.occupied & 1 << min(die, highest_bit(own.occupied))
    return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def step(own: cython.pointer[Side], other: cython.pointer[Side], source: cython.int, die: cython.int) -> cython.bint:
    """Move one checker, and say whether it hits."""
    target = max(source - die, OFF)
    set_count(own, source, own.count[source] - 1)
    set_count(own, target, own.count[target] + 1)
    if (other.count[BAR - target] != 1) | (target == OFF):
        return False
    set_count(other, BAR - target, 0)
    set_count(other, BAR, other.count[BAR] + 1)
    return True


def apply_play(board: cython.pointer[BackgammonBoard], play: cython.int) -> cython.void:
    die = board.low if play & LOW_DIE_FIRST else board.high
    play &= LOW_DIE_FIRST - 1
    while play:
        step(board.sides + board.turn, board.sides + 1 - board.turn, play & 31, die)
        die = board.high + board.low - die
        play >>= 5
    board.turn ^= 1
    board.high = board.low = 0


def list_plays(board: cython.pointer[BackgammonBoard], out: cython.p_int) -> cython.int:
    """Write one play for each position that the roll can lead to."""
    plays = cython.declare(Plays)
    plays.out, plays.count, plays.pips = out, 0, 0
    own, other = board.sides + board.turn, board.sides + 1 - board.turn
    if board.high == board.low:
        list_doubles(cython.address(plays), own, other, board.high, 0, 0, BAR)
    else:
        list_pairs(cython.address(plays), own, other, board.high, board.low, 0)
        list_pairs(cython.address(plays), own, other, board.low, board.high, LOW_DIE_FIRST)
    if plays.count == 0:
        out[0] = 0
    return max(plays.count, 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def keep_longest(plays: cython.pointer[Plays], pips: cython.int) -> cython.bint:
    """Say whether a play that uses so much of the roll is legal so far. If it uses more, the others are dropped."""
    if pips > plays.pips:
        plays.count, plays.pips = 0, pips
    return pips == plays.pips


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_doubles(
    plays: cython.pointer[Plays],
    own: cython.pointer[Side],
    other: cython.pointer[Side],
    die: cython.int,
    play: cython.int,
    steps: cython.int,
    highest: cython.int,
) -> cython.void:
    """Move the rearmost checkers first, so that no two plays lead to the same position. Hits change no later step."""
    points: cython.uint = movable_points(own, other, die) & (2 << highest) - 1
    while points:
        source = highest_bit(points)
        points ^= 1 << source
        if keep_longest(plays, (steps + 1) * die):
            plays.out[plays.count] = play | source << 5 * steps
            plays.count += 1
        if steps < 3:
            own_after, other_after = own[0], other[0]
            step(cython.address(own_after), cython.address(other_after), source, die)
            list_doubles(plays, cython.address(own_after), other, die, play | source << 5 * steps, steps + 1, source)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def list_pairs(
    plays: cython.pointer[Plays],
    own: cython.pointer[Side],
    other: cython.pointer[Side],
    die: cython.int,
    next_die: cython.int,
    order: cython.int,
) -> cython.void:
    points = movable_points(own, other, die)
    while points:
        source = highest_bit(points)
        points ^= 1 << source
        own_after, other_after = own[0], other[0]
        result = hash_change(other, source, die)
        step(cython.address(own_after), cython.address(other_after), source, die)
        next_points = movable_points(cython.address(own_after), other, next_die)
        if not next_points and keep_longest(plays, die):
            add_if_new(plays, order | source, result)
        while next_points:
            second = highest_bit(next_points)
            next_points ^= 1 << second
            keep_longest(plays, die + next_die)
            add_if_new(
                plays, order | source | second << 5, result + hash_change(cython.address(other_after), second, next_die)
            )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hash_change(other: cython.pointer[Side], source: cython.int, die: cython.int) -> cython.ulonglong:
    """Return what a step adds to a hash of the position."""
    target = max(source - die, OFF)
    hits: cython.bint = (other.count[BAR - target] == 1) & (target != OFF)
    return CHECKER_HASH[target] - CHECKER_HASH[source] + CHECKER_HASH[26 + target] * hits


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def add_if_new(plays: cython.pointer[Plays], play: cython.int, result: cython.ulonglong) -> cython.void:
    index: cython.int
    for index in range(plays.count):
        if plays.results[index] == result:
            return
    plays.out[plays.count], plays.results[plays.count] = play, result
    plays.count += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def best_steps(
    own: cython.pointer[Side], other: cython.pointer[Side], points: cython.uint, die: cython.int
) -> cython.uint:
    """Keep the best steps by a heuristic: bear off, hit, cover a blot, land safely, and break no point."""
    best: cython.uint = 0
    best_score: cython.int = -9
    while points:
        source = lowest_bit(points)
        points &= points - 1
        target = max(source - die, OFF)
        score: cython.int = 9
        if target != OFF:
            score = 4 * (other.count[BAR - target] == 1) + 3 * (own.count[target] == 1) + 2 * (own.count[target] > 1)
            score += 2 * (own.count[source] == 1) - 3 * (own.count[source] == 2) + 2 * (source > 6) - (target < 3)
        best = (best if score <= best_score else 0) | (score >= best_score) << source
        best_score = max(score, best_score)
    return best


def points_lost(loser: cython.pointer[Side]) -> cython.int:
    """Return 1; or 2 for a gammon, with no checker off; or 3 if one is also on the bar or in the winner's home."""
    return 1 if loser.count[OFF] else 3 if loser.occupied >> 19 else 2


def playout_points(start: cython.pointer[BackgammonBoard], rng: Random, heavy: cython.bint) -> cython.int:
    """Play an unfinished game to its end die by die, without the rule that as much of a roll as can be must be used.

    Return the points that player 0 wins, negative for a loss.
    """
    board = start[0]
    own, other = board.sides + board.turn, board.sides + 1 - board.turn
    die, next_die = board.high, board.low
    while True:
        if die == 0:
            die, next_die = 1 + rng.below(6), 1 + rng.below(6)
        for _ in range(4 if die == next_die else 2):
            points = movable_points(own, other, die)
            if not points:
                die, next_die = next_die, die
                points = movable_points(own, other, die)
                if not points:
                    break
            if heavy:
                points = best_steps(own, other, points, die)
            for _ in range(rng.below(popcount(points))):
                points &= points - 1
            step(own, other, lowest_bit(points), die)
            die = next_die
        if own.occupied == 0:
            return points_lost(other) if own == board.sides else -points_lost(other)
        own, other = other, own
        die = 0
