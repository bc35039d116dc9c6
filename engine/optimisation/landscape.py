"""The Landscape interface: a solution and its neighbours. What else a search may use is in operators.py."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.rng import Random

    Move: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.rng import Random


@cython.cclass
class Landscape:
    """A current solution, its `cost`, and the moves that lead to its neighbours. Each thread has its own.

    Lower costs are better. A `feasible` solution costs its objective, negated if that is maximised; any other pays a
    penalty too. A saved solution is `solution_bytes` that only its landscape and its problem can read.
    """

    if TYPE_CHECKING:
        tolerance: Callable[[], cython.double]  # Inlined from landscape.pxd.

    def __init__(self, budget: Budget, rng: Random, *, size: int, neighbourhood: int, solution_bytes: int) -> None:
        self.budget = budget
        self.rng = rng
        self.size = size  # How many things a solution decides: cities, items, variables.
        self.neighbourhood = max(1, neighbourhood)
        self.solution_bytes = solution_bytes
        self.cost = INFINITY
        self.feasible = True

    def save(self, solution: cython.p_void) -> cython.void:
        pass

    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        pass

    def randomise(self) -> cython.void:
        """Go to a random solution."""

    def construct(self) -> cython.void:
        """Go to a promising solution, by a randomised construction heuristic. Any solution must be able to come up."""
        self.randomise()

    def recompute(self) -> cython.void:
        """Work out `cost` and `feasible` from the solution alone, if adding up deltas may have let rounding in."""

    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        """Describe the move numbered `index`, below `neighbourhood`, or return false if it does not apply here.

        Where there are too many moves to number, as with real variables, an index stands for a random one of a kind.
        """
        return False

    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        """Make a move that `neighbour` described for this very solution."""
