"""Go with area scoring, no suicide and positional superko. After two passes every stone counts as alive."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.boards import EMPTY, grid_symmetries, read_board, write_board
from engine.games.domains.go_notation import LETTERS, read_point

if TYPE_CHECKING:
    from engine.games.domains.go_board import BLACK, PASS, POINTS, VACANT, WHITE, GoBoard
    from engine.games.domains.go_policy import GoPolicy
    from engine.games.game import HORIZON, OVER, Game
    from engine.games.placement import NOBODY, PlacementGame
    from engine.memory import Block
    from engine.native import memcpy, scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.go_board import BLACK, PASS, POINTS, VACANT, WHITE, GoBoard
    from cython.cimports.engine.games.domains.go_policy import GoPolicy
    from cython.cimports.engine.games.game import HORIZON, OVER, Game
    from cython.cimports.engine.games.placement import NOBODY, PlacementGame
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy, scramble
    from cython.cimports.engine.rng import Random

FEATURES = {
    "stone": 1.0,
    "influence": 1.0,  # A vacant point with more of one's own stones around it than of the other's.
    "stone_in_atari": -1.0,
}

BUCKETS = cython.declare(cython.const[cython.int], 4096)

# A position of the game, and the move that led to it.
Ply: Any = cython.struct(
    stones=cython.ulonglong,  # A hash of the stones alone, for superko.
    trail=cython.ulonglong,  # A hash of all the positions so far, which decide what is legal.
    next_in_bucket=cython.int,  # What `seen` held before this ply went into it.
    move=cython.short,
    ko=cython.short,
    passes=cython.short,
    captured=cython.short,
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def stone_hash(point: cython.int, colour: cython.int) -> cython.ulonglong:
    return scramble(2 * point + colour)


@cython.final
@cython.cclass
class Go(PlacementGame):
    """A move is a point of the board, or `PASS`."""

    board: GoBoard
    policy: GoPolicy
    sandbox: GoBoard  # Playouts need no undo, so they run on a copy.
    sandbox_policy: GoPolicy
    komi: cython.double
    turn: cython.int
    history: Block
    first: cython.pointer[Ply]
    now: cython.pointer[Ply]
    seen: cython.int[4096]  # For some bits of a hash, one more than the latest earlier ply that has them, or 0.
    prisoners: cython.short[1445]  # Captured since the last `advance`: at most a board's worth and one for each ply.
    prisoner_count: cython.int
    weights: cython.double[3]

    def __init__(self, size: int, komi: float) -> None:
        super().__init__(
            max_moves=size * size + 1, slot_count=size * size + 1, cell_count=size * size + 2, score_scale=3 * size
        )
        self.board, self.sandbox = GoBoard(size), GoBoard(size)
        self.policy, self.sandbox_policy = GoPolicy(self.board), GoPolicy(self.sandbox)
        self.komi = komi
        self.history = Block()
        self.stand_at(0)
        self.set_weights({})

    def stand_at(self, ply: cython.longlong) -> None:
        """Point `now` at a ply of the history, with room for a horizon more."""
        if not self.history.make_room((ply + HORIZON + 1) * cython.sizeof(Ply)):
            raise MemoryError
        self.first = cython.cast(cython.pointer[Ply], self.history.data)
        self.now = self.first + ply

    def copy(self) -> Game:
        twin: Go = Go(self.board.size, self.komi)
        twin.board.copy_from(self.board)
        twin.stand_at(self.now - self.first)
        memcpy(twin.first, self.first, (self.now - self.first + 1) * cython.sizeof(Ply))
        twin.turn, twin.seen, twin.weights = self.turn, self.seen, self.weights
        return twin

    def advance(self, move: int) -> None:
        self.play(move)
        self.prisoner_count = 0
        self.stand_at(self.now - self.first)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return self.black_payoff(self.board) if player == BLACK else -self.black_payoff(self.board)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def black_payoff(self, board: GoBoard) -> cython.double:
        lead = board.area_lead()
        return 1 if lead > self.komi else -1 if lead < self.komi else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return self.now.stones ^ self.now.trail ^ scramble(2 * (POINTS + self.now.passes) + self.turn)

    # Judging a position

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((FEATURES | weights).values()):
            self.weights[index] = weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        score: cython.double = -self.komi
        point: cython.int
        way: cython.int
        for point in range(self.board.extent):
            colour = self.board.colour[point]
            if colour <= WHITE:
                worth: cython.double = self.weights[0] + self.weights[2] * (self.board.last_liberty(point) != PASS)
                score += worth if colour == BLACK else -worth
            elif colour == VACANT:
                lead: cython.int = 0
                for way in range(8):
                    near = self.board.colour[point + self.board.steps[way]]
                    lead += (near == BLACK) - (near == WHITE)
                score += self.weights[1] * ((lead > 0) - (lead < 0))
        return score

    def solving_cost(self) -> float | None:
        return None if self.board.size <= 3 else math.inf

    # Sampling

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        self.sandbox.copy_from(self.board)
        if not heavy or self.now.passes == 2:
            self.sandbox.play_at_random(rng, self.turn, self.now.passes)
        else:
            colour = self.turn
            move: cython.int = self.now.move
            passes: cython.int = 0
            left = 3 * self.board.size * self.board.size
            while left and passes < 2:
                move = self.sandbox_policy.choose(rng, move, colour)
                self.sandbox.play(move, colour)
                if move != PASS and self.first_mover[move] == NOBODY:
                    self.first_mover[move] = colour
                passes = passes + 1 if move == PASS else 0
                colour ^= 1
                left -= 1
        payoffs[BLACK] = self.black_payoff(self.sandbox)
        payoffs[WHITE] = -payoffs[BLACK]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        index: cython.int
        for index in range(count):
            out[index] = self.policy.prior(moves[index], self.now.move, self.turn)

    # Learning

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        size, stride = self.board.size, self.board.stride
        return size * size if move == PASS else (move // stride - 1) * size + move % stride - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write 1 for the mover's stones and 2 for the other's; then who has the komi, and whether a pass would end."""
        area = self.board.size * self.board.size
        index: cython.int
        for index in range(area):
            colour = self.board.colour[self.board.point_at(index)]
            out[index] = 0 if colour == VACANT else 1 + (colour != self.turn)
        out[area], out[area + 1] = self.turn, self.now.passes

    def symmetries(self) -> list[tuple[list[int], list[int]]]:
        area = self.board.size * self.board.size
        images = grid_symmetries(self.board.size, self.board.size)
        return [([*image, area, area + 1], [*image, area]) for image in images]

    def identity(self) -> str:
        return f"go(size={self.board.size}, komi={self.komi:g})"

    # Notation

    def name(self, move: int) -> str:
        row, column = divmod(move, int(self.board.stride))
        return "pass" if move == PASS else f"{LETTERS[column - 1]}{self.board.stride - row}"

    def parse(self, text: str) -> int:
        if (index := read_point(text, self.board.size, self.turn)) is None:
            return int(PASS)
        point = self.board.point_at(index)
        name = self.name(point)
        if self.board.colour[point] != VACANT:
            raise Invalid(f"{name} is already taken.")
        if self.repeats(point):
            raise Invalid(f"{name} would repeat an earlier position, which the ko rule forbids.")
        if not self.board.allows(point, self.turn):
            raise Invalid(f"{name} would be suicide: the stone would have no liberty.")
        return int(point)

    def position(self) -> Any:
        colours = [self.board.colour[self.board.point_at(index)] for index in range(self.board.size**2)]
        return write_board([EMPTY if colour == VACANT else colour for colour in colours], self.board.size, self.turn)


def create(position: Any, size: int, komi: float) -> Game:
    game: Go = Go(size, komi)
    if position is None:
        return game
    board = read_board(position, size, size)
    stones = {game.board.point_at(index): owner for index, owner in enumerate(board.owners) if owner != EMPTY}
    point: cython.int
    for point, colour in stones.items():
        game.board.put(point, colour)
        game.now.stones ^= stone_hash(point, colour)
    for point in stones:
        if game.board.points[game.board.points[point].head].liberties == 0:
            raise Invalid(f"The stone on {game.name(point)} has no liberty.", "rows", point // (size + 1) - 1)
    game.turn = board.stated_player()
    return game
