"""All that one player has seen of a game. Worlds are made from this and the rules, and from nothing else."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.rules.checker.state import State

UNSEEN = 0x5BD1_E995_7F4A_7C15  # In a view, a cell that is not seen. No cell holds so large a number.
MOST_CELLS_REMEMBERED = 1 << 22  # The moves times the cells of the state.

# A move as it was seen: it is one of the `count` moves from `first`. `mover` is a player or CHANCE, `player` is whose
# turn it was, and `legal` is a hash of the legal moves if they were the viewer's. The layout is that of `SeenPly`.
PLY = np.dtype([("first", "i4"), ("count", "i4"), ("mover", "i4"), ("player", "i4"), ("legal", "u8")])


@dataclass(frozen=True, eq=False)
class Observations:
    """There is a ply and a view for each position of the history, the present one last, in which `viewer` is to move.

    Where the game began at a `position`, there is only the present one, and no `key`.
    """

    viewer: int
    plies: NDArray[np.void]
    views: NDArray[np.int64]
    key: int | None  # The hash by which a strategy knows this information set.

    @property
    def present_view(self) -> NDArray[np.int64]:
        return self.views[-1]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class GivenPosition:
    """Marks a game that began at a request's `position`. If that had nulls, its unseen cells are only a guess."""

    had_nulls: bool


def cell_name(state: State, cell: int) -> str:
    name, (variable, where) = next(item for item in state.variables.items() if cell < item[1][1].stop)
    return name + "".join(f"[{index}]" for index in np.unravel_index(cell - where.start, variable.shape))


def last_indexes(state: State) -> NDArray[np.int32]:
    """Return each cell's place in its row, or 0 for a scalar."""
    indexes = np.zeros(len(state.opening), np.int32)
    for variable, where in state.variables.values():
        indexes[where] = np.arange(variable.size) % (variable.shape or (1,))[-1]
    return indexes
