"""Runs a caller's compiled objective and conditions on a solution, and prices the conditions that it breaks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.memory import Block
    from engine.native import INFINITY, fabs, memset
    from engine.rules.machine import HALTED, Machine

    Entry: Any
    Condition: Any
    Assessment: Any
    TapeNode: Any
    Output: Any
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs, memset
    from cython.cimports.engine.rules.machine import HALTED, Machine

EXACT_INTEGERS = cython.declare(cython.const[cython.double], 2.0**53)
HOLDS = cython.declare(cython.const[cython.double], -1)
WEIGHT_RISE = cython.declare(cython.const[cython.double], 3)
WEIGHT_FALL = cython.declare(cython.const[cython.double], 0.8)
WEIGHT_RANGE = cython.declare(cython.const[cython.double], 1e9)
FIRST_TAPE_NODES = cython.declare(cython.const[cython.int], 1_024)


@cython.final
@cython.cclass
class ObjectiveEvaluator:
    """Evaluates the solution in `cells`.

    As with Python's `and`, a condition shields the later ones and the objective: a fault in those counts only where
    every earlier condition holds. Arithmetic without a value, such as `log(0)`, then makes the point no solution.
    Any other fault ends the search.
    """

    if TYPE_CHECKING:  # Declared in evaluator.pxd.
        tape: Any

    def __init__(self, problem: Any, budget: Budget) -> None:
        self.problem = problem
        self.budget = budget
        self.size, self.count = problem.model.size, len(problem.model.conditions)
        self.sign = -1 if problem.maximises else 1
        self.fallback_cost = 0  # For an objective that faults outside the conditions.
        self.smooth = False
        self.margin = self.steepness = self.penalty = 0.0
        self.block = Block(budget)
        self.block.require((self.size + 1) * cython.sizeof(cython.double) + self.count * cython.sizeof(Condition))
        self.cells = cython.cast(cython.p_double, self.block.data)
        self.conditions = cython.cast(cython.pointer[Condition], self.cells + self.size + 1)

        self.machine = Machine(problem.code, budget)
        self.objective = self.machine.entry("objective")
        self.record = problem.record
        self.undefined_sites = problem.model.undefined_sites
        self.undefined = cython.cast(cython.p_char, self.undefined_sites)
        self.discrete = "real" not in [decision.kind for decision in problem.model.decisions]
        self.whole = problem.model.has_integer_objective
        self.met_value = self.met_undefined = self.has_large = False
        self.exact = self.best_large = 0
        for index in range(self.count):
            self.conditions[index].holds = self.machine.entry(f"holds.{index}")
            self.conditions[index].violation = self.machine.entry(f"violation.{index}")
        if problem.smooth_code is not None:
            self._load_smooth_code(problem.smooth_code)

    def _load_smooth_code(self, code: Any) -> None:
        self.smooth_machine = Machine(code, self.budget)
        self.smooth_machine.context.workspace = cython.address(self.tape)
        self.taped_objective = self.smooth_machine.entry("taped_objective")
        for index in range(self.count):
            self.conditions[index].penalty = self.smooth_machine.entry(f"penalty.{index}")
            self.conditions[index].taped_penalty = self.smooth_machine.entry(f"taped_penalty.{index}")
        self.tape_block = Block(self.budget)
        self.tape_block.require((self.size + FIRST_TAPE_NODES) * cython.sizeof(TapeNode))

    # Costs

    def run(self, entry: Entry) -> cython.double:
        """Return an expression's value, or infinity if it faults or is cut short."""
        output: Output = Output(0, 0)
        if self.machine.run(entry, self.cells, cython.address(output), 0) == HALTED:
            return INFINITY
        self.exact = output.node
        return output.value

    def violation(self, index: cython.int) -> cython.double:
        """Return how far a condition is from holding: `HOLDS` if it does, and infinity if it cannot be evaluated."""
        holds = self.run(self.conditions[index].holds)
        if holds != 0:
            return INFINITY if holds == INFINITY else HOLDS
        distance = self.run(self.conditions[index].violation)
        if distance == INFINITY or (distance == 0 and self.discrete):  # Integers cannot creep over a strict edge.
            return self.conditions[index].scale
        return distance

    def evaluate(self) -> Assessment:
        assessment: Assessment = Assessment(0, True, -1)
        for index in range(self.count):
            distance = self.violation(index)
            if distance == HOLDS:
                continue
            if distance == INFINITY:
                if assessment.feasible or not self.machine.faulted():
                    return self.handle_halt()
                distance = self.conditions[index].scale
            if assessment.feasible:
                assessment.feasible, assessment.broken = False, index
            assessment.cost += self.conditions[index].weight * distance

        objective = self.run(self.objective)
        if objective == INFINITY and (assessment.feasible or not self.machine.faulted()):
            return self.handle_halt()
        if objective != INFINITY and not self.met_value:
            self.met_value = True
            with cython.gil:
                self.record.has_value = True
        if self.whole and assessment.feasible and fabs(objective) >= EXACT_INTEGERS:
            self.keep_if_best()
        if self.smooth:
            assessment.cost = self.penalty = self.smooth_penalty()
            assessment.feasible &= self.penalty == 0  # Only then is the cost the objective.
        assessment.cost += self.fallback_cost if objective == INFINITY else self.sign * objective
        return assessment

    def smooth_penalty(self) -> cython.double:
        total: cython.double = 0
        square: cython.double = 0
        for index in range(self.count):
            weight = self.smooth_weight(index)
            if self.smooth_machine.run(self.conditions[index].penalty, self.cells, cython.address(square), 0) == HALTED:
                square = 0 if self.violation(index) == HOLDS else self.conditions[index].scale ** 2
            total += weight * square
        return total

    def smooth_weight(self, index: cython.int) -> cython.double:
        """Set a condition's margin, and return the weight of its squared distance."""
        condition = self.conditions + index
        self.cells[self.size] = self.margin * condition.scale
        return self.steepness * condition.first_weight / condition.scale

    def handle_halt(self) -> Assessment:
        """After a halt: note a point without a value, or fail the search on a mistake. Else the budget has ended."""
        if self.machine.faulted():
            if not self.undefined[self.machine.context.site]:
                with cython.gil:
                    self.budget.fail(self._fault())
            elif not self.met_undefined:
                self.met_undefined = True
                with cython.gil:
                    self.record.undefined = self.record.undefined or self._fault()
        return Assessment(INFINITY, False, -1)

    def keep_if_best(self) -> cython.void:
        """Searches compare doubles, which cannot tell such large integers apart."""
        if not self.has_large or (self.exact > self.best_large if self.sign < 0 else self.exact < self.best_large):
            self.has_large, self.best_large = True, self.exact
            with cython.gil:
                self.record.offer(self.exact, self._saved())

    def _fault(self) -> Any:
        return self.machine.fault(solution=self.problem.decode(self._saved()))

    def _saved(self) -> bytes:
        saved: bytes = cython.cast(cython.p_char, self.cells)[: self.size * cython.sizeof(cython.double)]
        return saved

    def reweigh(self) -> cython.void:
        """Make the conditions that a round ended by breaking dearer. If it broke none, make them all cheaper.

        Low weights let a search pass through infeasible solutions; high ones make it end at a feasible one.
        """
        all_hold: cython.bint = True
        for index in range(self.count):
            condition = self.conditions + index
            if self.violation(index) != HOLDS:
                condition.weight = min(condition.weight * WEIGHT_RISE, condition.first_weight * WEIGHT_RANGE)
                all_hold = False
        for index in range(self.count if all_hold else 0):
            condition = self.conditions + index
            condition.weight = max(condition.weight * WEIGHT_FALL, condition.first_weight / WEIGHT_RANGE)

    # Gradients

    def gradient(self, out: cython.p_double) -> cython.void:
        memset(out, 0, self.size * cython.sizeof(cython.double))
        self.add_gradient(self.taped_objective, self.sign, out)
        for index in range(self.count):
            self.add_gradient(self.conditions[index].taped_penalty, self.smooth_weight(index), out)

    def add_gradient(self, entry: Entry, weight: cython.double, out: cython.p_double) -> cython.void:
        """Record an expression on the tape, and sweep back from its value to the cells. One that faults is flat."""
        result = cython.declare(Output)
        first = self.size + 2  # After the nodes of the constant, the cells and the margin.
        while True:
            self.tape.nodes = cython.cast(cython.pointer[TapeNode], self.tape_block.data)
            self.tape.count, self.tape.capacity = first, self.tape_block.size // cython.sizeof(TapeNode)
            if self.smooth_machine.run(entry, self.cells, cython.address(result), 0) == HALTED:
                return
            if self.tape.count <= self.tape.capacity:
                break
            if not self.tape_block.make_room(self.tape.count * cython.sizeof(TapeNode)):
                self.budget.end(OUT_OF_MEMORY)
                return

        nodes = self.tape.nodes
        memset(nodes, 0, first * cython.sizeof(TapeNode))
        nodes[result.node].adjoint = weight
        for number in range(result.node, first - 1, -1):
            node = nodes + number
            if node.adjoint != 0:
                nodes[node.left].adjoint += node.adjoint * node.by_left
                nodes[node.right].adjoint += node.adjoint * node.by_right
        for cell in range(self.size):
            out[cell] += nodes[cell + 1].adjoint
