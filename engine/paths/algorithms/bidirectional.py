"""Uniform-cost search from both ends at once. Pohl (1971), "Bi-directional Search"."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.paths.problem import PathProblem
from engine.result import Result
from engine.rng import Random

if TYPE_CHECKING:
    from engine.budget import Budget
    from engine.native import INFINITY
    from engine.paths.algorithms.best_first import BestFirst
    from engine.paths.solution_path import SolutionPath
    from engine.paths.space import NO_MOVE
    from engine.paths.tree import NO_NODE, PathTree
else:
    from cython.cimports.engine.budget import Budget
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.algorithms.best_first import BestFirst
    from cython.cimports.engine.paths.solution_path import SolutionPath
    from cython.cimports.engine.paths.space import NO_MOVE
    from cython.cimports.engine.paths.tree import NO_NODE, PathTree


@cython.cclass
class HalfSearch(BestFirst):
    """One direction. It notes the cheapest path through a state that the other has reached too."""

    opposite: PathTree
    cheapest: cython.double
    meeting: cython.int  # Where that path leaves this tree,
    opposite_meeting: cython.int  # and where it enters the opposite one.

    def pair_with(self, other: BestFirst) -> None:
        self.opposite, self.cheapest, self.meeting = other.tree, INFINITY, NO_NODE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enqueue(self, index: cython.int) -> cython.void:
        BestFirst.enqueue(self, index)
        node = self.tree.node(index)
        other = self.opposite.find(node.state)
        if other != NO_NODE:
            cost = node.g + self.opposite.node(other).g
            if cost < self.cheapest and self.may_deepen(node.depth + self.opposite.node(other).depth - 1, cost):
                self.cheapest, self.meeting, self.opposite_meeting = cost, index, other


@cython.final
@cython.cclass
class Bidirectional(HalfSearch):
    """The forward half, which drives the backward one."""

    backward: HalfSearch

    def explore(self) -> None:
        self.backward = HalfSearch(self.problem, self.budget, space=self.space.reverse())
        self.backward.tracing, self.backward.trace = self.tracing, self.trace
        self.pair_with(self.backward)
        self.backward.pair_with(self)
        with cython.nogil:
            self.meet()
        cheapest = min(self.cheapest, self.backward.cheapest)
        self.bound = 0 if self.budget.ended() else cheapest
        self.pruned_bound, self.depth_limited = (
            min(self.pruned_bound, self.backward.pruned_bound),
            self.depth_limited or self.backward.depth_limited,
        )
        self.stats["states"] = self.tree.states + self.backward.tree.states
        if cheapest < INFINITY:
            self.route = self.join()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def meet(self) -> cython.void:
        """Go on until no path through both frontiers could be cheaper, always widening the smaller one."""
        self.begin()
        self.backward.begin()
        while self.frontier.lowest() + self.backward.frontier.lowest() < min(self.cheapest, self.backward.cheapest):
            if self.frontier.count <= self.backward.frontier.count:
                if self.select() != NO_NODE:
                    self.expand()
            elif self.backward.select() != NO_NODE:
                self.backward.expand()
            if self.budget.ended():
                return

    def join(self) -> SolutionPath | None:
        found_here: cython.bint = self.cheapest <= self.backward.cheapest
        route: SolutionPath | None = self.route_to(self.meeting if found_here else self.backward.opposite_meeting)
        node = self.opposite.node(self.opposite_meeting if found_here else self.backward.meeting)
        while route is not None and node.parent != NO_NODE:
            if not route.add(self.opposite.node(node.parent).state, NO_MOVE, node.cost):
                return None
            node = self.opposite.node(node.parent)
        return route


def bidirectional(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return Bidirectional(problem, budget, **options).run()
