"""Two estimates from the delete relaxation: the cost of a relaxed plan, and a lower bound by landmark cuts.

Hoffmann and Nebel (2001), "The FF Planning System"; Helmert and Domshlak (2009), "Landmarks, Critical Paths and
Abstractions".
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
import numpy as np

from engine.paths.domains.described.derived.atoms import flattened, integers
from engine.paths.domains.described.derived.relaxed_graph import RelaxedGraph

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.domains.described.derived.atoms import AtomEstimator
    from engine.paths.frontier import Frontier
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.domains.described.derived.atoms import AtomEstimator
    from cython.cimports.engine.paths.frontier import Frontier

NONE = cython.declare(cython.const[cython.int], -1)
LARGEST = cython.declare(cython.const[cython.double], 1e200)  # Additive costs can double at every step.
EFFORT_BETWEEN_CHECKS = cython.declare(cython.const[cython.int], 100_000)


@cython.cclass
class RelaxedExploration(AtomEstimator):
    """Finds what each fact costs, by Dijkstra's algorithm: preconditions cost their sum, or their maximum."""

    budget: Budget
    queue: Frontier
    goal: cython.int
    atom_count: cython.int
    next_check: cython.longlong
    # Lists, as where each starts and all their items.
    precondition_starts: cython.int[::1]
    preconditions: cython.int[::1]
    effect_starts: cython.int[::1]
    effects: cython.int[::1]
    user_starts: cython.int[::1]
    users: cython.int[::1]
    set_starts: cython.int[::1]
    sets: cython.int[::1]  # That each atom is a member of.
    unconditional: cython.int[::1]
    # For each cell: how many sets it has, and how many are not yet reached.
    set_counts: cython.int[::1]
    sets_left: cython.int[::1]
    # For each fact.
    cell_of: cython.int[::1]
    values: cython.double[::1]
    supporters: cython.int[::1]  # An action, or for a set an atom.
    marks: cython.longlong[::1]
    stack: cython.int[::1]
    stamp: cython.longlong
    # For each action.
    costs: cython.double[::1]
    unmet: cython.int[::1]
    sums: cython.double[::1]
    last_met: cython.int[::1]

    def __init__(self, graph: RelaxedGraph, budget: Budget) -> None:
        super().__init__(graph.task, graph.cells)
        self.budget, self.queue = budget, Frontier(budget)
        self.goal, self.atom_count = graph.goal, graph.atom_count
        self.precondition_starts, self.preconditions = flattened(graph.preconditions)
        self.effect_starts, self.effects = flattened(graph.effects)
        self.user_starts, self.users = flattened(graph.inverted(graph.preconditions))
        self.set_starts, self.sets = flattened(graph.inverted(graph.members))
        self.unconditional = integers([action for action, needs in enumerate(graph.preconditions) if not needs])
        cell_of = np.arange(self.count, dtype=np.intc).repeat(np.diff(self.firsts))
        self.cell_of = cell_of
        owners = cell_of[[members[0] for members in graph.members if members]]
        self.set_counts = np.bincount(owners, minlength=self.count).astype(np.intc)
        self.sets_left = np.zeros(self.count, np.intc)
        facts, actions = len(graph.members), len(graph.costs)
        self.values, self.marks = np.zeros(facts), np.zeros(facts + actions, np.longlong)
        self.supporters, self.stack = np.zeros(facts, np.intc), np.zeros(facts, np.intc)
        self.costs, self.sums = np.array(graph.costs, np.float64), np.zeros(actions)
        self.unmet, self.last_met = np.zeros(actions, np.intc), np.zeros(actions, np.intc)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def explore(self, cells: cython.pointer[cython.const[cython.int]], additive: cython.bint) -> cython.bint:
        """Return false if the budget has ended. An `additive` exploration stops at the goal."""
        index: cython.int
        self.effort += 4 * self.values.shape[0] + 8 * self.costs.shape[0] + 2 * self.users.shape[0]
        if self.effort >= self.next_check:
            self.next_check = self.effort + EFFORT_BETWEEN_CHECKS
            self.budget.alive()
        if self.budget.ended():
            return False
        for index in range(self.values.shape[0]):
            self.values[index] = INFINITY
        for index in range(self.costs.shape[0]):
            self.unmet[index] = self.precondition_starts[index + 1] - self.precondition_starts[index]
            self.sums[index] = 0
        self.queue.count = 0
        for index in range(self.count):
            atom = self.atom(cells, index)
            self.sets_left[index] = self.set_counts[index]
            self.values[atom], self.supporters[atom] = 0, NONE
        for index in range(self.count):
            self.settle(self.atom(cells, index), additive)
        for index in range(self.unconditional.shape[0]):
            self.last_met[self.unconditional[index]] = NONE
            self.fire(self.unconditional[index], 0)
        while self.queue.count and not (additive and self.values[self.goal] <= self.queue.lowest()):
            value = self.queue.lowest()
            index = self.queue.pop()
            if value == self.values[index]:
                self.settle(index, additive)
        return not self.budget.ended()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def settle(self, fact: cython.int, additive: cython.bint) -> cython.void:
        value = self.values[fact]
        at: cython.int
        for at in range(self.user_starts[fact], self.user_starts[fact + 1]):
            action = self.users[at]
            self.sums[action] += value
            self.unmet[action] -= 1
            if self.unmet[action] == 0:
                self.last_met[action] = fact
                self.fire(action, self.sums[action] if additive else value)
        if fact < self.atom_count and self.sets_left[self.cell_of[fact]]:
            for at in range(self.set_starts[fact], self.set_starts[fact + 1]):
                if self.values[self.sets[at]] == INFINITY:
                    self.values[self.sets[at]], self.supporters[self.sets[at]] = value, fact
                    self.sets_left[self.cell_of[fact]] -= 1
                    self.settle(self.sets[at], additive)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fire(self, action: cython.int, before: cython.double) -> cython.void:
        value = min(before + self.costs[action], LARGEST)
        at: cython.int
        for at in range(self.effect_starts[action], self.effect_starts[action + 1]):
            fact = self.effects[at]
            if value < self.values[fact]:
                self.values[fact], self.supporters[fact] = value, action
                self.queue.push(fact, value, 0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def push(self, fact: cython.int, height: cython.int) -> cython.int:
        """Put a fact on the stack, unless it has been there since `stamp` changed. Return the new height."""
        if self.marks[fact] == self.stamp:
            return height
        self.marks[fact], self.stack[height] = self.stamp, fact
        return height + 1


@cython.final
@cython.cclass
class RelaxedPlan(RelaxedExploration):
    """It may overestimate. A part of the goal that holds, but that the relaxed plan undoes, costs one move more."""

    is_set: cython.int[::1]
    spoils: cython.int[::1]  # For each atom: whether the goal forbids it.
    cheapest: cython.double

    def __init__(self, graph: RelaxedGraph, budget: Budget) -> None:
        super().__init__(graph, budget)
        task = graph.task
        self.is_set = integers(map(bool, graph.members))
        allowed = [(task.required(cell), task.domains[cell].bit_length()) for cell in graph.cells]
        self.spoils = integers([not mask >> value & 1 for mask, size in allowed for value in range(size)])
        self.cheapest = min([operator.cost for operator in task.operators], default=0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        if not self.explore(cells, True):
            return 0
        if self.values[self.goal] == INFINITY:
            return INFINITY
        self.stamp += 1
        total: cython.double = 0
        facts: cython.int = self.values.shape[0]
        height = self.push(self.goal, 0)
        at: cython.int
        while height:
            height -= 1
            fact = self.stack[height]
            supporter = self.supporters[fact]
            if self.is_set[fact]:
                height = self.push(supporter, height)
            elif supporter != NONE and self.marks[facts + supporter] != self.stamp:
                self.marks[facts + supporter] = self.stamp
                total += self.costs[supporter]
                for at in range(self.precondition_starts[supporter], self.precondition_starts[supporter + 1]):
                    height = self.push(self.preconditions[at], height)
            if fact < self.atom_count and self.spoils[fact] and self.sets_left[self.cell_of[fact]] >= 0:
                self.sets_left[self.cell_of[fact]] = -1  # It is free by now, and counts each cell once.
                total += 0 if self.spoils[self.atom(cells, self.cell_of[fact])] else self.cheapest
        return total


@cython.final
@cython.cclass
class LandmarkCut(RelaxedExploration):
    """Every plan has an action that enters the facts from which the goal is free. The cheapest is paid, and so on."""

    full_costs: cython.double[::1]
    achiever_starts: cython.int[::1]
    achievers: cython.int[::1]
    member_starts: cython.int[::1]
    members: cython.int[::1]
    cut: cython.int[::1]

    def __init__(self, graph: RelaxedGraph, budget: Budget) -> None:
        super().__init__(graph, budget)
        self.full_costs = np.array(graph.costs, np.float64)
        self.achiever_starts, self.achievers = flattened(graph.inverted(graph.effects))
        self.member_starts, self.members = flattened(graph.members)
        self.cut = np.zeros(len(graph.costs), np.intc)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def estimate(self, cells: cython.pointer[cython.const[cython.int]]) -> cython.double:
        total: cython.double = 0
        index: cython.int
        for index in range(self.costs.shape[0]):
            self.costs[index] = self.full_costs[index]
        while self.explore(cells, False) and self.values[self.goal] > 0:
            if self.values[self.goal] == INFINITY:
                return INFINITY
            size = self.find_cut()
            least: cython.double = INFINITY
            for index in range(size):
                least = min(least, self.costs[self.cut[index]])
            for index in range(size):
                self.costs[self.cut[index]] -= least
            total += least
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_cut(self) -> cython.int:
        """Mark the goal zone, going back through free actions to their dearest preconditions. List what enters it."""
        self.stamp += 1
        facts: cython.int = self.values.shape[0]
        height = self.push(self.goal, 0)
        count: cython.int = 0
        at: cython.int
        while height:
            height -= 1
            fact = self.stack[height]
            for at in range(self.member_starts[fact], self.member_starts[fact + 1]):
                height = self.push(self.members[at], height)
            for at in range(self.achiever_starts[fact], self.achiever_starts[fact + 1]):
                action = self.achievers[at]
                if self.unmet[action] or self.marks[facts + action] == self.stamp:
                    continue
                self.marks[facts + action] = self.stamp
                if self.costs[action] > 0:
                    self.cut[count] = action
                    count += 1
                else:
                    height = self.push(self.last_met[action], height)
        size: cython.int = 0
        for at in range(count):
            action = self.cut[at]
            if self.last_met[action] == NONE or self.marks[self.last_met[action]] != self.stamp:
                self.cut[size] = action
                size += 1
        return size
