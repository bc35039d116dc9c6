"""The searches that the planner interleaves. Each can pause, and shares the budget with the others."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import cython

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.memory import Block
    from engine.native import INFINITY, bit, lowest_bit, scramble
    from engine.paths.algorithms.best_first import BestFirst
    from engine.paths.domains.described.space import DescribedSpace
    from engine.paths.frontier import Frontier
    from engine.paths.tree import NO_NODE
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY, bit, lowest_bit, scramble
    from cython.cimports.engine.paths.algorithms.best_first import BestFirst
    from cython.cimports.engine.paths.domains.described.space import DescribedSpace
    from cython.cimports.engine.paths.frontier import Frontier
    from cython.cimports.engine.paths.tree import NO_NODE

CLOSED = cython.declare(cython.const[cython.int], 1)  # As in best_first.py.
MOST_ATOMS = cython.declare(cython.const[cython.int], 64)
NOVELTY_BITS = cython.declare(cython.const[cython.int], 24)


class SliceEnd(IntEnum):
    PAUSED, FOUND, EXHAUSTED = range(3)


@cython.cclass
class SlicedSearch(BestFirst):
    described = cython.declare(DescribedSpace, visibility="readonly")
    begun: cython.bint

    def __init__(self, problem: Any, budget: Budget, space: DescribedSpace, g_weight: float, h_weight: float) -> None:
        super().__init__(problem, budget, g_weight, h_weight, space=space)
        self.described = space
        self.reopens = h_weight <= 1 and g_weight > 0
        space.attach(budget, self.moves_so_far)

    def close(self) -> None:
        """Let go of the space, which holds this search in turn, so that its memory is freed at once."""
        self.described.attach(None, None)

    def limit_cost(self, upper_bound: float) -> None:
        self.upper_bound = upper_bound

    def run_slice(self, effort: cython.longlong) -> SliceEnd:
        """Go on for about this much effort. After `FOUND`, the plan is in `route` and `moves_to_current`."""
        until = self.described.effort() + effort
        found: cython.bint = False
        exhausted: cython.bint = False
        with cython.nogil:
            if not self.begun:
                self.begun = True
                self.begin()
            while self.described.effort() < until and not (found or exhausted):
                exhausted = self.select() == NO_NODE
                found = not exhausted and self.space.is_goal(self.here)
                if not (found or exhausted):
                    self.expand()
        if found:
            self.route = self.route_to(self.current)
            return SliceEnd.PAUSED if self.route is None else SliceEnd.FOUND
        return SliceEnd.EXHAUSTED if exhausted and not self.budget.ended() else SliceEnd.PAUSED


@cython.final
@cython.cclass
class WidthSearch(SlicedSearch):
    """Greedy search that takes every other node from a queue of novel ones, and so leaves plateaus and dead ends.

    A state is novel if no earlier one with the same estimate had some pair of its atoms. Here the atoms are the cells
    that differ from the start, and the variables that are not arrays count as one. Lipovetzky and Geffner (2017),
    "Best-First Width Search".
    """

    novel: Frontier
    block: Block
    seen: cython.p_ulonglong  # A Bloom filter of pairs: a collision only makes a state seem less novel.
    scalar_bits: cython.p_ulonglong
    turn: cython.int

    def __init__(self, problem: Any, budget: Budget, space: DescribedSpace) -> None:
        super().__init__(problem, budget, space, g_weight=0, h_weight=1)
        self.novel = Frontier(budget)
        self.block = Block(budget)
        self.seen = cython.cast(cython.p_ulonglong, self.block.require(bit(NOVELTY_BITS - 3) + 8 * space.words))
        self.scalar_bits = self.seen + bit(NOVELTY_BITS - 6)
        for variable, cells in problem.rules.state.variables.values():
            if not variable.shape:
                field = space.packing.fields + cython.cast(cython.int, cells.start)
                self.scalar_bits[field.word] |= field.mask << field.shift

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select(self) -> cython.int:
        self.turn += 1
        while self.turn % 2 and self.novel.count:
            index = self.novel.pop()
            if self.tree.node(index).mark != CLOSED:
                self.tree.node(index).mark = CLOSED
                return index if self.visit_node(index) else NO_NODE
        return BestFirst.select(self)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enqueue(self, index: cython.int) -> cython.void:
        BestFirst.enqueue(self, index)
        node = self.tree.node(index)
        if node.h < INFINITY and self.is_novel(node.state, node.h):
            self.novel.push(index, node.h, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_novel(self, state: cython.p_ulonglong, estimate: cython.double) -> cython.bint:
        atoms = cython.declare(cython.ulonglong[64])
        atoms[0] = 0
        count: cython.int = 1
        word: cython.int
        for word in range(self.space.words):
            if self.scalar_bits[word]:
                atoms[0] = scramble(atoms[0] + (state[word] & self.scalar_bits[word]) + 1)
            differing: cython.ulonglong = (state[word] ^ self.space.start[word]) & ~self.scalar_bits[word]
            while differing and count < MOST_ATOMS:
                cell = self.described.packing.owners[64 * word + lowest_bit(differing)]
                field = self.described.packing.fields + cell
                atoms[count] = scramble((state[word] >> field.shift & field.mask) << 16 | cell)
                differing &= ~(field.mask << field.shift)
                count += 1
        partition: cython.ulonglong = scramble(cython.cast(cython.p_ulonglong, cython.address(estimate))[0])
        novel: cython.bint = False
        first: cython.int
        second: cython.int
        for first in range(count):
            for second in range(first + 1):
                place: cython.ulonglong = (partition + atoms[first] + atoms[second]) >> (64 - NOVELTY_BITS)
                novel |= (self.seen[place >> 6] & bit(place & 63)) == 0
                self.seen[place >> 6] |= bit(place & 63)
        self.described.work += count * count
        return novel


@cython.final
@cython.cclass
class NeighbourhoodSearch(SlicedSearch):
    """Gathers the states around a plan, breadth first, and then finds the cheapest path that stays among them.

    Nakhost and Müller (2010), "Action Elimination and Plan Neighborhood Graph Search".
    """

    size: cython.int
    gathered: cython.int  # How many nodes have had their successors added, or -1 once the gathering is over.

    def __init__(self, problem: Any, budget: Budget, space: DescribedSpace, plan: Sequence[int], size: int) -> None:
        super().__init__(problem, budget, space, g_weight=1, h_weight=0)
        self.size, self.begun = size, True
        index = self.add_root(space.start)
        for move in plan:
            if index == NO_NODE or not self.visit_node(index):
                break
            self.step.move = move - 1
            index = self.add_successor() if self.next_successor() else NO_NODE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_successor(self) -> cython.int:
        index = self.tree.find(self.step.state)
        if index == NO_NODE:
            index = self.tree.add(self.step.state)
            if index != NO_NODE:
                self.link(index)
                self.tree.node(index).g = INFINITY
        return index

    def run_slice(self, effort: cython.longlong) -> SliceEnd:
        if self.gathered < 0:
            return SlicedSearch.run_slice(self, effort)
        until = self.described.effort() + effort
        with cython.nogil:
            while self.gathered < self.tree.count < self.size:
                if self.described.effort() >= until or not self.visit_node(self.gathered):
                    break
                self.gathered += 1
                while self.next_successor() and self.add_successor() != NO_NODE:
                    pass
        if not (self.gathered < self.tree.count < self.size or self.budget.ended()):
            self.gathered = -1
            self.enqueue(0)
        return SliceEnd.PAUSED

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self) -> cython.void:
        g = self.tree.node(self.current).g
        while self.next_successor():
            index = self.tree.find(self.step.state)
            if index != NO_NODE and g + self.step.cost < self.tree.node(index).g:
                self.link(index)
                self.enqueue(index)
