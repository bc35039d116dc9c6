"""The Landscape interface: all that a local search knows of a problem."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.rng import Random

    Move: Any
    Traits: Any
    trait: Callable[[int, int], cython.ulonglong]
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.rng import Random

LONGEST_KICK = cython.declare(cython.const[cython.int], 12)
TRIES_PER_STEP = cython.declare(cython.const[cython.int], 16)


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
        self.marked = Block(budget)
        self.marked.require(solution_bytes)
        # Where every variable is real, a saved solution is `size` doubles and these are their bounds.
        self.lower = self.upper = cython.NULL

    # A solution

    def save(self, solution: cython.p_void) -> cython.void:
        pass

    def load(self, solution: cython.pointer[cython.const[cython.void]]) -> cython.void:
        pass

    def randomise(self) -> cython.void:
        """Go to a solution drawn blindly."""

    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        """Go to a child of the current solution and a saved one."""

    # Its neighbours

    def neighbour(self, index: cython.int, move: cython.pointer[Move]) -> cython.bint:
        """Describe the move numbered `index`, below `neighbourhood`, or return false if it does not apply here.

        Where there are too many moves to number, as with real variables, an index stands for a random one of a kind.
        """
        return False

    def apply(self, move: cython.pointer[cython.const[Move]]) -> cython.void:
        """Make a move that `neighbour` described for this very solution."""

    def traits(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Traits]) -> cython.void:
        """Say what a move would change, so that tabu search can forbid changing it back."""

    # Hooks

    def recompute(self) -> cython.void:
        """Work out `cost` and `feasible` from the solution alone, if adding up deltas may have let rounding in."""

    def construct(self) -> cython.void:
        """Go to a promising place to start from. Any solution must be able to come up."""
        self.randomise()

    def review(self) -> cython.void:
        """Learn from the round that has just ended. Costs from before may no longer compare with those after."""

    def expect_scans(self) -> cython.void:
        """Hear that every neighbour will be asked for after every move, which can make a table of deltas pay."""

    def descend(self, everywhere: cython.bint) -> cython.bint:
        """Reach a local optimum by the domain's own means, or return false if it has none.

        Unless asked to look `everywhere`, it may look only around the changes since the last descent.
        """
        return False

    def kick(self) -> cython.void:
        """Change the solution by more than a descent will simply undo."""
        self.wander(2 + self.rng.below(min(1 + self.size // 2, LONGEST_KICK)))

    def mark(self) -> cython.void:
        """Remember the solution for `revert`. Only kicks, moves and descents may come between the two."""
        self.save(self.marked.data)

    def revert(self) -> cython.void:
        self.load(self.marked.data)

    # Hooks for real variables

    def gradient(self, out: cython.p_double) -> cython.void:
        """Write the derivative of the cost by each variable."""

    def soften(self) -> cython.void:
        """Make the penalties smooth, for a descent that follows the gradient."""

    def harden(self) -> cython.bint:
        """Go back to the true penalties. Return whether to soften them again, less this time, and descend on."""
        return False

    # For all landscapes

    def wander(self, steps: cython.int) -> cython.void:
        """Make random moves, whatever they cost."""
        move = cython.declare(Move)
        for _ in range(steps * TRIES_PER_STEP):
            if steps == 0 or not self.budget.spend():
                return
            if self.neighbour(self.rng.below(self.neighbourhood), cython.address(move)):
                self.apply(cython.address(move))
                steps -= 1
