"""A described puzzle behind the Space interface. A state is its cells, packed to their ranges."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import cython
import numpy as np
from numpy.typing import NDArray

from engine.errors import Invalid

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import memcpy
    from engine.paths.domains.described.estimator import CellEstimator
    from engine.paths.domains.described.packing import StatePacking
    from engine.paths.domains.described.rules import PuzzleRules
    from engine.paths.space import NO_MOVE, Space, copy_state, same_state
    from engine.rng import Random
    from engine.rules.machine import HALTED, Machine

    Entry: Any
    Step: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.paths.domains.described.estimator import CellEstimator
    from cython.cimports.engine.paths.domains.described.packing import StatePacking
    from cython.cimports.engine.paths.space import NO_MOVE, Space, copy_state, same_state
    from cython.cimports.engine.rng import Random
    from cython.cimports.engine.rules.machine import HALTED, Machine


LARGEST_ESTIMATE = cython.declare(cython.const[cython.double], 1e100)
EFFORT_PER_SUCCESSOR = cython.declare(cython.const[cython.int], 100)  # To look it up and to queue it.
FUEL_PER_EFFORT = cython.declare(cython.const[cython.int], 4)


@cython.final
@cython.cclass
class DescribedSpace(Space):
    """The state being expanded and its latest successor are kept unpacked, as `parent` and `child`.

    Estimates come from the rules' `heuristic`, unless there is an `estimator`. `make_estimator(budget)` makes one when
    the search begins, so that deriving it counts against the budget.
    """

    def __init__(self, rules: PuzzleRules, start: bytes, ranges: Sequence[tuple[int, int]], informed: bool) -> None:
        self.packing = StatePacking(ranges)
        super().__init__(
            words=self.packing.words,
            label_bytes=256 + 10 * len(start) + 100 * len(rules.state.variables),
            names_moves=True,
            counts_states=True,
            uniform=rules.uniform,
            admissible=rules.admissible or not informed,
            consistent=not (rules.has_heuristic and informed),
        )
        self.rules = rules
        self.estimator: CellEstimator | None = None
        self.make_estimator: Callable[[Budget], CellEstimator | None] | None = None
        self.machine = Machine(rules.code)
        self.next_move, self.cost = self.machine.entry("next_move"), self.machine.entry("cost")
        self.apply, self.invariant = self.machine.entry("apply"), self.machine.entry("invariant")
        self.goal, self.heuristic = self.machine.entry("goal"), self.machine.entry("heuristic")
        self.work, self.first_allowance = 0, self.machine.allowance

        self.cell_bytes = 16 * (self.packing.size // 4 + 1)
        self.buffers = Block()
        self.parent = cython.cast(cython.p_int, self.buffers.require(2 * self.cell_bytes + 16 * self.words))
        self.child = self.parent + self.cell_bytes // 4
        self.packed_parent = cython.cast(cython.p_ulonglong, self.child + self.cell_bytes // 4)
        self.packed_child = self.packed_parent + self.words
        self.has_child = False
        cell: cython.int
        for cell in range(self.packing.size):  # These pack to nothing but zeros.
            self.child[cell] = self.packing.fields[cell].low
        memcpy(self.parent, cython.cast(cython.p_char, start), len(start))
        self.packing.repack(self.child, self.parent, self.start)
        copy_state(self.packed_parent, self.start, self.words)

    def check_start(self) -> None:
        holds = self.machine.run(self.invariant, self.cells_of(self.start), cython.NULL, 0)
        if holds == HALTED:
            fault = self.machine.fault(moves=[])
            fault.move_below("rules")
            raise fault
        if not holds:
            raise Invalid(
                "The invariant is false at the start, so there is nowhere to search from.", "rules", "invariant"
            )

    def attach(self, budget: Budget | None, moves_so_far: Any) -> None:
        super().attach(budget, moves_so_far)
        self.machine.attach(budget)
        if budget is not None and self.make_estimator is not None:
            make, self.make_estimator = self.make_estimator, None
            self.estimator = make(budget) or CellEstimator()

    def effort(self) -> cython.longlong:
        """Count the work done so far, in about nanoseconds, and in a way that a seed repeats."""
        return self.work + (self.first_allowance - self.machine.allowance) // FUEL_PER_EFFORT

    def cells_of(self, state: cython.p_ulonglong) -> cython.p_int:
        if self.has_child and same_state(state, self.packed_child, self.words):
            return self.child
        self.packing.unpack(state, self.packed_parent, self.parent)
        return self.parent

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        self.packing.unpack(state, self.packed_parent, self.parent)
        while self.run(self.next_move, self.parent, cython.address(step.move), step.move + 1, NO_MOVE) > 0:
            self.has_child = False
            self.work += EFFORT_PER_SUCCESSOR + self.packing.size // 2
            memcpy(self.child, self.parent, self.cell_bytes)
            if self.run(self.apply, self.child, cython.NULL, step.move, step.move) == HALTED:
                return False
            allowed = self.run(self.invariant, self.child, cython.NULL, 0, step.move)
            if allowed > 0:
                copy_state(self.packed_child, self.packed_parent, self.words)
                self.has_child = self.packing.repack(self.parent, self.child, self.packed_child)
                if not self.has_child:
                    with cython.gil:
                        self.report_overflow()
                    return False
                copy_state(step.state, self.packed_child, self.words)
                return self.run(self.cost, self.parent, cython.address(step.cost), step.move, step.move) != HALTED
            if allowed == HALTED or (self.budget is not None and self.budget.ended()):
                return False
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: cython.p_ulonglong) -> cython.bint:
        return self.run(self.goal, self.cells_of(state), cython.NULL, 0, NO_MOVE) > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        guess: cython.double = 0
        if self.estimator is not None:
            before = self.estimator.effort
            guess = self.estimator.estimate(self.cells_of(state))
            self.work += self.estimator.effort - before
            return guess
        self.run(self.heuristic, self.cells_of(state), cython.address(guess), 0, NO_MOVE)
        return max(0.0, min(guess, LARGEST_ESTIMATE))

    def run(
        self, entry: Entry, cells: cython.p_int, out: cython.p_void, argument: cython.int, move: cython.int
    ) -> cython.int:
        """Call the rules. A fault is blamed on the way to the state that the search gave, and then on `move`."""
        answer = self.machine.run(entry, cells, out, argument)
        if answer == HALTED and self.machine.faulted():
            with cython.gil:
                self.report(move)
        return answer

    def report(self, move: int) -> None:
        fault = self.machine.fault(moves=self.reproduction() + ([] if move == NO_MOVE else [self.move_name(move)]))
        fault.move_below("rules")
        if self.budget is not None:
            self.budget.fail(fault)

    def report_overflow(self) -> None:
        if self.budget is not None:
            self.budget.fail(RuntimeError("A cell has left the range that was derived for it."))

    @cython.cfunc
    def label(self, state: cython.p_ulonglong) -> Any:
        return self.rules.state.describe(cython.cast(cython.p_char, self.cells_of(state))[: 4 * self.packing.size])

    def move_name(self, move: int) -> str:
        return str(self.rules.moves.spell(move))

    def random_walk(self, first_moves: Sequence[int], count: cython.int, rng: Random) -> NDArray[np.intc]:
        """Make some moves from the start, and then random ones. Return the cells of up to `count` states from there."""
        block: Block = Block()
        here = cython.cast(cython.p_ulonglong, block.require(24 * self.words))
        chosen = here + self.words
        step: Step = Step(move=NO_MOVE, arrival=NO_MOVE, cost=0, state=chosen + self.words)
        walk = np.zeros((count, max(1, self.packing.size)), np.intc)
        rows: cython.int[:, ::1] = walk
        moves: list[int] = []
        outer, self.moves_so_far = self.moves_so_far, moves.copy
        copy_state(here, self.start, self.words)
        for move in first_moves:
            step.move = move - 1
            if self.advance(here, cython.address(step)):
                copy_state(here, step.state, self.words)
                moves.append(move)
        length: cython.int = 0
        options: cython.int = 1
        while length < count and options and (self.budget is None or self.budget.alive()):
            memcpy(cython.address(rows[length, 0]), self.cells_of(here), 4 * self.packing.size)
            length, options, step.move = length + 1, 0, NO_MOVE
            picked: cython.int = NO_MOVE
            while self.advance(here, cython.address(step)):
                options += 1
                if rng.below(options) == 0:
                    picked = step.move
                    copy_state(chosen, step.state, self.words)
            copy_state(here, chosen, self.words)
            moves.append(picked)
        self.moves_so_far = outer
        return walk[:length]
