"""The cost from a space's start to every one of its numbered states."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
import numpy as np
from numpy.typing import NDArray

from engine.limits import Limits
from engine.paths.problem import PathProblem

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.algorithms.best_first import BestFirst
    from engine.paths.space import Space
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.algorithms.best_first import BestFirst
    from cython.cimports.engine.paths.space import Space

# This is preparation, which no job's budget covers. The size of the problem bounds it.
UNLIMITED = Limits(time_ms=2**40, memory_mb=2**30)


def distances(space: Space, upper_bound: float = INFINITY) -> NDArray[np.float64]:
    """Search a space that has no goal by uniform cost. A result of `upper_bound` or more says only that much."""
    search: BestFirst = BestFirst(PathProblem(), Budget(UNLIMITED), space=space)
    search.upper_bound = upper_bound
    search.explore()
    if search.budget.ended():
        raise MemoryError
    found = np.full(space.size, INFINITY)
    costs: cython.double[::1] = found
    index: cython.int
    for index in range(search.tree.count):
        costs[search.tree.node(index).state[0]] = search.tree.node(index).g
    return found
