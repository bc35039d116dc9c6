"""A described puzzle behind the Space interface. A state is its cells, two to a word."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import cython

from engine.errors import Invalid
from engine.paths.problem import PathProblem
from engine.result import Outcome, Result
from engine.rules.semantics import EXACT_INTEGERS

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import memcpy
    from engine.paths.domains.described.rules import PuzzleRules
    from engine.paths.space import NO_MOVE, Space, Step, copy_state
    from engine.rules.machine import HALTED, Machine

    Entry: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import memcpy
    from cython.cimports.engine.paths.space import NO_MOVE, Space, Step, copy_state
    from cython.cimports.engine.rules.machine import HALTED, Entry, Machine


LARGEST_ESTIMATE = cython.declare(cython.const[cython.double], 1e100)
LARGEST_DECIMAL_TOTAL = 10**11  # In units of the last place. Below it, rounding cannot swap two paths.
ROUNDED_COST = "The costs add up to more digits than a float holds, so `cost` is rounded and not proven cheapest."


class PuzzleProblem(PathProblem):
    kind = "puzzle"
    names_moves = True
    overestimate_warning = (
        'The path is not proven cheapest. If the heuristic never overestimates, say "admissible": true.'
    )

    def __init__(self, rules: PuzzleRules, start: bytes) -> None:
        self.rules, self.start = rules, start

    def check_searchable(self) -> None:
        DescribedSpace(self.rules, self.start, informed=False).check_start()

    def open_space(self, informed: bool) -> Space:
        return DescribedSpace(self.rules, self.start, informed)

    def concluded(self, result: Result, *, final: bool) -> Result:
        """Take the rounding out of a sum of decimal costs, or withdraw the proof if it cannot be."""
        result = super().concluded(result, final=final)
        cost, scale = result.answer.get("cost"), self.rules.cost_scale
        if cost is None or not 0 < scale < LARGEST_DECIMAL_TOTAL:
            return result
        if cost * scale < (EXACT_INTEGERS if scale == 1 else LARGEST_DECIMAL_TOTAL):
            return replace(result, answer=result.answer | {"cost": round(cost * scale) / scale})
        outcome = Outcome.FEASIBLE if result.outcome is Outcome.OPTIMAL else result.outcome
        return replace(result, outcome=outcome, warnings=[*result.warnings, ROUNDED_COST])


@cython.final
@cython.cclass
class DescribedSpace(Space):
    rules: Any
    machine: Machine
    next_move: Entry
    cost: Entry
    apply: Entry
    invariant: Entry
    goal: Entry
    heuristic: Entry

    def __init__(self, rules: PuzzleRules, start: bytes, informed: bool) -> None:
        super().__init__(
            words=max(1, (len(start) + 7) // 8),
            label_bytes=256 + 10 * len(start) + 100 * len(rules.state.variables),
            names_moves=True,
            counts_states=True,
            uniform=rules.uniform,
            admissible=rules.admissible or not informed,
            consistent=not (rules.has_heuristic and informed),
        )
        memcpy(self.start, cython.cast(cython.p_char, start), len(start))
        self.rules = rules
        self.machine = Machine(rules.code)
        self.next_move, self.cost = self.machine.entry("next_move"), self.machine.entry("cost")
        self.apply, self.invariant = self.machine.entry("apply"), self.machine.entry("invariant")
        self.goal, self.heuristic = self.machine.entry("goal"), self.machine.entry("heuristic")

    def check_start(self) -> None:
        holds = self.machine.run(self.invariant, self.start, cython.NULL, 0)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self, state: cython.p_ulonglong, step: cython.pointer[Step]) -> cython.bint:
        while self.run(self.next_move, state, cython.address(step.move), step.move + 1, NO_MOVE) > 0:
            copy_state(step.state, state, self.words)
            if self.run(self.apply, step.state, cython.NULL, step.move, step.move) == HALTED:
                return False
            allowed = self.run(self.invariant, step.state, cython.NULL, 0, step.move)
            if allowed > 0:
                return self.run(self.cost, state, cython.address(step.cost), step.move, step.move) != HALTED
            if allowed == HALTED or (self.budget is not None and self.budget.ended()):
                return False
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: cython.p_ulonglong) -> cython.bint:
        return self.run(self.goal, state, cython.NULL, 0, NO_MOVE) > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, state: cython.p_ulonglong) -> cython.double:
        guess: cython.double = 0
        self.run(self.heuristic, state, cython.address(guess), 0, NO_MOVE)
        return max(0.0, min(guess, LARGEST_ESTIMATE))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def run(
        self, entry: Entry, state: cython.p_ulonglong, out: cython.p_void, argument: cython.int, move: cython.int
    ) -> cython.int:
        """Call the rules. A fault is blamed on the way to the state that the search gave, and then on `move`."""
        answer = self.machine.run(entry, state, out, argument)
        if answer == HALTED and self.machine.faulted():
            with cython.gil:
                self.report(move)
        return answer

    def report(self, move: int) -> None:
        fault = self.machine.fault(moves=self.reproduction() + ([] if move == NO_MOVE else [self.move_name(move)]))
        fault.move_below("rules")
        if self.budget is not None:
            self.budget.fail(fault)

    @cython.cfunc
    def label(self, state: cython.p_ulonglong) -> Any:
        return self.rules.state.describe(cython.cast(cython.p_char, state)[: 8 * self.words])

    def move_name(self, move: int) -> str:
        return str(self.rules.moves.spell(move))
