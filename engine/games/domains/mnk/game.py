"""The m,n,k-games, such as tic-tac-toe and gomoku: the first with k or more stones in a row wins."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.games.domains.grids import StoneGrid, read_grid

if TYPE_CHECKING:
    from engine.games.domains.mnk.board import VACANT, MnkBoard
    from engine.games.game import OVER, Game
else:
    from cython.cimports.engine.games.domains.mnk.board import VACANT, MnkBoard
    from cython.cimports.engine.games.game import OVER, Game


@cython.final
@cython.cclass
class Mnk(Game):
    """A move is a point, numbered in reading order."""

    def __init__(self, rows: int, columns: int, k: int) -> None:
        super().__init__(max_moves=rows * columns + 1)
        self.board = MnkBoard(rows, columns, k)

    def copy(self) -> Game:
        twin: Mnk = Mnk(self.board.rows, self.board.columns, self.board.k)
        index: cython.int
        for index in range(self.board.count):
            point = self.board.stones[index]
            twin.board.put(point, self.board.owner[point])
        return twin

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

    def play(self, move: cython.int) -> cython.void:
        self.board.put(move, self.board.count & 1)

    def undo(self) -> cython.void:
        self.board.take_last()

    def payoff(self, player: cython.int) -> cython.double:
        return 1 if self.board.has_line(player) else -1 if self.board.has_line(1 - player) else 0

    def key(self) -> cython.ulonglong:
        return ~self.board.key

    def grid(self) -> StoneGrid:
        owners = [self.board.owner[point] for point in range(self.board.size)]
        return StoneGrid(owners, self.board.columns, self.board.count & 1)


def create(position: Any, rows: int, columns: int, k: int) -> Game:
    game: Mnk = Mnk(rows, columns, k)
    if position is None:
        return game
    board = read_grid(position, rows, columns)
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
