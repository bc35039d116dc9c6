"""The Space interface: all that a path algorithm knows of a problem."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block

    NO_MOVE: cython.int
    Step: Any
    copy_state: Callable[[Any, Any, int], None]
    same_state: Callable[[Any, Any, int], bool]
    with_rounding: Callable[[float], float]
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block


@cython.cclass
class Space:
    """States, the moves between them, a goal test and a heuristic. One space serves one job.

    A state is `words` 64-bit words, and two states are the same if all their bits are. A subclass writes the first
    state at `start`. The compiled methods trust their arguments.
    """

    def __init__(
        self,
        *,
        words: int = 1,
        size: int = 0,
        start_count: int = 1,
        label_bytes: int = 64,
        names_moves: bool = False,
        counts_states: bool = False,
        tree_like: bool = False,
        uniform: bool = False,
        admissible: bool = True,
        consistent: bool = False,
    ) -> None:
        self.words = words
        self.size = size  # If not 0, every state is one word below `size`, and needs no hashing.
        self.start_count = start_count  # More than one only in a space that is searched backwards from its goals.
        self.label_bytes = label_bytes  # About what one `label` takes in memory.
        self.names_moves = names_moves  # Results list `moves`.
        self.counts_states = counts_states  # `stats.states` is wanted even of a search that need remember none.
        self.tree_like = tree_like  # Transpositions are so rare that deepening is faster without a table of them.
        self.uniform = uniform  # Every move costs the same.
        self.admissible = admissible  # `estimate` never exceeds the cost left.
        self.consistent = consistent  # Nor does it ever fall by more than the cost of a move.
        self.unsolvable = False  # Known without search to have no path.
        self.budget: Budget | None = None
        self.moves_so_far: Callable[[], list[int]] | None = None
        self.start_block = Block()
        self.start = cython.cast(cython.p_ulonglong, self.start_block.require(8 * words * start_count))

    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        """Make the lowest-numbered legal move above `step.move`, or return false if there is none.

        Sets `step.move`, `step.cost` (finite, and zero or more) and every word of `step.state`. A space may leave out
        moves that no cheapest path makes after `step.arrival`, such as the one that undoes it.
        """
        return False

    def is_goal(self, state: cython.p_ulonglong) -> cython.bint:
        return False

    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        """The heuristic: zero or more, and infinite only where it is proven that no goal can be reached."""
        return 0

    def label(self, state: cython.p_ulonglong) -> Any:
        """Return the state as a result shows it."""
        raise NotImplementedError

    def move_name(self, move: int) -> str:
        raise NotImplementedError

    def reverse(self) -> Space:
        """Return the space with every move turned round, starting from this one's goals."""
        raise NotImplementedError

    def attach(self, budget: Budget | None, moves_so_far: Callable[[], list[int]] | None) -> None:
        """Join a search, or leave it. A space whose rules may be slow or faulty watches this budget, and `fail`s it.

        Once the budget has ended, `advance` and `is_goal` may give up with false, and `estimate` with 0.
        """
        self.budget = budget
        self.moves_so_far = moves_so_far

    def reproduction(self) -> list[str]:
        """Name the moves from the start to the state that `advance`, `is_goal` or `estimate` is working on."""
        return [self.move_name(move) for move in self.moves_so_far()] if self.moves_so_far else []
