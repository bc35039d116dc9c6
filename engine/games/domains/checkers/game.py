"""The rules of English draughts. Black, on squares 1 to 12, is player 0."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.games.domains.checkers.fen import Pieces, read_fen

if TYPE_CHECKING:
    from engine.games.domains.checkers.board import (
        MOST_MOVES,
        QUIET_LIMIT,
        apply_move,
        can_move,
        count_repeats,
        list_moves,
        offset,
    )
    from engine.games.game import OVER, Game
    from engine.native import bit, memcpy, memmove, scramble

    CheckersBoard: Any
else:
    from cython.cimports.engine.games.domains.checkers.board import (
        MOST_MOVES,
        QUIET_LIMIT,
        apply_move,
        can_move,
        count_repeats,
        list_moves,
        offset,
    )
    from cython.cimports.engine.games.game import OVER, Game
    from cython.cimports.engine.native import bit, memcpy, memmove, scramble

OPENING = "B:W21-32:B1-12"


@cython.final
@cython.cclass
class Checkers(Game):
    if TYPE_CHECKING:  # Declared in the .pxd.
        history: Any

    def __init__(self) -> None:
        super().__init__(max_moves=MOST_MOVES)
        self.now = self.history

    def copy(self) -> Game:
        twin: Checkers = Checkers()
        ply = self.now - self.history
        memcpy(twin.history, self.history, (ply + 1) * cython.sizeof(CheckersBoard))
        twin.now = twin.history + ply
        return twin

    def advance(self, move: int) -> None:
        self.play(move)
        self.now.quiet = quiet = min(self.now.quiet, QUIET_LIMIT)  # A record may go on past the draw for ever.
        memmove(self.history, self.now - quiet, (quiet + 1) * cython.sizeof(CheckersBoard))
        self.now = self.history + quiet

    def player(self) -> cython.int:
        drawn: cython.bint = self.now.quiet >= QUIET_LIMIT or self.now.repeats >= 2
        return OVER if drawn or not can_move(self.now) else self.now.turn

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        return list_moves(self.now, out)

    def play(self, move: cython.int) -> cython.void:
        self.now[1] = self.now[0]
        self.now += 1
        apply_move(self.now, move)
        self.now.repeats = count_repeats(self.now)

    def undo(self) -> cython.void:
        self.now -= 1

    def payoff(self, player: cython.int) -> cython.double:
        return 0 if can_move(self.now) else -1 if player == self.now.turn else 1

    def key(self) -> cython.ulonglong:
        return scramble(
            scramble(scramble(self.now.pieces[0]) + self.now.pieces[1]) + 2 * self.now.kings + self.now.turn
        )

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

    def routes(self) -> dict[int, list[int]]:
        """Map each move that the pieces allow, even if the game is drawn, to the squares that it visits."""
        count = self.moves(self.scratch_moves)
        return {self.scratch_moves[index]: route_of(self.scratch_moves[index]) for index in range(count)}

    def setup(self) -> tuple[int, list[Pieces]]:
        """Return who is to move, and Black's and White's pieces."""
        places = {square: bit(bit_of(square)) for square in range(1, 33)}
        sides = [
            {
                square: bool(self.now.kings & place)
                for square, place in places.items()
                if self.now.pieces[player] & place
            }
            for player in range(2)
        ]
        return self.now.turn, sides

    def repetitions(self) -> int:
        """Count the position's occurrences, this one included."""
        return int(self.now.repeats + 1)


def bit_of(square: int) -> int:
    return square - 1 + (square - 1) // 8


def square_of(index: int) -> int:
    return index + 1 - index // 9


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


def is_capture(move: int) -> bool:
    return move >> 6 & 15 > 0
