"""The moves of a heavy playout: what a Go player answers at a glance.

The rules follow Gelly, Wang, Munos and Teytaud (2006), "Modification of UCT with Patterns in Monte-Carlo Go". Which
shapes are worth a move is learnt in self-play, by tools/train_go.py.
"""

from __future__ import annotations

from importlib import resources
from typing import TYPE_CHECKING

import cython
import numpy as np

from engine.games.domains.go.shapes import SHAPE_CLASSES

if TYPE_CHECKING:
    from engine.games.domains.go.board import NEIGHBOURS, PASS, POINTS, VACANT, GoBoard
    from engine.games.domains.go.ladders import LadderReader, room_at
    from engine.native import lowest_bit
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.go.board import NEIGHBOURS, PASS, POINTS, VACANT, GoBoard
    from cython.cimports.engine.games.domains.go.ladders import LadderReader, room_at
    from cython.cimports.engine.native import lowest_bit
    from cython.cimports.engine.rng import Random

# How readily a shape is played beside the last move, and elsewhere, in 256ths. Only an eye has 0 in the second table.
with (resources.files(__package__) / "shape_chances.npy").open("rb") as _file:
    SHAPE_CHANCES = np.take(np.load(_file), SHAPE_CLASSES, axis=1)

# How often a rule is followed, in 256ths. Playouts that always answered would repeat the same mistakes.
ANSWERS_ATARI = cython.declare(cython.const[cython.int], 224)
TRAPS = cython.declare(cython.const[cython.int], 200)
SACRIFICES = cython.declare(cython.const[cython.int], 160)

LARGEST_SACRIFICE = cython.declare(cython.const[cython.int], 5)  # Stones. So many may be given up to kill an eye.
LITTLE_ROOM = cython.declare(cython.const[cython.int], 4)  # Two liberties, by `room_at`.
REDRAWS = cython.declare(cython.const[cython.int], 4)


@cython.final
@cython.cclass
class GoPolicy:
    def __init__(self, board: GoBoard) -> None:
        self.board, self.ladders = board, LadderReader(board)
        self.as_reply, self.elsewhere = SHAPE_CHANCES

    def choose(self, rng: Random, last: cython.int, captured: cython.int, colour: cython.int) -> cython.int:
        """Return the move of the first rule that has one. `last` took `captured` stones."""
        if last == PASS:
            return self.random_point(rng, colour)
        point: cython.int = self.vital_point(captured) if 3 <= captured <= 6 else PASS
        if point == PASS:
            point = self.answer_atari(rng, last, colour)
        if point == PASS and self.board.may_lack_liberties(last) & (rng.below(256) < TRAPS):
            point = self.trap(last)
        if point == PASS:
            point = self.shape_beside(rng, last, colour)
        return self.random_point(rng, colour) if point == PASS else point

    def vital_point(self, captured: cython.int) -> cython.int:
        """Return the point that decides whether the space of the stones just captured is one eye or two, or `PASS`."""
        index: cython.int
        for index in range(self.board.vacant_count - captured, self.board.vacant_count):
            if self.board.vacant_neighbours(self.board.vacant[index]) >= captured // 2 + 1:
                return self.board.vacant[index]
        return PASS

    def answer_atari(self, rng: Random, last: cython.int, colour: cython.int) -> cython.int:
        """Return a move that takes the last stone or saves a chain that it attacks, or `PASS`."""
        if self.board.is_in_atari(last) and rng.below(256) < ANSWERS_ATARI:
            if (point := self.board.last_liberty(last)) != self.board.ko:
                return point
        turn = rng.below(4)
        attacked: cython.int = 0
        way: cython.int
        for way in range(4):
            stone = last + self.board.steps[way ^ turn]
            attacked |= ((self.board.colour[stone] == colour) & self.board.is_in_atari(stone)) << way
        while attacked:
            stone = last + self.board.steps[lowest_bit(attacked) ^ turn]
            if rng.below(256) < ANSWERS_ATARI and (point := self.escape(stone)) != PASS:
                return point
            attacked &= attacked - 1
        return PASS

    def escape(self, stone: cython.int) -> cython.int:
        """Return a move that saves a chain in atari, or `PASS`."""
        if (point := self.board.capture_beside(stone)) != PASS:
            return point
        point = self.board.last_liberty(stone)
        if not self.is_sound(point, self.board.colour[stone]):
            return PASS
        return point if self.board.vacant_neighbours(point) != 2 or self.ladders.escapes(stone) else PASS

    def trap(self, stone: cython.int) -> cython.int:
        """Return an atari that leaves a chain little room to run, or `PASS`."""
        liberties = cython.declare(cython.int[2])
        if not self.board.find_two_liberties(stone, liberties):
            return PASS
        first, second = room_at(self.board, liberties[0], stone), room_at(self.board, liberties[1], stone)
        roomier: cython.int = second > first
        colour: cython.int = 1 - self.board.colour[stone]
        if min(first, second) <= LITTLE_ROOM and self.is_sound(liberties[roomier], colour):
            return liberties[roomier]
        if max(first, second) <= LITTLE_ROOM and self.is_sound(liberties[1 - roomier], colour):
            return liberties[1 - roomier]
        return PASS

    def shape_beside(self, rng: Random, last: cython.int, colour: cython.int) -> cython.int:
        dice, turn = rng.bits(), rng.below(8)  # A byte of the dice for each point.
        wanted: cython.int = 0
        way: cython.int
        for way in range(8):
            point = last + self.board.steps[way ^ turn]
            chance = self.as_reply[colour, self.board.shape[point]]
            wanted |= ((self.board.colour[point] == VACANT) & ((dice >> 8 * way & 255) < chance)) << way
        while wanted:
            point = last + self.board.steps[lowest_bit(wanted) ^ turn]
            if self.is_sound(point, colour):
                return point
            wanted &= wanted - 1
        return PASS

    def random_point(self, rng: Random, colour: cython.int) -> cython.int:
        """Draw a few times for a good shape. From there, play the first point that does no harm."""
        count = self.board.vacant_count
        index = rng.below(count)
        for _ in range(REDRAWS):
            if rng.below(256) < self.elsewhere[colour, self.board.shape[self.board.vacant[index]]]:
                break
            index = rng.below(count)
        for _ in range(count):
            point = self.board.vacant[index]
            if self.elsewhere[colour, self.board.shape[point]]:
                stones = self.stones_put_in_atari(point, colour)
                if stones <= 1:
                    return point
                if stones <= LARGEST_SACRIFICE and self.gives_atari(point, colour) and rng.below(256) < SACRIFICES:
                    return point
            index = index + 1 if index + 1 < count else 0
        return PASS

    def gives_atari(self, point: cython.int, colour: cython.int) -> cython.bint:
        liberties = cython.declare(cython.int[2])
        ways: cython.int = self.board.ways_to(point, 1 - colour) & NEIGHBOURS
        while ways:
            if self.board.find_two_liberties(point + self.board.steps[lowest_bit(ways) >> 1], liberties):
                return True
            ways &= ways - 1
        return False

    def is_sound(self, point: cython.int, colour: cython.int) -> cython.bint:
        return self.stones_put_in_atari(point, colour) == 0

    def stones_put_in_atari(self, point: cython.int, colour: cython.int) -> cython.int:
        """Return the size of the chain that a move would leave with one liberty: 0 if none, and `POINTS` if illegal.

        It multiplies by truth values, since branches here cannot be predicted.
        """
        if self.board.vacant_neighbours(point) >= 2:
            return 0
        liberties: cython.ulonglong = 0
        stones: cython.int = 1
        captures: cython.int = 0
        way: cython.int
        earlier: cython.int
        for way in range(4):
            beside = point + self.board.steps[way]
            head = self.board.points[beside].head
            ours: cython.int = self.board.colour[beside] == colour
            joins: cython.int = ours
            for earlier in range(way):
                joins &= self.board.points[point + self.board.steps[earlier]].head != head
            liberties += self.board.token(beside) * (self.board.colour[beside] == VACANT)
            liberties += self.board.points[head].liberties * joins - self.board.token(point) * ours
            stones += self.board.points[head].stones * joins
            captures |= (self.board.colour[beside] == 1 - colour) & self.board.only_liberty_is(beside, point)
        if (point == self.board.ko) | ((liberties == 0) & ~captures):
            return POINTS
        return stones * (self.board.is_one_point(liberties) & ~captures)
