"""English draughts, in the notation of PDN. Black, on squares 1 to 12, is player 0."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid, quote, suggest
from engine.games.domains.checkers_fen import read_fen
from engine.games.domains.records import bare_move

if TYPE_CHECKING:
    from engine.games.domains.checkers_board import (
        MOST_MOVES,
        QUIET_LIMIT,
        Board,
        apply_move,
        can_move,
        count_repeats,
        jumpers,
        list_moves,
        offset,
        playout_winner,
        steppers,
    )
    from engine.games.game import NOISY, OVER, TO_QUIETEN, Game
    from engine.native import bit, lowest_bit, memcpy, memmove, popcount, scramble
    from engine.rng import Random
else:
    from cython.cimports.engine.games.domains.checkers_board import (
        MOST_MOVES,
        QUIET_LIMIT,
        Board,
        apply_move,
        can_move,
        count_repeats,
        jumpers,
        list_moves,
        offset,
        playout_winner,
        steppers,
    )
    from cython.cimports.engine.games.game import NOISY, OVER, TO_QUIETEN, Game
    from cython.cimports.engine.native import bit, lowest_bit, memcpy, memmove, popcount, scramble
    from cython.cimports.engine.rng import Random

FEATURES = {
    "man": 100.0,
    "king": 135.0,
    "back_row": 9.0,  # A man that guards it, while the other player has men to crown.
    "centre": 4.0,  # A piece on one of the eight middle squares.
    "advanced": 3.0,  # A man in the other player's half.
    "mobility": 2.0,  # A plain move.
    "trading_down": 120.0,  # The lead in pieces, as a share of all that are left.
    "closing_in": 3.0,  # For the player who leads, each step by which a king is nearer to the other's pieces.
}
SCORE_SCALE = 200

OPENING = "B:W21-32:B1-12"
CENTRE = cython.declare(cython.const[cython.ulonglong], 0x198CC00)
BLACK_BACK_ROW = cython.declare(cython.const[cython.ulonglong], 0xF)
BLACK_HALF = cython.declare(cython.const[cython.ulonglong], 0x1FEFF)


def bit_of(square: int) -> int:
    return square - 1 + (square - 1) // 8


def square_of(index: int) -> int:
    return index + 1 - index // 9


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def steps_between(first: cython.int, second: cython.int) -> cython.int:
    first, second = first - first // 9, second - second // 9
    rows = first // 4 - second // 4
    columns = 2 * (first % 4 - second % 4) - (first // 4 % 2 - second // 4 % 2)
    return max(abs(rows), abs(columns))


@cython.final
@cython.cclass
class Checkers(Game):
    history: Board[1106]  # The plies that could still be repeated, and a horizon more.
    now: cython.pointer[Board]
    weights: cython.double[8]

    def __init__(self) -> None:
        super().__init__(
            max_moves=MOST_MOVES,
            slot_count=128,
            cell_count=32,
            unit="hundredths of a man",
            margin=70,
            score_scale=SCORE_SCALE,
        )
        self.now = self.history
        self.set_weights({})

    def copy(self) -> Game:
        twin: Checkers = Checkers()
        ply = self.now - self.history
        memcpy(twin.history, self.history, (ply + 1) * cython.sizeof(Board))
        twin.now, twin.weights = twin.history + ply, self.weights
        return twin

    def advance(self, move: int) -> None:
        self.play(move)
        self.now.quiet = quiet = min(self.now.quiet, QUIET_LIMIT)  # A record may go on past the draw for ever.
        memmove(self.history, self.now - quiet, (quiet + 1) * cython.sizeof(Board))
        self.now = self.history + quiet

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def player(self) -> cython.int:
        drawn: cython.bint = self.now.quiet >= QUIET_LIMIT or self.now.repeats >= 2
        return OVER if drawn or not can_move(self.now) else self.now.turn

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        return list_moves(self.now, out)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, move: cython.int) -> cython.void:
        self.now[1] = self.now[0]
        self.now += 1
        apply_move(self.now, move)
        self.now.repeats = count_repeats(self.now)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def undo(self) -> cython.void:
        self.now -= 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def payoff(self, player: cython.int) -> cython.double:
        return 0 if can_move(self.now) else -1 if player == self.now.turn else 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self) -> cython.ulonglong:
        return scramble(
            scramble(scramble(self.now.pieces[0]) + self.now.pieces[1]) + 2 * self.now.kings + self.now.turn
        )

    # Judging a position

    def set_weights(self, weights: dict[str, float]) -> None:
        for index, weight in enumerate((FEATURES | weights).values()):
            self.weights[index] = weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def evaluate(self) -> cython.double:
        black, white = popcount(self.now.pieces[0]), popcount(self.now.pieces[1])
        score = self.standing(0, BLACK_BACK_ROW, ~BLACK_HALF) - self.standing(1, BLACK_BACK_ROW << 31, BLACK_HALF)
        if black != white:
            score += self.weights[6] * (black - white) / (black + white)
            score += self.weights[7] * (self.closeness(0) if black > white else -self.closeness(1))
        return score

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def standing(self, player: cython.int, back_row: cython.ulonglong, far_half: cython.ulonglong) -> cython.double:
        pieces = self.now.pieces[player]
        men = pieces & ~self.now.kings
        guards = men & back_row if self.now.pieces[1 - player] & ~self.now.kings else 0
        mobility: cython.int = 0
        way: cython.int
        for way in range(4):
            mobility += popcount(steppers(self.now, player, way))
        return (
            self.weights[0] * popcount(men)
            + self.weights[1] * popcount(pieces ^ men)
            + self.weights[2] * popcount(guards)
            + self.weights[3] * popcount(pieces & CENTRE)
            + self.weights[4] * popcount(men & far_half)
            + self.weights[5] * mobility
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def closeness(self, player: cython.int) -> cython.int:
        total: cython.int = 0
        hunters = self.now.pieces[player] & self.now.kings
        while hunters:
            nearest: cython.int = 7
            prey = self.now.pieces[1 - player]
            while prey:
                nearest = min(nearest, steps_between(lowest_bit(hunters), lowest_bit(prey)))
                prey &= prey - 1
            total += 7 - nearest
            hunters &= hunters - 1
        return total

    # Depth-first search

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def ranked_moves(self, purpose: cython.int, out: cython.p_int, ranks: cython.p_int) -> cython.int:
        if purpose == TO_QUIETEN and not self.threatened():
            return 0
        count = list_moves(self.now, out)
        index: cython.int
        for index in range(count):
            jumps = out[index] >> 6 & 15
            ranks[index] = NOISY + 2000 * jumps if jumps else 0
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def threatened(self) -> cython.bint:
        return jumpers(self.now, self.now.turn) != 0  # A capture is compulsory, so the mover cannot stand still.

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_distance(self, ply: cython.int) -> cython.int:
        if self.now.repeats >= 2:
            return 0
        back: cython.int
        if self.now.repeats:
            for back in range(4, min(ply - 1, self.now.quiet) + 1, 2):
                earlier = self.now - back
                if earlier.pieces[0] == self.now.pieces[0] and earlier.pieces[1] == self.now.pieces[1]:
                    return 0
        return max(0, QUIET_LIMIT - self.now.quiet)

    def solving_cost(self) -> float | None:
        return math.inf

    # Sampling

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def playout(self, rng: Random, heavy: cython.bint, payoffs: cython.p_double) -> cython.void:
        winner = playout_winner(self.now, rng, heavy)
        payoffs[0] = 0 if winner < 0 else 1 - 2 * winner
        payoffs[1] = -payoffs[0]

    # Learning

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        """Number a move by its square and first step. Captures that part ways later share a slot."""
        index = 34 - (move & 63) if self.now.turn else move & 63
        return 4 * (index - index // 9) + (move >> 10 & 3 ^ 2 * self.now.turn)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """Write the squares from the mover's back row: 1 and 2 for one's own and the other's men, 3 and 4 for kings."""
        turn = self.now.turn
        square: cython.int
        for square in range(32):
            place = bit(34 - square - square // 8 if turn else square + square // 8)
            own: cython.int = (self.now.pieces[turn] & place) != 0
            other: cython.int = (self.now.pieces[1 - turn] & place) != 0
            out[square] = own + 2 * other + 2 * ((self.now.kings & place) != 0)

    def identity(self) -> str:
        return "checkers"

    # Notation

    def name(self, move: int) -> str:
        return ("x" if move >> 6 & 15 else "-").join([str(square) for square in route_of(move)])

    def parse(self, text: str) -> int:
        """Read a move. A capture may also be given by its two ends alone, if they tell it from the others."""
        spelt = bare_move(text).lower().rstrip("*!?")  # A star marks the only move that holds.
        if not re.fullmatch(r"[0-9]{1,2}( ?[-x:] ?[0-9]{1,2}){1,9}", spelt):
            raise Invalid(f"A move is its squares, such as 11-15 or 22x15x8, not {quote(text)}.")
        squares = [int(square) for square in re.split("[-x:]", spelt)]
        count = self.moves(self.scratch_moves)
        routes = {move: route_of(move) for move in [self.scratch_moves[index] for index in range(count)]}
        found = [move for move, route in routes.items() if route == squares]
        found = found or [move for move, route in routes.items() if [route[0], route.pop()] == squares]
        if len(found) == 1:
            return int(found[0])
        if found:
            raise Invalid(f"{quote(text)} could be {' or '.join([self.name(move) for move in found])}.")
        names = [self.name(move) for move in routes]
        if self.threatened():
            raise Invalid(f"A capture is compulsory, and is played to its end: {', '.join(names)}, not {quote(text)}.")
        raise Invalid(f"{quote(text)} is not a legal move here. {suggest(text, names)}")

    def claimable_draw(self) -> str | None:
        if self.player() != OVER or not can_move(self.now):
            return None
        return "threefold repetition" if self.now.repeats >= 2 else "the forty-move rule"

    def position(self) -> Any:
        sides = [
            ",".join(
                [
                    f"{'K' if self.now.kings & bit(bit_of(square)) else ''}{square}"
                    for square in range(1, 33)
                    if self.now.pieces[player] & bit(bit_of(square))
                ]
            )
            for player in range(2)
        ]
        return f"{'BW'[self.now.turn]}:W{sides[1]}:B{sides[0]}"


def route_of(move: int) -> list[int]:
    """List the square that a move starts from, and each that it lands on."""
    index, jumps = move & 63, move >> 6 & 15
    route = [square_of(index)]
    for step in range(max(jumps, 1)):
        index += offset(move >> 10 + 2 * step & 3) * (2 if jumps else 1)
        route.append(square_of(index))
    return route


def create(position: Any) -> Game:
    turn, sides = read_fen(OPENING if position is None else position)
    game: Checkers = Checkers()
    game.now.turn = turn
    for player, pieces in enumerate(sides):
        game.now.pieces[player] = sum([bit(bit_of(square)) for square in pieces])
        game.now.kings |= sum([bit(bit_of(square)) for square, is_king in pieces.items() if is_king])
    return game
