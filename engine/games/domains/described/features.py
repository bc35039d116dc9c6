"""A described game as a network reads it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import cython

from engine.errors import Fault
from engine.games.features import CellArray, Symmetry
from engine.games.game import Game

if TYPE_CHECKING:
    from engine.games.domains.described.game import DescribedGame
    from engine.games.features import Features
    from engine.native import memcpy
else:
    from cython.cimports.engine.games.domains.described.game import DescribedGame
    from cython.cimports.engine.games.features import Features
    from cython.cimports.engine.native import memcpy


@cython.final
@cython.cclass
class DescribedFeatures(Features):
    described: DescribedGame

    def __init__(self, game: DescribedGame) -> None:
        super().__init__(game, cell_count=len(game.rules.state.opening), slot_count=game.rules.slot_count)
        self.described = game

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, move: cython.int) -> cython.int:
        return min(move, self.slot_count - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cells(self, out: cython.p_int) -> cython.void:
        """The state as it is: nothing tells how the other side would see it."""
        memcpy(out, self.described.frame + 1, 4 * self.cell_count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def viewpoint(self) -> cython.int:
        return self.described.frame.player

    def symmetries(self) -> list[Symmetry]:
        return self.described.rules.symmetries

    def is_relative(self) -> bool:
        return False

    def cell_arrays(self) -> list[CellArray]:
        return [(where.start, variable.shape) for variable, where in self.described.rules.state.variables.values()]

    def move_arrays(self) -> list[CellArray]:
        """A parameter that numbers the cells of a board stands for the board's axes."""
        boards = {math.prod(shape): shape for _, shape in self.cell_arrays() if len(shape) > 1}
        sizes = {
            action.first: [len(each.values) for each in action.parameters] for action in self.described.rules.actions
        }
        return [(first, sum((boards.get(size, (size,)) for size in shape), ())) for first, shape in sizes.items()]

    def with_other_mover(self) -> Game | None:
        cells, player = self.described.cells_and_player()
        try:
            return DescribedGame(self.described.rules, self.described.machine.code).start(cells, 1 - player)
        except Fault:  # The rules did not expect it.
            return None

    def identity(self) -> str:
        return f"rules {self.described.rules.fingerprint}"

    def accepts(self, identity: str) -> bool:
        return identity == self.identity() or identity.removeprefix("rules ") in self.described.rules.former_hashes()
