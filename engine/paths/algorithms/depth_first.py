"""Searches that backtrack: depth-first, hill climbing, exhaustive, iterative deepening and IDA*, on one loop.

Winston, Artificial Intelligence, chapters 4 and 5; Korf (1985), "Depth-First Iterative-Deepening".
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

from engine.paths.problem import PathProblem
from engine.result import Result
from engine.rng import Random

if TYPE_CHECKING:
    from engine.budget import OUT_OF_MEMORY, Budget
    from engine.memory import Block
    from engine.native import INFINITY
    from engine.paths.frontier import Frontier
    from engine.paths.search import PathSearch
    from engine.paths.solution_path import SolutionPath
    from engine.paths.space import NO_MOVE, copy_state, with_rounding
    from engine.paths.stack import PathStack
    from engine.paths.tree import NO_NODE
else:
    from cython.cimports.engine.budget import OUT_OF_MEMORY, Budget
    from cython.cimports.engine.memory import Block
    from cython.cimports.engine.native import INFINITY
    from cython.cimports.engine.paths.frontier import Frontier
    from cython.cimports.engine.paths.search import PathSearch
    from cython.cimports.engine.paths.solution_path import SolutionPath
    from cython.cimports.engine.paths.space import NO_MOVE, copy_state, with_rounding
    from cython.cimports.engine.paths.stack import PathStack
    from cython.cimports.engine.paths.tree import NO_NODE


@cython.cclass
class DepthFirst(PathSearch):
    """Expands no state twice. That finds the same first path as avoiding only loops does, but in linear time."""

    stack: PathStack

    def __init__(self, problem: PathProblem, budget: Budget, detects_cycles: bool = False, **options: Any) -> None:
        super().__init__(problem, budget, **options)
        self.stack = PathStack(self.space, budget, detects_cycles)

    def explore(self) -> None:
        with cython.nogil:
            self.begin()
            found = self.find_goal()
        if found:
            self.keep_path()
        elif not self.budget.ended():
            self.bound = INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self) -> cython.void:
        """Make `step` the way into the start."""
        copy_state(self.step.state, self.space.start, self.space.words)
        self.step.move = NO_MOVE
        self.step.cost = 0
        self.admit(0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_goal(self) -> cython.bint:
        """Take `step`, and search on until the stack ends in a goal."""
        while self.descend():
            if self.space.is_goal(self.here):
                return True
            if not self.find_step():
                break
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def descend(self) -> cython.bint:
        depth = self.stack.count
        frame = self.stack.push(self.step.state)
        if frame == cython.NULL:
            return False
        frame.g = self.stack.frame(depth - 1).g + self.step.cost if depth else 0
        frame.cost = self.step.cost
        frame.arrival = self.step.move
        frame.cursor = NO_MOVE
        self.here = frame.state
        return self.visit(frame.state, depth)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_step(self) -> cython.bint:
        """Backtrack to the deepest state that has a successor left to admit, and make `step` the way there."""
        while self.stack.count:
            frame = self.stack.frame(self.stack.count - 1)
            self.here = frame.state
            self.step.arrival = frame.arrival
            self.step.move = frame.cursor
            while self.next_choice():
                if self.admit(frame.g + self.step.cost):
                    frame.cursor = self.step.move
                    return True
            if self.budget.ended():
                break
            self.stack.pop()
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_choice(self) -> cython.bint:
        return self.next_successor()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def admit(self, g: cython.double) -> cython.bint:
        """Say whether to go on to `step.state`, at a cost of `g` from the start."""
        index = self.tree.find(self.step.state)
        # Under a depth limit, a shallower way to a state may lead further than the first did.
        if index != NO_NODE and not (self.depth_limited and self.stack.count < self.tree.node(index).depth):
            return False
        if not self.may_deepen(self.stack.count - 1, 0):
            return False
        index = self.tree.add(self.step.state) if index == NO_NODE else index
        if index != NO_NODE:
            self.tree.node(index).depth = self.stack.count
        return index != NO_NODE

    def keep_path(self) -> None:
        route: SolutionPath = SolutionPath(self.space, self.budget)
        for depth in range(self.stack.count):
            frame = self.stack.frame(depth)
            if not route.add(frame.state, frame.arrival, frame.cost):
                return
        self.route = route

    def moves_to_current(self) -> list[int]:
        return [self.stack.frame(depth).arrival for depth in range(1, self.stack.count)]


@cython.final
@cython.cclass
class HillClimbingDepthFirst(DepthFirst):
    """Depth-first search that tries the successors in the order of their estimates."""

    ranking: Frontier
    untried: Block  # The untried moves of every frame, the next one last. A frame's `mark` is where its own begin.
    untried_count: cython.int

    def __init__(self, problem: PathProblem, budget: Budget, **options: Any) -> None:
        super().__init__(problem, budget, **options)
        self.ranking = Frontier(budget)
        self.untried = Block(budget)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_choice(self) -> cython.bint:
        frame = self.stack.frame(self.stack.count - 1)
        if self.step.move == NO_MOVE:
            frame.mark = self.untried_count
            if not self.rank_successors():
                return False
        if self.untried_count == frame.mark:
            return False
        self.untried_count -= 1
        self.step.move = cython.cast(cython.p_int, self.untried.data)[self.untried_count] - 1
        return self.next_successor()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank_successors(self) -> cython.bint:
        while self.next_successor():
            self.ranking.push(self.step.move, self.estimate_successor(), 0)
        self.untried_count += self.ranking.count
        if not self.untried.make_room(self.untried_count * cython.sizeof(cython.int)):
            self.budget.end(OUT_OF_MEMORY)
            return False
        at = self.untried_count
        while self.ranking.count and (self.ranking.count % 1024 or self.budget.alive()):
            at -= 1
            cython.cast(cython.p_int, self.untried.data)[at] = self.ranking.pop()
        return not self.budget.ended()


@cython.final
@cython.cclass
class BritishMuseum(DepthFirst):
    """Walks every path without a loop, and keeps the cheapest."""

    paths: cython.longlong
    cheapest: cython.double

    def __init__(self, problem: PathProblem, budget: Budget, **options: Any) -> None:
        super().__init__(problem, budget, detects_cycles=True, **options)
        self.cheapest = INFINITY
        self.tree.optional = True

    def explore(self) -> None:
        with cython.nogil:
            self.begin()
            while self.find_goal():
                self.paths += 1
                if self.stack.frame(self.stack.count - 1).g < self.cheapest:
                    self.cheapest = self.stack.frame(self.stack.count - 1).g
                    with cython.gil:
                        self.keep_path()
                self.stack.pop()
                if not self.find_step():
                    break
        if not self.budget.ended():
            self.bound = self.cheapest

    def result(self) -> Result:
        self.stats["paths"] = self.paths
        return super().result()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def admit(self, g: cython.double) -> cython.bint:
        if self.stack.holds(self.step.state) or not self.may_deepen(self.stack.count - 1, g):
            return False
        if self.space.counts_states and self.tree.find(self.step.state) == NO_NODE:
            self.tree.add(self.step.state)
        return True


@cython.final
@cython.cclass
class IterativeDeepeningSearch(DepthFirst):
    """Iterative deepening, with a threshold on the number of steps; or if `informed` IDA*, with one on `g + h`.

    While there is room, the tree is a transposition table of the shortest path to each state (Reinefeld and
    Marsland, 1994). Without one, a graph with many cycles would take exponential time.
    """

    informed: cython.bint
    keeps_transpositions: cython.bint
    iteration: cython.int
    threshold: cython.double
    next_threshold: cython.double

    def __init__(self, problem: PathProblem, budget: Budget, informed: bool, **options: Any) -> None:
        super().__init__(problem, budget, detects_cycles=True, **options)
        self.informed = informed
        self.keeps_transpositions = not self.space.tree_like
        self.tree.optional = True

    def explore(self) -> None:
        proves = self.check_admissible() if self.informed else self.space.uniform
        self.next_threshold = self.space.estimate(self.space.start) if self.informed else 0
        while self.next_threshold < INFINITY:
            self.threshold, self.next_threshold = with_rounding(self.next_threshold), INFINITY
            self.iteration += 1
            self.stats["iterations"] = self.iteration
            with cython.nogil:
                self.begin()
                found = self.find_goal()
            if found:
                self.keep_path()
                self.bound = self.stack.frame(self.stack.count - 1).g if proves else 0
            if found or self.budget.ended():
                return
        self.bound = INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def admit(self, g: cython.double) -> cython.bint:
        length: cython.double = g if self.informed else self.stack.count
        index: cython.int = self.tree.find(self.step.state) if self.keeps_transpositions else NO_NODE
        if index != NO_NODE:
            node = self.tree.node(index)
            if length > with_rounding(node.g) or (with_rounding(length) >= node.g and node.mark == self.iteration):
                return False

        f = length + self.estimate_successor() if self.informed else length
        if f > self.threshold:
            if f < self.next_threshold and not self.stack.holds(self.step.state):
                self.next_threshold = f
            return False
        least_cost = f if self.informed and self.space.admissible else g
        if self.stack.holds(self.step.state) or not self.may_deepen(self.stack.count - 1, least_cost):
            return False

        if self.keeps_transpositions:
            index = self.tree.add(self.step.state) if index == NO_NODE else index
            if index != NO_NODE:
                self.tree.node(index).g = length
                self.tree.node(index).mark = self.iteration
        return True


def depth_first(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return DepthFirst(problem, budget, **options).run()


def hill_climbing(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return HillClimbingDepthFirst(problem, budget, **options).run()


def british_museum(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return BritishMuseum(problem, budget, **options).run()


def iterative_deepening(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return IterativeDeepeningSearch(problem, budget, informed=False, **options).run()


def ida_star(problem: PathProblem, budget: Budget, rng: Random, **options: Any) -> Result:
    return IterativeDeepeningSearch(problem, budget, informed=True, **options).run()
