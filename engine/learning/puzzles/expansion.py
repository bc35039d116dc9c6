"""Expands many states of a puzzle at once, for training on them with NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import memcpy
    from engine.paths.domains.described.space import DescribedSpace
    from engine.paths.space import NO_MOVE, Step
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.paths.domains.described.space import DescribedSpace
    from cython.cimports.engine.paths.space import NO_MOVE, Step


@cython.final
@cython.cclass
class BatchExpander:
    """`expand` fills the first rows of the arrays for successors. States are packed, and `cells` are not."""

    space: DescribedSpace
    budget: Budget
    row = cython.declare(cython.int, visibility="readonly")  # The one being expanded, in case the rules fault there.
    last_move = cython.declare(cython.int, visibility="readonly")  # And the move from it, if the goal is being tested.
    states = cython.declare(object, visibility="readonly")
    cells = cython.declare(object, visibility="readonly")
    costs = cython.declare(object, visibility="readonly")
    links = cython.declare(object, visibility="readonly")  # The parent's row, the move, and whether it reaches a goal.

    def __init__(self, space: DescribedSpace, room: int, budget: Budget) -> None:
        self.space, self.budget = space, budget
        self.states, self.cells = (
            np.zeros((room, space.words), np.ulonglong),
            np.zeros((room, space.packing.size), np.intc),
        )
        self.costs, self.links = np.zeros(room), np.zeros((room, 3), np.intc)

    def start(self) -> Any:
        return np.array([self.space.start[word] for word in range(self.space.words)], np.ulonglong)

    def after(self, state: Any, move: int) -> Any:
        before: cython.ulonglong[::1] = state
        result: cython.ulonglong[::1] = state.copy()
        step: Step = Step(move=move - 1, arrival=NO_MOVE, cost=0, state=cython.address(result[0]))
        self.space.advance(cython.address(before[0]), cython.address(step))
        return np.asarray(result)

    def expand(self, parents: cython.ulonglong[:, ::1], parent_cells: cython.int[:, ::1]) -> tuple[int, int]:
        """Return how many of the parents there was room and budget for, and how many successors those have."""
        states: cython.ulonglong[:, ::1] = self.states
        cells: cython.int[:, ::1] = self.cells
        costs: cython.double[::1] = self.costs
        links: cython.int[:, ::1] = self.links
        size: cython.size_t = self.space.packing.size * cython.sizeof(cython.int)
        step = cython.declare(Step)
        count: cython.int = 0
        self.row = 0
        with cython.nogil:
            while self.row < parents.shape[0] and self.budget.spend():
                parent = cython.address(parents[self.row, 0])
                memcpy(cython.address(parent_cells[self.row, 0]), self.space.cells_of(parent), size)
                end: cython.int = count
                step.move = step.arrival = NO_MOVE
                while end < states.shape[0]:
                    step.state, self.last_move = cython.address(states[end, 0]), NO_MOVE
                    if not self.space.advance(parent, cython.address(step)):
                        break
                    memcpy(cython.address(cells[end, 0]), self.space.cells_of(step.state), size)
                    self.last_move = step.move
                    costs[end], links[end, 0], links[end, 1] = step.cost, self.row, step.move
                    links[end, 2] = self.space.is_goal(step.state)
                    end += 1
                if (end == states.shape[0] and self.row) or self.budget.ended():
                    break
                count = end
                self.row += 1
        return self.row, count
