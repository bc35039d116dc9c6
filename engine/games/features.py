"""The Features interface: how a network reads a game's positions, and numbers its moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython

if TYPE_CHECKING:
    from engine.games.game import Game
    from engine.memory import Block
else:
    from cython.cimports.engine.games.game import Game
    from cython.cimports.engine.memory import Block

Symmetry = tuple[list[int], list[int]]  # Where each cell goes, and where each slot goes.
CellArray = tuple[int, tuple[int, ...]]  # Its first number, and its shape. The last axis changes fastest.


@cython.cclass
class Features:
    """Each method is about the position that `game` is in when asked."""

    def __init__(self, game: Game, *, cell_count: int, slot_count: int = 0) -> None:
        self.game = game
        self.cell_count = cell_count
        self.slot_count = slot_count  # 0 if the moves cannot be numbered.

    def cells(self, out: cython.p_int) -> cython.void:
        """Write the position as `cell_count` small integers, such as what stands on each square.

        Where a game is the same for both sides, write it as `viewpoint` sees it: a network then learns both at once.
        """

    def viewpoint(self) -> cython.int:
        """Return whose side `cells` takes in an unfinished game: the mover, or at a chance node whose turn it is."""
        return max(0, self.game.player())

    def slot(self, move: cython.int) -> cython.int:
        """Number a legal move from 0 to `slot_count - 1`, from the same side as `cells`. Override it as `cpdef`."""
        return 0

    def symmetries(self) -> list[Symmetry]:
        """List the reflections and rotations, bar the identity."""
        return []

    def is_relative(self) -> bool:
        """Say whether `cells` and `slot` take the side of `viewpoint`."""
        return True

    def cell_arrays(self) -> list[CellArray]:
        """Divide the cells, in order, into arrays of like things, such as a board."""
        return [(0, (self.cell_count,))]

    def move_arrays(self) -> list[CellArray]:
        """Divide the moves into arrays with an axis for each parameter, so that symmetries can be looked for.

        It is only for a game in which a move is its own slot.
        """
        return []

    def with_other_mover(self) -> Game | None:
        """Return this position of a game for two with the other player to move, if the game can set that up."""
        return None

    def identity(self) -> str:
        """Name the rules and options, whatever the position. A model serves only games of the same identity."""
        raise NotImplementedError

    def accepts(self, identity: str) -> bool:
        """Say whether a model that was learnt under this name serves the game."""
        return identity == self.identity()


def cells_of(features: Features) -> list[int]:
    block: Block = Block()
    cells = cython.cast(cython.p_int, block.require(features.cell_count * cython.sizeof(cython.int)))
    features.cells(cells)
    return [cells[index] for index in range(features.cell_count)]
