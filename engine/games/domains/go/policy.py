"""What a Go player sees at a glance: the moves of a heavy playout, and the priors of a search."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

from engine.games.domains.go.patterns import urgent_shapes

if TYPE_CHECKING:
    from engine.games.domains.go.board import EDGE, PASS, VACANT, WHITE, GoBoard
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.go.board import EDGE, PASS, VACANT, WHITE, GoBoard
    from cython.cimports.engine.rng import Random

URGENT_SHAPES = cython.declare(bytes, urgent_shapes())
LARGEST_SACRIFICE = cython.declare(cython.const[cython.int], 5)  # Stones. So many may be given up to kill an eye.


@cython.final
@cython.cclass
class GoPolicy:
    def __init__(self, board: GoBoard) -> None:
        self.board = board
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

    def has_urgent_shape(self, point: cython.int) -> cython.bint:
        shape: cython.int = 0
        way: cython.int
        for way in range(8):
            shape = shape << 2 | self.board.colour[point + self.board.steps[way]]
        return self.urgent[shape]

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

    def answer_atari(self, rng: Random, last: cython.int, colour: cython.int) -> cython.int:
        """Return a move that takes the last stone or saves a chain that it attacks, or `PASS`."""
        liberty = self.board.last_liberty(last)
        if liberty != PASS and liberty != self.board.ko:
            return liberty
        turn = rng.below(4)
        way: cython.int
        other_way: cython.int
        for way in range(4):
            stone = last + self.board.steps[way ^ turn]
            liberty = self.board.last_liberty(stone) if self.board.colour[stone] == colour else PASS
            if liberty == PASS:
                continue
            for _ in range(self.board.points[self.board.points[stone].head].stones):
                for other_way in range(4):
                    attacker = stone + self.board.steps[other_way]
                    if self.board.colour[attacker] == 1 - colour:
                        capture = self.board.last_liberty(attacker)
                        if capture != PASS and capture != self.board.ko:
                            return capture
                stone = self.board.points[stone].next
            if self.is_sound(liberty, colour):
                return liberty
        return PASS

    def choose(self, rng: Random, last: cython.int, colour: cython.int) -> cython.int:
        """Answer an atari, or else an urgent shape beside the last move, or else play anywhere that does no harm."""
        point: cython.int
        index: cython.int
        if last != PASS:
            point = self.answer_atari(rng, last, colour) if rng.below(16) else PASS
            if point != PASS:
                return point
            turn = rng.below(8)
            for index in range(8):
                point = last + self.board.steps[index ^ turn]
                if self.board.colour[point] == VACANT and self.has_urgent_shape(point) and self.is_sound(point, colour):
                    return point
        count = self.board.vacant_count
        index = rng.below(count)
        for _ in range(count):
            point = self.board.vacant[index]
            if not self.is_eye(point, colour) and self.board.allows(point, colour):
                stones = self.stones_put_in_atari(point, colour)
                if stones <= 1 or stones <= LARGEST_SACRIFICE and rng.below(2):
                    return point
            index = index + 1 if index + 1 < count else 0
        return PASS

    def prior(self, point: cython.int, last: cython.int, colour: cython.int) -> cython.float:
        """Guess what a legal move is worth, from -1 to 1."""
        if point == PASS:
            return -0.7
        if self.is_eye(point, colour):
            return -1
        if self.stones_put_in_atari(point, colour):
            return -0.6
        worth: cython.float = 0.3 if self.has_urgent_shape(point) else 0
        way: cython.int
        for way in range(4):
            beside = point + self.board.steps[way]
            if self.board.colour[beside] <= WHITE and self.board.only_liberty_is(beside, point):
                worth += 0.3 if self.board.points[self.board.points[beside].head].stones == 1 else 0.6
        stride = self.board.stride
        row, column = point // stride, point % stride
        if last != PASS:
            distance = abs(row - last // stride) + abs(column - last % stride)
            worth += 0.25 if distance <= 2 else 0.1 if distance == 3 else 0
        line = min(row, column, stride - row, stride - column)
        if line <= 4 and self.board.size >= 7 and self.is_open_ground(point):
            worth += -0.7 if line == 1 else -0.4 if line == 2 else 0.15
        return min(worth, 1)

    def is_open_ground(self, point: cython.int) -> cython.bint:
        """Say whether no stone stands within two steps."""
        way: cython.int
        for way in range(8):
            near = self.board.colour[point + self.board.steps[way]]
            if (
                near <= WHITE
                or way < 4
                and near != EDGE
                and self.board.colour[point + 2 * self.board.steps[way]] <= WHITE
            ):
                return False
        return True
