"""Othello: the game, its evaluation, and what helps to solve its endings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid, quote
from engine.games.boards import EMPTY, grid_symmetries, read_board, write_board
from engine.games.domains.records import bare_move

if TYPE_CHECKING:
    from engine.games.domains.othello_board import (
        CORNERS,
        final_lead,
        flips_of,
        legal_squares,
        neighbours,
        play_out,
        stable_discs,
    )
    from engine.games.game import OVER, TO_QUIETEN, TO_SOLVE, Game
    from engine.native import bit, lowest_bit, popcount, scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.othello_board import (
        CORNERS,
        final_lead,
        flips_of,
        legal_squares,
        neighbours,
        play_out,
        stable_discs,
    )
    from cython.cimports.engine.games.game import OVER, TO_QUIETEN, TO_SOLVE, Game
    from cython.cimports.engine.native import bit, lowest_bit, popcount, scramble
    from cython.cimports.engine.rng import Random

# Each is one player's count less the other's. The weights are in discs of the final difference, and near to a
# least-squares fit to the results of self-play.
FEATURES = {
    "mobility": 1.5,  # A legal move.
    "frontier": -0.2,  # An empty square beside one's discs.
    "corner": 8.0,
    "corner_move": 3.5,  # A corner that one could take.
    "x_square": -8.0,  # A disc diagonally beside an empty corner.
    "c_square": -2.6,  # A disc on the edge beside an empty corner.
    "edge": -0.2,  # Any other disc on the edge.
    "stable": 1.3,  # A disc that can never be flipped.
    "disc": -0.6,
    "late_disc": 0.45,  # A disc, counted more as the board fills.
    "tempo": -1.5,  # Being the one to move.
}
SCORE_SCALE = 22
MARGIN = 7

PASS = cython.declare(cython.const[cython.int], 64)
EDGES = cython.declare(cython.const[cython.ulonglong], 0x7E8181818181817E)
TOP_LEFT_QUARTER = cython.declare(cython.const[cython.ulonglong], 0x0F0F0F0F)
CENTRE = (27, 28, 35, 36)
SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
MOVES = {name: square for square, name in enumerate(SQUARES)} | dict.fromkeys(("pass", "pa", "ps", "--"), PASS)

# How many squares must be empty for a dearer way of ranking moves to repay a solver.
EMPTIES_FOR_MOBILITY = cython.declare(cython.const[cython.int], 6)
EMPTIES_FOR_EVALUATION = cython.declare(cython.const[cython.int], 14)

# `legal` is the mover's squares. `mover` stays meaningful when the game is `over`.
Position: Any = cython.struct(
    own=cython.ulonglong, other=cython.ulonglong, legal=cython.ulonglong, mover=cython.int, over=cython.bint
)


@cython.final
@cython.cclass
class Othello(Game):
    """A move is a square in reading order, or `PASS`."""

    history: Position[128]  # At most a pass for each square.
    now: cython.pointer[Position]
    weights: cython.double[11]

    def __init__(self, own: int, other: int, mover: int) -> None:
        super().__init__(
            max_moves=60,
            won_on_points=True,
            slot_count=PASS + 1,
            cell_count=64,
            unit="discs",
            margin=MARGIN,
            score_scale=SCORE_SCALE,
        )
        self.now = self.history
        self.arrive(own, other, mover)
        self.set_weights({})

    def copy(self) -> Game:
        twin: Othello = Othello(self.now.own, self.now.other, self.now.mover)
        twin.weights = self.weights
        return twin

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def arrive(self, own: cython.ulonglong, other: cython.ulonglong, mover: cython.int) -> cython.void:
        now = self.now
        now.own, now.other, now.mover = own, other, mover
        now.legal = legal_squares(own, other)
        now.over = not now.legal and not legal_squares(other, own)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        return OVER if self.now.over else self.now.mover

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        squares = self.now.legal
        out[0] = PASS
        count: cython.int = 0
        while squares:
            out[count] = lowest_bit(squares)
            squares &= squares - 1
            count += 1
        return max(count, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        own, other, mover = self.now.own, self.now.other, self.now.mover
        if move != PASS:
            flips = flips_of(own, other, move)
            own |= flips | bit(move)
            other ^= flips
        self.now += 1
        self.arrive(other, own, 1 - mover)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.now -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        lead = popcount(self.now.own) - popcount(self.now.other)
        return ((lead > 0) - (lead < 0)) * (1 if player == self.now.mover else -1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        mixed: cython.ulonglong = scramble(self.now.own) + self.now.other
        return scramble(mixed) ^ -cython.cast(cython.longlong, self.now.mover)

    # Judging a position

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((FEATURES | weights).values()):
            self.weights[index] = weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        lead = self.expected_lead(self.now.own, self.now.other, self.now.legal)
        return -lead if self.now.mover else lead

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expected_lead(self, own: cython.ulonglong, other: cython.ulonglong, legal: cython.ulonglong) -> cython.double:
        """Evaluate a position for its mover."""
        filled = own | other
        replies = legal_squares(other, own)
        exposed = neighbours(CORNERS & ~filled)
        discs = difference(own, other, filled)
        stable = popcount(stable_discs(own, filled)) - popcount(stable_discs(other, filled)) if filled & CORNERS else 0
        return (
            self.weights[0] * difference(legal, replies, ~filled)
            + self.weights[1] * difference(neighbours(own), neighbours(other), ~filled)
            + self.weights[2] * difference(own, other, CORNERS)
            + self.weights[3] * difference(legal, replies, CORNERS)
            + self.weights[4] * difference(own, other, exposed & ~EDGES)
            + self.weights[5] * difference(own, other, exposed & EDGES)
            + self.weights[6] * difference(own, other, EDGES & ~exposed)
            + self.weights[7] * stable
            + self.weights[8] * discs
            + self.weights[9] * discs * (popcount(filled) / 64.0) ** 2
            + self.weights[10]
        )

    # Depth-first search

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def final_score(self) -> cython.double:
        lead = final_lead(self.now.own, self.now.other)
        return -lead if self.now.mover else lead

    def final_payoff(self, score: float) -> float:
        return (score > 0) - (score < 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        if purpose == TO_QUIETEN:
            return 0
        count = self.moves(out)
        ranks[0] = 0
        if count == 1:
            return count
        empty = ~(self.now.own | self.now.other)
        exposed = neighbours(CORNERS & empty) & ~CORNERS
        index: cython.int
        for index in range(count):
            square = out[index]
            ranks[index] = 400 * (CORNERS >> square & 1) - 300 * (exposed >> square & 1)
            if purpose == TO_SOLVE:
                ranks[index] = ranks[index] // 8 + self.promise_for_solver(square, empty)
        return count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def promise_for_solver(self, square: cython.int, empty: cython.ulonglong) -> cython.int:
        """Prefer the last word in a quarter of the board, and moves that leave few replies: their trees are small."""
        rank: cython.int = 100 * (popcount(empty & TOP_LEFT_QUARTER << (square & 36)) & 1)
        if popcount(empty) < EMPTIES_FOR_MOBILITY:
            return rank
        flips = flips_of(self.now.own, self.now.other, square)
        own, other = self.now.own | flips | bit(square), self.now.other ^ flips
        replies = legal_squares(other, own)
        rank -= 256 * (popcount(replies) + popcount(replies & CORNERS)) + 48 * popcount(neighbours(own) & empty)
        if popcount(empty) >= EMPTIES_FOR_EVALUATION:
            rank -= cython.cast(cython.int, max(-1e5, min(48 * self.expected_lead(other, own, replies), 1e5)))
        return rank

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bounds(self, target: cython.double, lower: cython.p_double, upper: cython.p_double) -> cython.void:
        own, other = self.now.own, self.now.other
        empty = ~(own | other)
        lower[0], upper[0] = -64, 64
        if not empty & (empty - 1):  # One square is left, for the mover or else for the other player.
            if self.now.legal:
                lower[0] = upper[0] = 2 * popcount(own | empty | flips_of(own, other, lowest_bit(empty))) - 64
            else:
                lower[0] = upper[0] = 64 - 2 * popcount(other | empty | flips_of(other, own, lowest_bit(empty)))
        elif target > 64 - 2 * popcount(other) + 2 * popcount(empty) and other & CORNERS:
            upper[0] = 64 - 2 * popcount(stable_discs(other, ~empty))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def plies_left(self) -> cython.int:
        return popcount(~(self.now.own | self.now.other))

    def solving_cost(self) -> float | None:
        return float(2.45 ** self.plies_left())

    # Sampling

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        lead = play_out(self.now.own, self.now.other, rng, heavy)
        payoffs[self.now.mover] = (lead > 0) - (lead < 0)
        payoffs[1 - self.now.mover] = (lead < 0) - (lead > 0)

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
        """Write 1 for the mover's discs and 2 for the other's."""
        square: cython.int
        for square in range(64):
            out[square] = (self.now.own >> square & 1) + 2 * (self.now.other >> square & 1)

    def symmetries(self) -> list[tuple[list[int], list[int]]]:
        return [(image, [*image, PASS]) for image in grid_symmetries(8, 8)]

    def identity(self) -> str:
        return "othello"

    # Notation

    def name(self, move: int) -> str:
        return "pass" if move == PASS else SQUARES[move]

    def parse(self, text: str) -> int:
        move = MOVES.get(bare_move(text).lower())
        legal = self.legal_moves()
        if move in legal:
            return int(move)
        if move is None:
            reason = f"A move is a square from a1 to h8, or pass, not {quote(text)}."
        elif move == PASS:
            reason = "Only a player with no move may pass."
        else:
            reason = f"{self.name(move)} {'is taken' if self.cell_values()[move] else 'flips no disc'}."
        raise Invalid(f"{reason} Choose from {', '.join([self.name(square) for square in legal])}.")

    def replay(self, text: str) -> None:
        if self.legal_moves() == [PASS] and bare_move(text).lower() in SQUARES:
            self.advance(PASS)  # Most records leave it out.
        super().replay(text)

    def position(self) -> Any:
        mover = self.now.mover
        return write_board([(EMPTY, mover, 1 - mover)[cell] for cell in self.cell_values()], 8, mover)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def difference(own: cython.ulonglong, other: cython.ulonglong, region: cython.ulonglong) -> cython.int:
    return popcount(own & region) - popcount(other & region)


def create(position: Any) -> Game:
    if position is None:
        return Othello(bit(28) | bit(35), bit(27) | bit(36), 0)
    board = read_board(position, 8, 8)
    if EMPTY in [board.owners[square] for square in CENTRE]:
        raise Invalid("The four middle squares hold discs from the start of the game.", "rows")
    # Without passes, black moves whenever the number of discs is even.
    mover = board.owners.count(EMPTY) % 2 if board.player is None else board.player
    own = sum([bit(square) for square, owner in enumerate(board.owners) if owner == mover])
    other = sum([bit(square) for square, owner in enumerate(board.owners) if owner == 1 - mover])
    return Othello(own, other, mover)
