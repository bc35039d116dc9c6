"""The exact meaning of a model: what its expressions come to when every variable has a value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import cython

from engine.constraints.model.terms import Term

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.constraints.model.arithmetic import add, multiply, on_integers, on_reals
    from engine.constraints.model.model import ConstraintModel
    from engine.constraints.model.operations import Op
    from engine.constraints.model.profile import accumulate, add_task
    from engine.memory import Block
    from engine.native import INFINITY, fabs, isfinite

    ProfileStep: Any
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.constraints.model.arithmetic import add, multiply, on_integers, on_reals
    from cython.cimports.engine.constraints.model.model import ConstraintModel
    from cython.cimports.engine.constraints.model.operations import Op
    from cython.cimports.engine.constraints.model.profile import accumulate, add_task
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, fabs, isfinite

INTEGER_LIMIT = cython.declare(cython.const[cython.double], 2.0**63)
FAR = cython.declare(cython.const[cython.double], 1e12)  # The greatest violation; also that of a fault.


@cython.final
@cython.cclass
class ConstraintEvaluator:
    """Evaluates the assignment in `values`. Constraints whose origins are `disabled` do not count.

    An expression that faults sets `faulted` and goes on with some number, which must then be ignored.
    """

    def __init__(self, model: ConstraintModel, budget: Budget | None = None, disabled: Iterable[int] = ()) -> None:
        self.model = model
        self.budget = budget
        self.owned: list[Block] = []
        self.cost_limit = INFINITY  # The greatest cost that a solution may have.
        self.faulted = False
        self.visit = 0
        word: cython.size_t = cython.sizeof(cython.longlong)
        widest: cython.longlong = 0
        group: cython.int
        index: cython.int
        for group in range(model.group_count):
            widest = max(widest, model.groups[group].span)
        self.values = cython.cast(cython.p_longlong, self.allocate(model.variable_count * word))
        self.results = cython.cast(cython.p_longlong, self.allocate(model.operand_count * word))
        self.seen = cython.cast(cython.p_longlong, self.allocate(widest * word))
        for index in range(model.node_count):
            if model.nodes[index].op == Op.CUMULATIVE:  # Like `results`, this has a place for each operand.
                size: cython.size_t = model.operand_count * cython.sizeof(ProfileStep)
                self.profiles = cython.cast(cython.pointer[ProfileStep], self.allocate(size))
                break
        self.disabled = cython.cast(cython.p_uchar, self.allocate(model.origin_count))
        for origin in disabled:
            self.disabled[origin] = True

    def allocate(self, size: cython.size_t) -> cython.p_void:
        """Return zeroed memory that is charged to the budget, and lasts as long as this evaluator."""
        block: Block = Block(self.budget)
        self.owned.append(block)
        return block.require(size)

    # Expressions

    def integer(self, index: cython.int) -> cython.longlong:
        node = cython.address(self.model.nodes[index])
        op: cython.int = node.op
        if op == Op.VARIABLE:
            return self.values[node.number]
        result: cython.longlong = node.number
        if op == Op.CONSTANT:
            return result
        faulted = cython.address(self.faulted)
        position: cython.int
        if op == Op.SUM:
            for position in range(node.count):
                part = self.integer(node.operands[position])
                if node.safe:
                    result += node.factors[position] * part
                elif node.factors[position] == -1:  # Negated first, the least integer would overflow on its own.
                    result = ~add(~result, part, faulted)
                else:
                    result = add(result, multiply(node.factors[position], part, faulted), faulted)
            return result
        if op in (Op.ALL, Op.ANY):
            deciding: cython.bint = op == Op.ANY
            for position in range(node.count):
                if self.integer(node.operands[position]) == deciding:
                    return deciding
            return not deciding
        if op in (Op.MIN, Op.MAX):
            result = self.integer(node.operands[0])
            for position in range(1, node.count):
                part = self.integer(node.operands[position])
                result = min(result, part) if op == Op.MIN else max(result, part)
            return result
        if op in (Op.CHOICE, Op.ELEMENT):
            return self.integer(self.selected(index))
        if op == Op.DISTINCT:
            return self.repeats(index) == 0
        if op == Op.CUMULATIVE:
            return self.overload(index) == 0
        if op == Op.CIRCUIT:
            return self.off_circuit(index) == 0
        if op == Op.FAULT:
            self.faulted = True
            return 0
        if op >= Op.TRUNCATE:
            rounded = on_reals(op, self.real(node.operands[0]), 0)
            if -INTEGER_LIMIT <= rounded < INTEGER_LIMIT:
                return cython.cast(cython.longlong, rounded)
            self.faulted = True
            return 0

        a: cython.longlong
        b: cython.longlong
        if self.model.nodes[node.operands[0]].real:  # A comparison: stand-ins in the same order will do.
            left, right = self.real(node.operands[0]), self.real(node.operands[1])
            a, b = left > right, left < right
        else:
            a = self.integer(node.operands[0])
            b = self.integer(node.operands[1]) if node.count > 1 else 0
        if op == Op.LESS:
            return a < b
        if op == Op.AT_MOST:
            return a <= b
        if op == Op.EQUAL:
            return a == b
        if op == Op.UNEQUAL:
            return a != b
        return on_integers(op, a, b, faulted)

    def real(self, index: cython.int) -> cython.double:
        node = cython.address(self.model.nodes[index])
        op: cython.int = node.op
        result: cython.double = 0
        position: cython.int
        if op == Op.CONSTANT:
            return node.low
        if op == Op.TO_REAL:
            return self.integer(node.operands[0])
        if op in (Op.CHOICE, Op.ELEMENT):
            return self.real(self.selected(index))
        if op == Op.SUM:
            for position in range(node.count):
                result += node.factors[position] * self.real(node.operands[position])
        elif op in (Op.MIN, Op.MAX):
            result = self.real(node.operands[0])
            for position in range(1, node.count):
                part = self.real(node.operands[position])
                result = min(result, part) if op == Op.MIN else max(result, part)
        else:
            first = self.real(node.operands[0])
            result = on_reals(op, first, self.real(node.operands[1]) if node.count > 1 else 0)
        if isfinite(result):
            return result
        self.faulted = True
        return 0

    def number(self, index: cython.int) -> cython.double:
        if self.model.nodes[index].real:
            return self.real(index)
        return self.integer(index)

    def selected(self, index: cython.int) -> cython.int:
        """Return the node that a CHOICE or an ELEMENT stands for."""
        node = cython.address(self.model.nodes[index])
        if node.op == Op.CHOICE:
            return node.operands[1 if self.integer(node.operands[0]) else 2]
        array = cython.address(self.model.nodes[node.operands[0]])
        position = self.integer(node.operands[1])
        if 0 <= position < array.count:
            return array.operands[position]
        self.faulted = True
        return array.operands[0]

    def repeats(self, index: cython.int) -> cython.int:
        """Count the operands that equal an earlier one."""
        node = cython.address(self.model.nodes[index])
        results = self.results + (node.operands - self.model.nodes[0].operands)
        count: cython.int = 0
        position: cython.int
        earlier: cython.int
        for position in range(node.count):
            results[position] = self.integer(node.operands[position])
            for earlier in range(position):
                if results[earlier] == results[position]:
                    count += 1
                    break
        return count

    def overload(self, index: cython.int) -> cython.double:
        """Return how much more than their capacity the tasks use, added up over time."""
        node = cython.address(self.model.nodes[index])
        steps = self.profiles + (node.operands - self.model.nodes[0].operands)
        tasks: cython.int = node.count // 3
        count: cython.int = 0
        position: cython.int
        for position in range(tasks):
            start = self.number(node.operands[position])
            end = start + self.number(node.operands[tasks + position])
            count = add_task(steps, count, start, end, self.number(node.operands[2 * tasks + position]))
        capacity = self.number(node.operands[3 * tasks])
        accumulate(steps, count)
        total: cython.double = 0
        for position in range(count - 1):
            total += max(0.0, steps[position].load - capacity) * (steps[position + 1].time - steps[position].time)
        return total

    def off_circuit(self, index: cython.int) -> cython.int:
        """Count the indexes that a walk from 0 misses, and one more if it does not end there."""
        node = cython.address(self.model.nodes[index])
        successors = self.results + (node.operands - self.model.nodes[0].operands)
        position: cython.int
        for position in range(node.count):
            successor = self.integer(node.operands[position])
            successors[position] = successor if 0 <= successor < node.count else node.count
        missed: cython.int = node.count
        here: cython.longlong = 0
        while here < node.count and successors[here] >= 0:
            successor = successors[here]
            successors[here] = -1
            here = successor
            missed -= 1
        return missed + (here != 0)

    def distance(self, index: cython.int) -> cython.double:
        """Estimate how far a truth value is from being true."""
        node = cython.address(self.model.nodes[index])
        result: cython.double = FAR if node.op == Op.ANY else 0
        position: cython.int
        if node.op in (Op.ALL, Op.ANY):
            for position in range(node.count):
                part = self.distance(node.operands[position])
                result = min(result, part) if node.op == Op.ANY else result + part
            return result
        if node.op == Op.DISTINCT:
            return self.repeats(index)
        if node.op == Op.CUMULATIVE:
            return self.overload(index)
        if node.op == Op.CIRCUIT:
            return self.off_circuit(index)
        if node.op in (Op.LESS, Op.AT_MOST, Op.EQUAL):
            excess = self.number(node.operands[0]) - self.number(node.operands[1])
            if node.op == Op.EQUAL:
                return fabs(excess)
            return 0 if excess < 0 else excess + (node.op == Op.LESS)
        return not self.integer(index)

    # Constraints

    def holds(self, condition: cython.int) -> cython.bint:
        node: cython.int = self.model.conditions[condition].node
        self.faulted = False
        if condition == self.model.objective:
            return self.number(node) <= self.cost_limit and not self.faulted
        return self.integer(node) != 0 and not self.faulted

    def violation(self, condition: cython.int) -> cython.double:
        """Return 0 if the condition holds, and otherwise more than 1: the more, the further it is from holding."""
        if self.holds(condition):
            return 0
        if self.faulted:
            return FAR
        node: cython.int = self.model.conditions[condition].node
        excess = self.number(node) - self.cost_limit if condition == self.model.objective else self.distance(node)
        return 1 + min(excess, FAR)

    def is_solution(self) -> cython.bint:
        """Test every constraint. The values must be within their variables' domains."""
        row: cython.int
        at: cython.int
        for row in range(self.model.group_count):
            if self.disabled[self.model.groups[row].origin]:
                continue
            self.visit += 1
            for at in range(self.model.members.starts[row], self.model.members.starts[row + 1]):
                link = cython.address(self.model.members.links[at])
                place = self.values[link.other] + link.offset - self.model.groups[row].low
                if self.seen[place] == self.visit:
                    return False
                self.seen[place] = self.visit
        for row in range(self.model.variable_count):
            for at in range(self.model.disequalities.starts[row], self.model.disequalities.starts[row + 1]):
                link = cython.address(self.model.disequalities.links[at])
                if self.values[link.other] == self.values[row] + link.offset and not self.disabled[link.origin]:
                    return False
        for row in range(self.model.condition_count):
            if not self.disabled[self.model.conditions[row].origin] and not self.holds(row):
                return False
        return True

    # For uncompiled callers

    def assign(self, variable: cython.int, value: cython.longlong) -> None:
        self.values[variable] = value

    def assignment(self) -> tuple[int, ...]:
        return tuple([self.values[variable] for variable in range(self.model.variable_count)])

    def value(self, term: Term) -> Any:
        """Return what one of the model's terms comes to, or None if it faults."""
        node: cython.int = self.model.numbers[term]
        self.faulted = False
        result: object
        if self.model.nodes[node].real:
            result = self.real(node)
        else:
            result = self.integer(node)
        return None if self.faulted else result

    def cost(self, values: Sequence[int]) -> Any:
        """Return the cost of a solution (0 without an objective), or None if `values` are none."""
        variable: cython.int
        for variable in range(self.model.variable_count):
            self.values[variable] = values[variable]
        if not self.is_solution():
            return None
        cost = self.model.builder.cost
        return 0 if cost is None else self.value(cost)
