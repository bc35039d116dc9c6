"""The rules of Connect Four."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.domains.grids import EMPTY, StoneGrid, read_grid

if TYPE_CHECKING:
    from engine.games.domains.connect_four.board import (
        BOTTOM_ROW,
        CELLS,
        COLUMNS,
        FIRST_COLUMN,
        ROWS,
        cell_at,
        has_four,
        threats_of,
    )
    from engine.games.game import OVER, Game
    from engine.native import bit, popcount, scramble
else:
    from cython.cimports.engine.games.domains.connect_four.board import (
        BOTTOM_ROW,
        CELLS,
        COLUMNS,
        FIRST_COLUMN,
        ROWS,
        cell_at,
        has_four,
        threats_of,
    )
    from cython.cimports.engine.games.game import OVER, Game
    from cython.cimports.engine.native import bit, popcount, scramble


@cython.final
@cython.cclass
class ConnectFour(Game):
    """A move is a column from 0."""

    if TYPE_CHECKING:  # Declared in the .pxd.
        dropped: Any
        threats: Any

    def __init__(self, own: int = 0, filled: int = 0) -> None:
        super().__init__(max_moves=COLUMNS)
        self.own, self.filled = own, filled
        self.count = popcount(self.filled)
        self.threats[self.count] = threats_of(self.own, self.filled)
        self.threats[self.count + 1] = threats_of(self.own ^ self.filled, self.filled)
        self.won = has_four(self.own ^ self.filled)

    def copy(self) -> Game:
        twin: ConnectFour = ConnectFour(self.own, self.filled)
        twin.dropped, twin.threats = self.dropped, self.threats
        return twin

    def player(self) -> cython.int:
        return OVER if self.won or self.count == CELLS else self.count & 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def moves(self, out: cython.p_int) -> cython.int:
        count: cython.int = 0
        column: cython.int
        for column in range(COLUMNS):
            out[count] = column
            count += not self.filled & bit(7 * column + ROWS - 1)
        return count

    def play(self, move: cython.int) -> cython.void:
        cell: cython.ulonglong = (self.filled + BOTTOM_ROW) & (FIRST_COLUMN << 7 * move)
        self.won = (cell & self.threats[self.count]) != 0
        self.dropped[self.count] = cell
        self.count += 1
        self.threats[self.count + 1] = threats_of(self.own | cell, self.filled | cell)
        self.own ^= self.filled
        self.filled |= cell

    def undo(self) -> cython.void:
        self.count -= 1
        self.filled ^= self.dropped[self.count]
        self.own ^= self.filled
        self.won = False

    def payoff(self, player: cython.int) -> cython.double:
        if not self.won:
            return 0
        return -1 if player == self.count & 1 else 1

    def key(self) -> cython.ulonglong:
        return scramble(self.own + self.filled + BOTTOM_ROW)

    def grid(self) -> StoneGrid:
        turn = self.count & 1
        cells = [cell_at(index) for index in range(CELLS)]
        return StoneGrid(
            [turn if self.own & cell else 1 - turn if self.filled & cell else EMPTY for cell in cells], COLUMNS, turn
        )


def create(position: Any) -> Game:
    if position is None:
        return ConnectFour()
    board = read_grid(position, ROWS, COLUMNS)
    for index, owner in enumerate(board.owners[: CELLS - COLUMNS]):
        if owner != EMPTY and board.owners[index + COLUMNS] == EMPTY:
            raise Invalid(f"The disc in column {index % COLUMNS + 1} has nothing under it.", "rows", index // COLUMNS)
    player = board.alternating_player()
    own: cython.ulonglong = sum([cell_at(index) for index, owner in enumerate(board.owners) if owner == player])
    other: cython.ulonglong = sum([cell_at(index) for index, owner in enumerate(board.owners) if owner == 1 - player])
    if has_four(own):
        raise Invalid(f"{'XO'[player]} has four in a row, so {'OX'[player]} cannot have moved last.", "rows")
    tops = other & ~((own | other) >> 1)
    if has_four(other) and all(has_four(other & ~(tops & FIRST_COLUMN << 7 * column)) for column in range(COLUMNS)):
        raise Invalid(f"{'OX'[player]} had four in a row before the last move, and the game would have ended.", "rows")
    return ConnectFour(own, own | other)
