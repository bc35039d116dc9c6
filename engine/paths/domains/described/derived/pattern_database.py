"""A pattern database: the cost to the goal from every abstract state that the start can reach.

Culberson and Schaeffer (1998), "Pattern Databases". Each database takes from an operator's cost only what its distances
need, so that several may be added: Seipp, Keller and Helmert (2020), "Saturated Cost Partitioning".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

from engine.paths.domains.described.derived.abstraction import Abstraction
from engine.paths.domains.described.derived.atoms import flattened

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, scramble
    from engine.paths.domains.described.derived.atoms import AtomEstimator
    from engine.paths.frontier import Frontier
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, scramble
    from cython.cimports.engine.paths.domains.described.derived.atoms import AtomEstimator
    from cython.cimports.engine.paths.frontier import Frontier

NONE = cython.declare(cython.const[cython.int], -1)

# One way into a state, and the next such way.
Transition: Any = cython.struct(source=cython.int, operator=cython.int, next=cython.int)
AbstractState: Any = cython.struct(key=cython.ulonglong, distance=cython.double, first_transition=cython.int)


@cython.final
@cython.cclass
class AbstractOperators:
    """Some `AbstractOperator`s, laid out for compiled code."""

    count: cython.int
    words: cython.ulonglong[:, ::1]  # pinned, pinned_to, changed, changed_to.
    test_starts: cython.int[::1]
    tests: cython.ulonglong[:, ::1]
    copy_starts: cython.int[::1]
    copies: cython.int[:, ::1]  # The source's shift and mask, the target's shift, and where the map begins.
    maps: cython.int[::1]

    def __init__(self, operators: list[Any]) -> None:
        self.count = len(operators)
        rows = [(each.pinned, each.pinned_to, each.changed, each.changed_to) for each in operators]
        self.words = np.array(rows, np.ulonglong).reshape(-1, 4)
        self.test_starts = flattened([[0] * len(each.tests) for each in operators])[0]
        self.tests = np.array([test for each in operators for test in each.tests], np.ulonglong).reshape(-1, 3)
        self.copy_starts = flattened([[0] * len(each.copies) for each in operators])[0]
        copies = [copy for each in operators for copy in each.copies]
        starts, self.maps = flattened([copy[3] for copy in copies])
        rows = [(*copy[:3], start) for copy, start in zip(copies, starts, strict=False)]
        self.copies = np.array(rows, np.intc).reshape(-1, 4)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def applies(self, operator: cython.int, key: cython.ulonglong) -> cython.bint:
        if key & self.words[operator, 0] != self.words[operator, 1]:
            return False
        at: cython.int
        for at in range(self.test_starts[operator], self.test_starts[operator + 1]):
            if not self.tests[at, 2] >> (key >> self.tests[at, 0] & self.tests[at, 1]) & 1:
                return False
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def successor(self, operator: cython.int, key: cython.ulonglong) -> cython.ulonglong:
        result = key & ~self.words[operator, 2] | self.words[operator, 3]
        at: cython.int
        for at in range(self.copy_starts[operator], self.copy_starts[operator + 1]):
            new: cython.ulonglong = self.maps[self.copies[at, 3] + (key >> self.copies[at, 0] & self.copies[at, 1])]
            result |= new << self.copies[at, 2]
        return result


@cython.final
@cython.cclass
class DerivedDatabase(AtomEstimator):
    size = cython.declare(cython.int, visibility="readonly")
    most_states: cython.int
    bits: cython.ulonglong[::1]  # What each atom adds to a state's key.
    block: Block
    states: cython.pointer[AbstractState]
    slots: cython.p_int  # Of a hash table: a state's number plus one.
    mask: cython.ulonglong

    def __init__(self, abstraction: Abstraction, most_states: int, budget: Budget) -> None:
        task = abstraction.task
        super().__init__(task, list(abstraction.pattern))
        bits = [
            classes.get(value, 0) << abstraction.shifts[cell]
            for cell, classes in abstraction.pattern.items()
            for value in range(task.domains[cell].bit_length())
        ]
        self.bits = np.array(bits, np.ulonglong)
        self.most_states, self.mask = most_states, 2 ** (most_states * 3 // 2).bit_length() - 1
        self.block = Block(budget)
        self.block.require(most_states * cython.sizeof(AbstractState) + (self.mask + 1) * cython.sizeof(cython.int))
        self.states = cython.cast(cython.pointer[AbstractState], self.block.data)
        self.slots = cython.cast(cython.p_int, self.states + self.most_states)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        key: cython.ulonglong = 0
        index: cython.int
        for index in range(self.count):
            key |= self.bits[self.atom(cells, index)]
        self.effort += 30 + 2 * self.count
        index = self.slot(key)[0] - 1
        return 0 if index == NONE else self.states[index].distance

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, key: cython.ulonglong) -> cython.p_int:
        at: cython.ulonglong = scramble(key) & self.mask
        while self.slots[at] and self.states[self.slots[at] - 1].key != key:
            at = (at + 1) & self.mask
        return self.slots + at

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def number(self, key: cython.ulonglong) -> cython.int:
        """Return a state's number, adding it if it is new, or `NONE` if there is no room."""
        slot = self.slot(key)
        if not slot[0] and self.size < self.most_states:
            self.states[self.size] = AbstractState(key=key, distance=INFINITY, first_transition=NONE)
            self.size += 1
            slot[0] = self.size
        return slot[0] - 1

    def build(self, abstraction: Abstraction, costs: list[float], most_work: int, budget: Budget) -> bool:
        """Fill the table, and take from the operators' `costs` what it uses. If it is too large, return false."""
        block: Block = Block(budget)
        self.number(abstraction.start)
        if not self.explore(AbstractOperators(abstraction.operators), block, most_work, budget):
            return False
        cheapest = [INFINITY] * len(abstraction.operators)
        for images, cost in zip(abstraction.images, costs, strict=True):
            for image in images:
                cheapest[image] = min(cheapest[image], cost)
        transitions = cython.cast(cython.pointer[Transition], block.data)
        self.find_distances(AbstractOperators(abstraction.goals), transitions, np.array(cheapest, np.float64), budget)
        needed: cython.double[::1] = np.zeros(len(cheapest))
        state: cython.int
        for state in range(self.size):
            at = self.states[state].first_transition
            while at != NONE and self.states[state].distance < INFINITY:
                saving = self.states[transitions[at].source].distance - self.states[state].distance
                needed[transitions[at].operator] = max(needed[transitions[at].operator], saving)
                at = transitions[at].next
        taken = np.asarray(needed).tolist()
        for index, images in enumerate(abstraction.images):
            costs[index] = max(0.0, costs[index] - max([taken[image] for image in images], default=0))
        return not budget.ended()

    @cython.cfunc
    def explore(
        self, operators: AbstractOperators, block: Block, most_work: cython.longlong, budget: Budget
    ) -> cython.bint:
        count: cython.int = 0
        state: cython.int = 0
        operator: cython.int
        while state < self.size:
            most_work -= operators.count
            if most_work < 0 or (state % 64 == 0 and not budget.alive()):
                return False
            if not block.make_room((count + operators.count) * cython.sizeof(Transition)):
                return False
            transitions = cython.cast(cython.pointer[Transition], block.data)
            key = self.states[state].key
            for operator in range(operators.count):
                if operators.applies(operator, key) and operators.successor(operator, key) != key:
                    target = self.number(operators.successor(operator, key))
                    if target == NONE:
                        return False
                    transitions[count] = Transition(
                        source=state, operator=operator, next=self.states[target].first_transition
                    )
                    self.states[target].first_transition = count
                    count += 1
                    most_work -= 40
            state += 1
        return True

    @cython.cfunc
    def find_distances(
        self,
        goals: AbstractOperators,
        transitions: cython.pointer[Transition],
        costs: cython.double[::1],
        budget: Budget,
    ) -> None:
        queue: Frontier = Frontier(budget)
        state: cython.int
        goal: cython.int
        for state in range(self.size):
            for goal in range(goals.count):
                if goals.applies(goal, self.states[state].key):
                    self.states[state].distance = 0
                    queue.push(state, 0, 0)
                    break
        while queue.count:
            distance = queue.lowest()
            state = queue.pop()
            if state % 1024 == 0 and not budget.alive():
                return
            at = self.states[state].first_transition if distance == self.states[state].distance else NONE
            while at != NONE:
                source = self.states + transitions[at].source
                if distance + costs[transitions[at].operator] < source.distance:
                    source.distance = distance + costs[transitions[at].operator]
                    queue.push(transitions[at].source, source.distance, 0)
                at = transitions[at].next
