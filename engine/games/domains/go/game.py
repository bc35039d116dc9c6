"""Go with area scoring, no suicide and positional superko. After two passes every stone counts as alive."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.domains.go.notation import name_point
from engine.games.domains.grids import EMPTY, StoneGrid, read_grid

if TYPE_CHECKING:
    from engine.games.domains.go.board import BLACK, PASS, POINTS, VACANT, GoBoard
    from engine.games.game import HORIZON, OVER, Game
    from engine.memory import Block
    from engine.native import memcpy, scramble

    GoPly: Any
else:
    from cython.cimports.engine.games.domains.go.board import BLACK, PASS, POINTS, VACANT, GoBoard
    from cython.cimports.engine.games.game import HORIZON, OVER, Game
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, scramble

BUCKETS = cython.declare(cython.const[cython.int], 4096)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def stone_hash(point: cython.int, colour: cython.int) -> cython.ulonglong:
    return scramble(2 * point + colour)


@cython.final
@cython.cclass
class Go(Game):
    """A move is a point of the board, or `PASS`."""

    if TYPE_CHECKING:  # Declared in the .pxd.
        seen: Any
        prisoners: Any

    def __init__(self, size: int, komi: float) -> None:
        super().__init__(max_moves=size * size + 1)
        self.board = GoBoard(size)
        self.size, self.komi, self.turn = size, komi, BLACK
        self.history = Block()
        self.prisoner_count = 0
        self.stand_at(0)

    def stand_at(self, ply: cython.longlong) -> None:
        """Point `now` at a ply of the history, with room for a horizon more."""
        if not self.history.make_room((ply + HORIZON + 1) * cython.sizeof(GoPly)):
            raise MemoryError
        self.first = cython.cast(cython.pointer[GoPly], self.history.data)
        self.now = self.first + ply

    def copy(self) -> Game:
        twin: Go = Go(self.board.size, self.komi)
        twin.board.copy_from(self.board)
        twin.stand_at(self.now - self.first)
        memcpy(twin.first, self.first, (self.now - self.first + 1) * cython.sizeof(GoPly))
        twin.turn, twin.seen = self.turn, self.seen
        return twin

    def advance(self, move: int) -> None:
        self.play(move)
        self.prisoner_count = 0
        self.stand_at(self.now - self.first)

    def player(self) -> cython.int:
        return OVER if self.now.passes == 2 else self.turn

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        count: cython.int = 0
        point: cython.int
        for point in range(self.board.extent):
            if self.board.colour[point] == VACANT and self.board.allows(point, self.turn) and not self.repeats(point):
                out[count] = point
                count += 1
        out[count] = PASS
        return count + 1

    def move_before_last(self) -> cython.int:
        return (self.now - 1).move if self.now > self.first else PASS

    def repeats(self, point: cython.int) -> cython.bint:
        """Say whether a move would bring back the stones of an earlier position."""
        stones = self.now.stones ^ stone_hash(point, self.turn)
        way: cython.int
        for way in range(4):
            stone = point + self.board.steps[way]
            head = self.board.points[stone].head
            if self.board.colour[stone] == 1 - self.turn and self.board.only_liberty_is(stone, point):
                if self.board.is_new_chain(point, way):
                    for _ in range(self.board.points[head].stones):
                        stones ^= stone_hash(stone, 1 - self.turn)
                        stone = self.board.points[stone].next
        earlier: cython.int = self.seen[stones % BUCKETS]
        while earlier and self.first[earlier - 1].stones != stones:
            earlier = self.first[earlier - 1].next_in_bucket
        return earlier != 0

    def play(self, move: cython.int) -> cython.void:
        before = self.now
        self.now += 1
        before.next_in_bucket = self.seen[before.stones % BUCKETS]
        self.seen[before.stones % BUCKETS] = self.now - self.first
        unfilled: cython.int = self.board.vacant_count - (move != PASS)
        self.board.play(move, self.turn)
        stones = before.stones if move == PASS else before.stones ^ stone_hash(move, self.turn)
        index: cython.int
        for index in range(unfilled, self.board.vacant_count):
            stones ^= stone_hash(self.board.vacant[index], 1 - self.turn)
            self.prisoners[self.prisoner_count] = self.board.vacant[index]
            self.prisoner_count += 1
        self.now.stones, self.now.trail = stones, before.trail + scramble(~before.stones)
        self.now.move, self.now.ko, self.now.captured = move, self.board.ko, self.board.vacant_count - unfilled
        self.now.passes = before.passes + 1 if move == PASS else 0
        self.turn ^= 1

    def undo(self) -> cython.void:
        self.turn ^= 1
        if self.now.move != PASS:
            self.board.take_back(self.now.move)
        for _ in range(self.now.captured):
            self.prisoner_count -= 1
            self.board.put(self.prisoners[self.prisoner_count], 1 - self.turn)
        self.now -= 1
        self.seen[self.now.stones % BUCKETS] = self.now.next_in_bucket
        self.board.ko = self.now.ko

    def payoff(self, player: cython.int) -> cython.double:
        return self.black_payoff(self.board) if player == BLACK else -self.black_payoff(self.board)

    def black_payoff(self, board: GoBoard) -> cython.double:
        lead = board.area_lead()
        return 1 if lead > self.komi else -1 if lead < self.komi else 0

    def black_lead(self) -> float:
        """Return Black's area less White's and the komi."""
        return float(self.board.area_lead() - self.komi)

    def key(self) -> cython.ulonglong:
        return self.now.stones ^ self.now.trail ^ scramble(2 * (POINTS + self.now.passes) + self.turn)

    def move_at(self, index: int | None) -> int:
        """Return the move for a place in reading order. None is a pass."""
        return int(PASS if index is None else self.board.point_at(index))

    def index_of(self, move: int) -> int | None:
        row, column = divmod(move, int(self.board.stride))
        return None if move == PASS else (row - 1) * self.size + column - 1

    def objection(self, point: int) -> str | None:
        """Say what makes a stone on this point illegal, if anything."""
        if self.board.colour[point] != VACANT:
            return "is already taken"
        if self.repeats(point):
            return "would repeat an earlier position, which the ko rule forbids"
        return None if self.board.allows(point, self.turn) else "would be suicide: the stone would have no liberty"

    def grid(self) -> StoneGrid:
        colours = [self.board.colour[self.board.point_at(index)] for index in range(self.size * self.size)]
        return StoneGrid([EMPTY if colour == VACANT else colour for colour in colours], self.size, self.turn)


def create(position: Any, size: int, komi: float) -> Game:
    game: Go = Go(size, komi)
    if position is None:
        return game
    board = read_grid(position, size, size)
    stones = {game.board.point_at(index): owner for index, owner in enumerate(board.owners) if owner != EMPTY}
    point: cython.int
    for point, colour in stones.items():
        game.board.put(point, colour)
        game.now.stones ^= stone_hash(point, colour)
    for point in stones:
        if game.board.points[game.board.points[point].head].liberties == 0:
            raise Invalid(
                f"The stone on {name_point(game.index_of(point), size)} has no liberty.",
                "rows",
                point // (size + 1) - 1,
            )
    game.turn = board.stated_player()
    return game
