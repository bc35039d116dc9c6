"""What the derived estimates share: a number for each atom, which is one cell's having one value."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.paths.domains.described.estimator import CellEstimator
else:
    from cython.cimports.engine.paths.domains.described.estimator import CellEstimator


@cython.cclass
class AtomEstimator(CellEstimator):
    """Reads `count` of a state's `cells`. The atoms of the one at `index` are numbered from `firsts[index]`."""

    if TYPE_CHECKING:
        atom: Callable[[Any, int], int]  # Inlined from atoms.pxd.

    def __init__(self, task: Any, cells: Sequence[int]) -> None:
        self.count = len(cells)
        self.cells = integers(cells)
        self.lows = integers([task.lows[cell] for cell in cells])
        self.firsts = integers(first_atoms(task, cells))


def first_atoms(task: Any, cells: Sequence[int]) -> list[int]:
    """Return the number of each cell's first atom, and then how many there are."""
    return list(itertools.accumulate([task.domains[cell].bit_length() for cell in cells], initial=0))


def integers(items: Iterable[int]) -> NDArray[np.intc]:
    return np.fromiter(items, np.intc)


def flattened(lists: Sequence[Sequence[int]]) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    """Return where each list starts, with the end of the last, and all their items."""
    return integers(itertools.accumulate(map(len, lists), initial=0)), integers(itertools.chain.from_iterable(lists))
