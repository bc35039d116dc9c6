"""What a domain may offer beyond its `Landscape`, as one small interface for each ability.

A search asks its `OptimisationProblem` for those that it uses. Each acts on the one landscape that it was made for.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.memory import Block
    from engine.optimisation.landscape import Landscape

    Move: Any
    Attributes: Any
    attribute: Callable[[int, int], cython.ulonglong]
else:
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.optimisation.landscape import Landscape

LONGEST_KICK = cython.declare(cython.const[cython.int], 12)
TRIES_PER_STEP = cython.declare(cython.const[cython.int], 16)


@cython.cclass
class TabuAttributes:
    def describe(self, move: cython.pointer[cython.const[Move]], out: cython.pointer[Attributes]) -> cython.void:
        """Say what a move would change, so that tabu search can forbid changing it back."""


@cython.cclass
class Crossover:
    def cross(self, other: cython.pointer[cython.const[cython.void]]) -> cython.void:
        """Go to a child of the current solution and a saved one."""


@cython.cclass
class Descent:
    """A way to a local optimum that is quicker than trying neighbours one by one."""

    def descend(self, everywhere: cython.bint, cutoff: cython.double) -> cython.void:
        """Unless asked to look `everywhere`, it may look only around the changes since the last descent.

        It may stop early once it is unlikely to get below the `cutoff` cost.
        """


@cython.cclass
class Perturbation:
    """A large change, and the means to take it back. As it stands it makes random moves and copies the solution."""

    def __init__(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self.saved = Block(landscape.budget)
        self.saved.require(landscape.solution_bytes)

    def kick(self) -> cython.void:
        """Change the solution by more than a descent will simply undo."""
        random_walk(self.landscape, 2 + self.landscape.rng.below(min(1 + self.landscape.size // 2, LONGEST_KICK)))

    def checkpoint(self) -> cython.void:
        """Remember the solution for `rollback`. Only kicks, moves and descents may come between the two."""
        self.landscape.save(self.saved.data)

    def rollback(self) -> cython.void:
        self.landscape.load(self.saved.data)


@cython.cclass
class Gradient:
    """For a landscape whose saved solution is `size` doubles, each within its `lower` and `upper` bound."""

    if TYPE_CHECKING:  # Declared in operators.pxd.
        lower: cython.p_double
        upper: cython.p_double

    def compute(self, out: cython.p_double) -> cython.void:
        """Write the derivative of the cost by each variable."""


@cython.cclass
class Penalties:
    """How a landscape prices the constraints that a solution breaks. As it stands there is nothing to adjust."""

    def adapt(self) -> cython.void:
        """Reweigh them after a round of search. Costs from before may no longer compare with those after."""

    def begin_smooth_stage(self) -> cython.void:
        """Make them differentiable, for a descent that follows the gradient."""

    def end_smooth_stage(self) -> cython.bint:
        """Go back to the true ones. Return whether another stage, with steeper penalties, is needed."""
        return False


def random_walk(landscape: Landscape, steps: cython.int) -> cython.void:
    """Make random moves, whatever they cost."""
    move = cython.declare(Move)
    for _ in range(steps * TRIES_PER_STEP):
        if steps == 0 or not landscape.budget.spend():
            return
        if landscape.neighbour(landscape.rng.below(landscape.neighbourhood), cython.address(move)):
            landscape.apply(cython.address(move))
            steps -= 1
