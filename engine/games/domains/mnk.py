"""The m,n,k-games, such as tic-tac-toe and gomoku: the first with k or more stones in a row wins."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid, quote
from engine.games.boards import grid_symmetries, read_board, write_board
from engine.games.domains.records import bare_move

if TYPE_CHECKING:
    from engine.games.domains.mnk_board import VACANT, MnkBoard
    from engine.games.game import HOPELESS, NOISY, OVER, TO_QUIETEN, TO_SEARCH, WIN, Game
    from engine.games.placement import PlacementGame
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.mnk_board import VACANT, MnkBoard
    from cython.cimports.engine.games.game import HOPELESS, NOISY, OVER, TO_QUIETEN, TO_SEARCH, WIN, Game
    from cython.cimports.engine.games.placement import PlacementGame
    from cython.cimports.engine.rng import Random

# Each counts windows: k points in a line that hold one player's stones only.
FEATURES = {
    "one_short": 20.0,  # A window that lacks one stone.
    "two_short": 10.0,
    "three_short": 3.0,
    "four_short": 0.5,
    "initiative": 10.0,  # Added for each window that lacks two and belongs to the mover.
    "momentum": 1.5,  # The same for those that lack three.
}
SCORE_SCALE = 100

LETTERS = "abcdefghijklmnopqrs"
SMALL_BOARD = cython.declare(cython.const[cython.int], 30)  # Points. Here every move deserves a search.
DOUBLE_THREAT = cython.declare(cython.const[cython.int], 150)  # The promise of a four with an open three, or better.
GLANCES = cython.declare(cython.const[cython.int], 10)  # Points that a heavy playout looks at for each move.


@cython.final
@cython.cclass
class Mnk(PlacementGame):
    """A move is a point, numbered in reading order."""

    board: MnkBoard
    weights: cython.double[6]

    def __init__(self, rows: int, columns: int, k: int) -> None:
        size = rows * columns
        super().__init__(
            max_moves=size + 1,
            slot_count=size,
            cell_count=size,
            margin=60 if size > SMALL_BOARD else 0,
            score_scale=SCORE_SCALE,
        )
        self.board = MnkBoard(rows, columns, k)
        self.set_weights({})

    def copy(self) -> Game:
        twin: Mnk = Mnk(self.board.rows, self.board.columns, self.board.k)
        index: cython.int
        for index in range(self.board.count):
            point = self.board.stones[index]
            twin.board.put(point, self.board.owner[point])
        twin.weights = self.weights
        return twin

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        turn = self.board.count & 1
        return OVER if self.board.has_line(1 - turn) or self.board.count == self.board.size else turn

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        count: cython.int = 0
        point: cython.int
        for point in range(self.board.size):
            out[count] = point
            count += self.board.owner[point] == VACANT
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.board.put(move, self.board.count & 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.board.take_last()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return 1 if self.board.has_line(player) else -1 if self.board.has_line(1 - player) else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return ~self.board.key

    # Judging a position

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((FEATURES | weights).values()):
            self.weights[index] = weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        turn, k = self.board.count & 1, self.board.k
        score: cython.double = 0
        short: cython.int
        for short in range(1, min(5, k)):
            own, other = self.board.open_windows[turn][k - short], self.board.open_windows[1 - turn][k - short]
            score += self.weights[short - 1] * (own - other)
            if 2 <= short <= 3:
                score += self.weights[short + 2] * own
        return -score if turn else score

    # Depth-first search

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forced_point(self) -> cython.int:
        """Return a point that wins at once, or else one that stops the other player from doing so, or else -1."""
        point = self.board.winning_point(self.board.count & 1)
        return point if point >= 0 else self.board.winning_point(1 - (self.board.count & 1))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        out[0], ranks[0] = self.forced_point(), NOISY
        if out[0] >= 0:
            return 1
        if purpose == TO_QUIETEN:
            return self.double_threats(out, ranks)
        count = self.moves(out)
        best: cython.int = 0
        index: cython.int
        for index in range(count):
            ranks[index] = self.glance(out[index])
            best = max(best, ranks[index])
        for index in range(count):
            if purpose == TO_SEARCH and self.board.size > SMALL_BOARD and 4 * ranks[index] < best:
                ranks[index] += HOPELESS - best
            else:
                ranks[index] = min(50 * ranks[index], NOISY - 1)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def glance(self, point: cython.int) -> cython.int:
        """Return a point's promise, or 0 if it is far from all stones. On an empty board the middle is best."""
        if self.board.count == 0:
            across = abs(2 * (point % self.board.columns) + 1 - self.board.columns)
            down = abs(2 * (point // self.board.columns) + 1 - self.board.rows)
            return 64 >> min(across + down, 8)
        return self.board.promise(point, self.board.count & 1) if self.board.is_near_a_stone(point) else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def double_threats(self, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        """List the moves that force a reply and promise more besides."""
        turn, k = self.board.count & 1, self.board.k
        if k < 3 or self.board.open_windows[turn][k - 2] == 0:
            return 0
        count: cython.int = 0
        point: cython.int
        for point in range(self.board.size):
            if self.board.owner[point] == VACANT and self.board.makes_a_threat(point, turn):
                out[count], ranks[count] = point, NOISY + self.board.promise(point, turn)
                count += ranks[count] >= NOISY + DOUBLE_THREAT
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        turn = self.board.count & 1
        own, other = self.stones_lacking(turn), self.stones_lacking(1 - turn)
        left = self.board.size - self.board.count
        upper[0] = WIN - (2 * own - 1) if 2 * own - 1 <= left else 0
        lower[0] = WIN - 1 if own == 1 else 2 * other - WIN if 2 * other <= left else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def stones_lacking(self, player: cython.int) -> cython.int:
        """Return the fewest stones that could complete a line: more than the board holds if none can."""
        short: cython.int
        for short in range(1, self.board.k + 1):
            if self.board.open_windows[player][self.board.k - short]:
                return short
        return self.board.size + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def threatened(self) -> cython.bint:
        return self.board.open_windows[1 - (self.board.count & 1)][self.board.k - 1] > 0

    def solving_cost(self) -> float | None:
        vacant = self.board.size - self.board.count
        return float(2.0**vacant) if vacant <= 40 else math.inf

    # Sampling

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        before = self.board.count
        if heavy or self.player() == OVER:
            while self.player() != OVER:
                point = self.forced_point()
                if point < 0:
                    point = self.likely_point(rng)
                self.first_mover[point] = self.board.count & 1
                self.play(point)
            payoffs[0] = self.payoff(0)
            while self.board.count > before:
                self.undo()
        else:
            winner = self.board.winner_at_random(rng)
            payoffs[0] = 0 if winner < 0 else 1 - 2 * winner
        payoffs[1] = -payoffs[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def likely_point(self, rng: Random) -> cython.int:
        """Pick the most promising of a few points in line with the latest stones, or else any point."""
        best: cython.int = -1
        best_promise: cython.int = -1
        columns = self.board.columns
        for _ in range(GLANCES if self.board.count else 0):
            anchor: cython.int = self.board.stones[self.board.count - 1 - rng.below(min(self.board.count, 3))]
            reach = 1 + rng.below(3) // 2
            row = anchor // columns + reach * (rng.below(3) - 1)
            column = anchor % columns + reach * (rng.below(3) - 1)
            point = row * columns + column
            if 0 <= row < self.board.rows and 0 <= column < columns and self.board.owner[point] == VACANT:
                promise = self.board.promise(point, self.board.count & 1)
                if promise > best_promise:
                    best, best_promise = point, promise
        while best < 0 or self.board.owner[best] != VACANT:
            best = rng.below(self.board.size)
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def priors(self, moves: cython.p_int, count: cython.int, out: cython.p_float) -> cython.void:
        best: cython.float = 1
        index: cython.int
        for index in range(count):
            out[index] = self.glance(moves[index])
            best = max(best, out[index])
        for index in range(count):
            out[index] = 2 * out[index] / best - 1

    # Learning

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return move

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the rows from the top: 1 for the mover's stones and 2 for the other's."""
        point: cython.int
        for point in range(self.board.size):
            owner = self.board.owner[point]
            out[point] = 0 if owner == VACANT else 1 + (owner != self.board.count & 1)

    def symmetries(self) -> list[tuple[list[int], list[int]]]:
        return [(image, image) for image in grid_symmetries(self.board.rows, self.board.columns)]

    def identity(self) -> str:
        shape = self.board.rows, self.board.columns, self.board.k
        return "tic_tac_toe" if shape == (3, 3, 3) else "mnk(rows={}, columns={}, k={})".format(*shape)

    # Notation

    def name(self, move: int) -> str:
        row, column = divmod(move, int(self.board.columns))
        return f"{LETTERS[column]}{row + 1}"

    def parse(self, text: str) -> int:
        found = re.fullmatch(r"([a-s])([1-9][0-9]?)", bare_move(text).lower())
        if not found or LETTERS.index(found[1]) >= self.board.columns or int(found[2]) > self.board.rows:
            raise Invalid(f"A move is a point from a1 to {self.name(self.board.size - 1)}, not {quote(text)}.")
        point = (int(found[2]) - 1) * self.board.columns + LETTERS.index(found[1])
        if self.board.owner[point] != VACANT:
            raise Invalid(f"{self.name(point)} is already taken.")
        return int(point)

    def position(self) -> Any:
        owners = [self.board.owner[point] for point in range(self.board.size)]
        return write_board(owners, self.board.columns, self.board.count & 1)


def create(position: Any, rows: int, columns: int, k: int) -> Game:
    game: Mnk = Mnk(rows, columns, k)
    if position is None:
        return game
    board = read_board(position, rows, columns)
    player = board.alternating_player()
    stones = [[point for point, owner in enumerate(board.owners) if owner == side] for side in (0, 1)]
    last_moves = stones[1 - player]
    for side in 0, 1:
        for point in stones[side]:
            game.board.put(point, side)
    if game.board.has_line(player):
        raise Invalid(f"{'XO'[player]} has {k} in a row, so {'OX'[player]} cannot have moved last.", "rows")
    if game.board.has_line(1 - player) and not any(map(game.board.is_in_every_line, last_moves)):
        raise Invalid(f"{'OX'[player]} had {k} in a row before the last move, and the game would have ended.", "rows")
    return game
