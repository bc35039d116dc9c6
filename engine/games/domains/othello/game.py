"""The rules of Othello."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.domains.grids import EMPTY, StoneGrid, read_grid

if TYPE_CHECKING:
    from engine.games.domains.othello.board import flips_of, legal_squares
    from engine.games.game import OVER, Game
    from engine.native import bit, lowest_bit, popcount, scramble

    OthelloPly: Any
    PASS: cython.int
else:
    from cython.cimports.engine.games.domains.othello.board import flips_of, legal_squares
    from cython.cimports.engine.games.game import OVER, Game
    from cython.cimports.engine.native import bit, lowest_bit, popcount, scramble

CENTRE = (27, 28, 35, 36)


@cython.final
@cython.cclass
class Othello(Game):
    """A move is a square in reading order, or `PASS`."""

    if TYPE_CHECKING:  # Declared in the .pxd.
        history: Any

    def __init__(self, own: int, other: int, mover: int) -> None:
        super().__init__(max_moves=60, won_on_points=True)
        self.now = self.history
        self.set_position(own, other, mover)

    def copy(self) -> Game:
        return Othello(self.now.own, self.now.other, self.now.mover)

    def set_position(self, own: cython.ulonglong, other: cython.ulonglong, mover: cython.int) -> cython.void:
        now = self.now
        now.own, now.other, now.mover = own, other, mover
        now.legal = legal_squares(own, other)
        now.over = not now.legal and not legal_squares(other, own)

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

    def play(self, move: cython.int) -> cython.void:
        own, other, mover = self.now.own, self.now.other, self.now.mover
        if move != PASS:
            flips = flips_of(own, other, move)
            own |= flips | bit(move)
            other ^= flips
        self.now += 1
        self.set_position(other, own, 1 - mover)

    def undo(self) -> cython.void:
        self.now -= 1

    def payoff(self, player: cython.int) -> cython.double:
        lead = popcount(self.now.own) - popcount(self.now.other)
        return ((lead > 0) - (lead < 0)) * (1 if player == self.now.mover else -1)

    def key(self) -> cython.ulonglong:
        mixed: cython.ulonglong = scramble(self.now.own) + self.now.other
        return scramble(mixed) ^ -cython.cast(cython.longlong, self.now.mover)

    def grid(self) -> StoneGrid:
        own, other, mover = self.now.own, self.now.other, self.now.mover
        return StoneGrid(
            [mover if own & bit(square) else 1 - mover if other & bit(square) else EMPTY for square in range(64)],
            8,
            mover,
        )


def create(position: Any) -> Game:
    if position is None:
        return Othello(bit(28) | bit(35), bit(27) | bit(36), 0)
    board = read_grid(position, 8, 8)
    if EMPTY in [board.owners[square] for square in CENTRE]:
        raise Invalid("The four middle squares hold discs from the start of the game.", "rows")
    # Without passes, black moves whenever the number of discs is even.
    mover = board.owners.count(EMPTY) % 2 if board.player is None else board.player
    own = sum([bit(square) for square, owner in enumerate(board.owners) if owner == mover])
    other = sum([bit(square) for square, owner in enumerate(board.owners) if owner == 1 - mover])
    return Othello(own, other, mover)
