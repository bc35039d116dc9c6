"""Searches that go down level by level. Moore (1959); Winston, Artificial Intelligence, chapter 4."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.paths.problem import PathProblem
from engine.result import Result
from engine.rng import Random

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.frontier import Frontier
    from engine.paths.search import PathSearch
    from engine.paths.tree import NO_NODE
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.frontier import Frontier
    from cython.cimports.engine.paths.search import PathSearch
    from cython.cimports.engine.paths.tree import NO_NODE

KEPT = cython.declare(cython.const[cython.int], 1)  # The mark of a node that has been in the beam.


@cython.final
@cython.cclass
class BreadthFirst(PathSearch):
    """Nodes are made in the order in which they are to be expanded, so the tree is its own queue."""

    def explore(self) -> None:
        with cython.nogil:
            goal = self.find_goal()
        if goal != NO_NODE:
            self.route = self.route_to(goal)
            self.bound = self.tree.node(goal).g if self.space.uniform else 0
        elif not self.budget.ended():
            self.bound = INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_goal(self) -> cython.int:
        index = self.add_root(self.space.start)
        while 0 <= index < self.tree.count and self.visit_node(index):
            if self.space.is_goal(self.here):
                return index
            g, depth = self.tree.node(index).g, self.tree.node(index).depth
            while self.next_successor():
                if self.tree.find(self.step.state) == NO_NODE and self.may_deepen(depth, g):
                    child = self.tree.add(self.step.state)
                    if child == NO_NODE:
                        return NO_NODE
                    self.link(child)
            index += 1
        return NO_NODE


@cython.final
@cython.cclass
class BeamSearch(PathSearch):
    """Expands only the `width` states of each level with the lowest estimates, so it proves nothing."""

    width: cython.int
    level: Frontier
    candidates: Frontier

    def __init__(self, problem: PathProblem, budget: Budget, width: int, **options: Any) -> None:
        super().__init__(problem, budget, **options)
        self.width = width
        self.level, self.candidates = Frontier(budget), Frontier(budget)

    def explore(self) -> None:
        with cython.nogil:
            goal = self.find_goal()
        if goal != NO_NODE:
            self.route = self.route_to(goal)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_goal(self) -> cython.int:
        start = self.add_root(self.space.start)
        if start != NO_NODE:
            self.candidates.push(start, 0, 0)
        while self.candidates.count:
            self.select_level()
            while self.level.count:
                if not self.visit_node(self.level.pop()):
                    return NO_NODE
                if self.space.is_goal(self.here):
                    return self.current
                self.expand()
        return NO_NODE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def select_level(self) -> cython.void:
        """Make the best candidates the next level. The others may be reached again further down."""
        rank: cython.int = 0
        while self.candidates.count and rank < self.width and (rank % 1024 != 1023 or self.budget.alive()):
            index = self.candidates.pop()
            self.tree.node(index).mark = KEPT
            self.level.push(index, rank, 0)
            rank += 1
        self.candidates.count = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self) -> cython.void:
        depth = self.tree.node(self.current).depth
        while self.next_successor():
            index = self.tree.find(self.step.state)
            if index != NO_NODE and (self.tree.node(index).mark == KEPT or self.tree.node(index).depth > depth):
                continue
            if not self.may_deepen(depth, 0):
                return
            if index == NO_NODE:
                index = self.tree.add(self.step.state)
                if index == NO_NODE:
                    return
                self.tree.node(index).h = self.estimate_successor()
            self.link(index)
            self.candidates.push(index, self.tree.node(index).h, 0)


def breadth_first(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return BreadthFirst(problem, budget, **options).run()


def beam(problem: PathProblem, budget: Budget, rng: Random, width: int, **options: Any) -> Result:
    return BeamSearch(problem, budget, width, **options).run()
