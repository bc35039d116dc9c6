"""The moves of a heavy playout: what a Go player answers at a glance."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.domains.go.patterns import urgent_shapes

if TYPE_CHECKING:
    from engine.games.domains.go.board import EDGE, PASS, VACANT, GoBoard
    from engine.games.domains.go.ladders import LadderReader
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.go.board import EDGE, PASS, VACANT, GoBoard
    from cython.cimports.engine.games.domains.go.ladders import LadderReader
    from cython.cimports.engine.rng import Random

URGENT_SHAPES = cython.declare(bytes, urgent_shapes())
LARGEST_SACRIFICE = cython.declare(cython.const[cython.int], 5)  # Stones. So many may be given up to kill an eye.


@cython.final
@cython.cclass
class GoPolicy:
    def __init__(self, board: GoBoard) -> None:
        self.board, self.ladders = board, LadderReader(board)
        self.urgent = URGENT_SHAPES

    def is_eye(self, point: cython.int, colour: cython.int) -> cython.bint:
        """Say whether a point is ringed by one's own stones, with too few of the other's diagonally to be false."""
        way: cython.int
        for way in range(4):
            beside = self.board.colour[point + self.board.steps[way]]
            if beside != colour and beside != EDGE:
                return False
        enemies: cython.int = 0
        on_edge: cython.int = 0
        for way in range(4, 8):
            enemies += self.board.colour[point + self.board.steps[way]] == 1 - colour
            on_edge |= self.board.colour[point + self.board.steps[way]] == EDGE
        return enemies + on_edge < 2

    def shape_at(self, point: cython.int) -> cython.int:
        """Return the colours around a point, two bits for each of the board's steps, the first highest."""
        shape: cython.int = 0
        way: cython.int
        for way in range(8):
            shape = shape << 2 | self.board.colour[point + self.board.steps[way]]
        return shape

    def stones_put_in_atari(self, point: cython.int, colour: cython.int) -> cython.int:
        """Return the size of the chain that a legal move would leave with one liberty, or 0 if it has more."""
        liberties: cython.ulonglong = 0
        stones: cython.int = 1
        way: cython.int
        for way in range(4):
            beside = point + self.board.steps[way]
            head = self.board.points[beside].head
            if self.board.colour[beside] == VACANT:
                liberties += self.board.token(beside)
            elif self.board.colour[beside] == colour:
                liberties -= self.board.token(point)
                if self.board.is_new_chain(point, way):
                    liberties += self.board.points[head].liberties
                    stones += self.board.points[head].stones
            elif self.board.colour[beside] != EDGE and self.board.only_liberty_is(beside, point):
                return 0  # It captures.
        return stones if self.board.lone_point(liberties) != PASS else 0

    def is_sound(self, point: cython.int, colour: cython.int) -> cython.bint:
        return self.board.allows(point, colour) and self.stones_put_in_atari(point, colour) == 0

    def choose(
        self, rng: Random, last: cython.int, before_last: cython.int, captured: cython.int, colour: cython.int
    ) -> cython.int:
        """Return the move of the first rule that has one. `last` took `captured` stones."""
        point: cython.int = self.vital_point(captured) if 3 <= captured <= 6 else PASS
        if point == PASS and last != PASS and rng.below(16):
            point = self.answer_atari(rng, last, colour)
        if point == PASS and last != PASS:
            point = self.urgent_shape_beside(rng, last, colour)
        if point == PASS and before_last != PASS:
            point = self.urgent_shape_beside(rng, before_last, colour)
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
        point = self.board.last_liberty(last)
        if point != PASS and point != self.board.ko:
            return point
        turn = rng.below(4)
        way: cython.int
        for way in range(4):
            stone = last + self.board.steps[way ^ turn]
            liberty = self.board.last_liberty(stone) if self.board.colour[stone] == colour else PASS
            if liberty == PASS:
                continue
            point = self.board.capture_beside(stone)
            if point != PASS:
                return point
            if self.is_sound(liberty, colour):
                if self.board.vacant_neighbours(liberty) != 2 or self.ladders.escapes(stone):
                    return liberty
        return PASS

    def urgent_shape_beside(self, rng: Random, last: cython.int, colour: cython.int) -> cython.int:
        turn = rng.below(8)
        way: cython.int
        for way in range(8):
            point = last + self.board.steps[way ^ turn]
            if (
                self.board.colour[point] == VACANT
                and self.urgent[self.shape_at(point)]
                and self.is_sound(point, colour)
            ):
                return point
        return PASS

    def random_point(self, rng: Random, colour: cython.int) -> cython.int:
        """Play anywhere that does no harm. An open point of the first line is drawn again, once."""
        count = self.board.vacant_count
        index = rng.below(count)
        if self.board.vacant_neighbours(self.board.vacant[index]) == 3 and self.board.is_on_edge(
            self.board.vacant[index]
        ):
            index = rng.below(count)
        for _ in range(count):
            point = self.board.vacant[index]
            if not self.is_eye(point, colour) and self.board.allows(point, colour):
                stones = self.stones_put_in_atari(point, colour)
                if stones <= 1 or stones <= LARGEST_SACRIFICE and rng.below(2):
                    return point
            index = index + 1 if index + 1 < count else 0
        return PASS
